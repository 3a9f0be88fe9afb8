"""The transformer all-MiniLM-L6-v2, and its precomputed outputs. See data/README.md."""

from pathlib import Path

import numpy as np

from glove_edu.datasets.downloads import locate_files
from glove_edu.support.files import PathLike, get_resource_path, open_text, require_existing_path
from glove_edu.transformer import LAYER_COUNT, Transformer, TransformerOutput, tokenize_wordpiece
from glove_edu.vectors import WordVectors

_HIDDEN_DIM = 384


def load_transformer(path: PathLike | None = None, download: bool = False) -> Transformer:
    """Load all-MiniLM-L6-v2.

    Parameters
    ----------
    path : path-like, optional
        The user's own model.safetensors, with vocab.txt next to it, or their directory.
    download : bool
        Whether to download the files (91 MB) if the cache has no valid copies.

    Returns
    -------
    Transformer

    Raises
    ------
    FileNotFoundError
        If a file is missing, or its download fails.
    ValueError
        If the files are invalid, or belong to another model.
    """
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    weights_path, vocabulary_path = _locate_model_files(path, download)
    with open_text(vocabulary_path) as file:
        tokens = file.read().split()
    try:
        weights = load_file(weights_path)
    except SafetensorError as error:
        raise ValueError(
            f"{weights_path} is not a valid safetensors file ({error}). "
            "Download model.safetensors again."
        ) from None
    layer_ids = {name.split(".")[2] for name in weights if name.startswith("encoder.layer.")}
    embedding_shape = np.shape(weights.get("embeddings.word_embeddings.weight", 0))
    if len(layer_ids) != LAYER_COUNT or embedding_shape != (len(tokens), _HIDDEN_DIM):
        raise ValueError(
            f"{weights_path} and {vocabulary_path.name} are not the files of all-MiniLM-L6-v2."
        )
    return Transformer(tokens, weights)


def _locate_model_files(path: PathLike | None, download: bool) -> tuple[Path, Path]:
    """Return the paths of the weights and of vocab.txt, for the arguments of `load_transformer`."""
    if path is not None:
        path = require_existing_path(path)
        if path.is_file():
            return path, require_existing_path(path.with_name("vocab.txt"))
    paths = locate_files("minilm-", path, download)
    return paths["model.safetensors"], paths["vocab.txt"]


class StoredResults:
    """A substitute for `Transformer` that returns precomputed outputs for lesson 11's sentences.

    Attributes
    ----------
    vocabulary : set of str
        All WordPiece tokens.
    table : WordVectors
        The quantized token embeddings of the words in `wikipedia.load_counts`.
    """

    def __init__(self) -> None:
        with np.load(get_resource_path("data") / "minilm-results.npz") as archive:
            self._arrays = dict(archive)
        self.vocabulary = set(self._arrays["tokens"].tobytes().decode().split("\n"))
        embeddings = self._arrays["table"] * self._arrays["scales"]
        self.table = WordVectors(self._arrays["words"].tolist(), embeddings)

    def _get_array(self, key: str, description: str) -> np.ndarray:
        """Return the stored array ``key`` as float32. ``description`` names it if it is missing."""
        if key not in self._arrays:
            raise ValueError(
                f"{description} needs the model itself. Set DOWNLOAD = True at the top."
            )
        return self._arrays[key].astype(np.float32)

    def split(self, text: str) -> list[str]:
        """Return the WordPiece tokens of any ``text``, as `Transformer.split` does."""
        return tokenize_wordpiece(text, self.vocabulary)

    def read(self, text: str, attend: bool = True) -> TransformerOutput:
        """Return the stored output of `Transformer.read`, or raise ValueError if there is none."""
        tokens = self.split(text)
        key = " ".join(tokens) + ("" if attend else ", alone")
        states = self._get_array(f"states: {key}", "A new sentence")
        attention = self._get_array(f"attention: {key}", "A new sentence")
        return TransformerOutput(tokens, states, attention)

    def head(self, layer: int, head: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the stored output of `Transformer.head`, or raise ValueError if there is none."""
        projections = self._get_array(f"head {layer} {head}", "That head")
        # The last row of each projection is its bias.
        return [(projection[:-1], projection[-1]) for projection in projections]

    def __repr__(self) -> str:
        return "The model is not on this computer, so the lesson uses results stored from it"


TransformerLike = Transformer | StoredResults


def load_transformer_or_stored_results(
    path: PathLike | None = None, download: bool = False
) -> TransformerLike:
    """Call `load_transformer`, and fall back to `StoredResults` if the model is not in the cache.

    With ``path`` or ``download``, there is no fallback: a missing file is an error.
    """
    try:
        return load_transformer(path, download)
    except FileNotFoundError:
        if path or download:
            raise
        return StoredResults()
