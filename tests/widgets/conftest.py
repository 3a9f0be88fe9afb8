import numpy as np
import pytest

import glove_edu as ge


@pytest.fixture(scope="session")
def vectors():
    """200 words in four clusters, a to d, with very different norms. Row i is in cluster i % 4."""
    rng = np.random.default_rng(0)
    matrix = np.tile(rng.normal(size=(4, 12)), (50, 1)) + 0.3 * rng.normal(size=(200, 12))
    words = [f"{cluster}{index}" for index in range(50) for cluster in "abcd"]
    return ge.WordVectors(words, matrix * rng.uniform(0.1, 10, (200, 1)))


@pytest.fixture(scope="session")
def frames(vectors):
    """Three epochs: pure noise, nearly converged, and `vectors`."""
    noise = np.random.default_rng(1).normal(size=vectors.matrix.shape)
    return [
        ge.WordVectors(vectors.words, noise),
        ge.WordVectors(vectors.words, vectors.unit + noise / 9),
        vectors,
    ]
