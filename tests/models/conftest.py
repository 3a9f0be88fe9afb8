import numpy as np
import pytest

import glove_edu as ge
from tests.environment import STORED_DIRECTORY


@pytest.fixture(scope="session")
def toy_corpus():
    return ge.datasets.load_corpus("toy")


@pytest.fixture(scope="session")
def stored_counts():
    """The counts on which the stored GloVe models of versions 0.1.0 and 0.2.0 were trained."""
    with np.load(STORED_DIRECTORY / "glove-0.1.0" / "counts.npz") as arrays:
        return ge.Cooccurrences(arrays["matrix"], arrays["words"].tolist())
