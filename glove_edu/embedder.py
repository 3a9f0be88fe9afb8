"""Word vectors as a transformer in a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from glove_edu.text.texts import Text
from glove_edu.text.tokens import Tokenizer, tokenize
from glove_edu.vectors import WordVectors


class TextEmbedder(TransformerMixin, BaseEstimator):
    """Embeds each text as the mean of its word vectors, with `WordVectors.sentence_vectors`.

    Parameters
    ----------
    vectors : WordVectors
        Trained vectors, which `fit` does not change.
    tokenizer : callable
        Splits a string into tokens.

    Examples
    --------
    >>> vectors = WordVectors(["ice", "steam"], [[1, 0], [0, 2]])
    >>> TextEmbedder(vectors).fit_transform(["Ice and steam", "unknown"]).tolist()
    [[0.5, 1.0], [0.0, 0.0]]
    """

    def __init__(self, vectors: WordVectors, tokenizer: Tokenizer = tokenize) -> None:
        self.vectors = vectors
        self.tokenizer = tokenizer

    def _validate_vectors(self) -> None:
        """Raise ValueError unless ``vectors`` is a WordVectors."""
        if not isinstance(self.vectors, WordVectors):
            raise ValueError(
                "vectors must be WordVectors, such as load_vectors() or model.vectors_; got "
                f"{type(self.vectors).__name__}."
            )

    def fit(self, X: Iterable[Text], y: Any = None) -> Self:
        """Validate the parameters and return self. ``X`` and ``y`` are ignored."""
        self._validate_vectors()
        return self

    def transform(self, X: Iterable[Text]) -> np.ndarray:
        """Embed the texts ``X`` as an (n_texts, dim) array. A row is zero if no word is known."""
        self._validate_vectors()
        return self.vectors.sentence_vectors(X, self.tokenizer)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a name for each output dimension. ``input_features`` is ignored."""
        self._validate_vectors()
        return np.array([f"textembedder{index}" for index in range(self.vectors.dim)], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags
