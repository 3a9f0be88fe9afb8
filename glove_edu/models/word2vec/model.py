"""The word2vec estimator."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np

from glove_edu.counts.matrix import check_corpus
from glove_edu.models.base import Model
from glove_edu.models.neural.gradients import compute_batch_gradients
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.word2vec.negative_sampling import NegativeSampler
from glove_edu.models.word2vec.training import GradientFunction, train_embeddings
from glove_edu.models.word2vec.tuning import TuningConfig, create_word_config
from glove_edu.support.validation import check_choice, check_hyperparameters
from glove_edu.text.corpus import Corpus
from glove_edu.vectors import WordVectors


@dataclass(eq=False, repr=False)
class Word2Vec(Model):
    """Skip-gram or CBOW, with negative sampling or hierarchical softmax.

    Parameters
    ----------
    dim : int
        The vector dimension.
    architecture : {"skipgram", "cbow"}
        Predict each context word from the center word, or the center from the context's mean.
    loss : {"negative", "hierarchical"}
        Negative sampling or hierarchical softmax.
    window : int
        The maximum distance between a center word and a context word. The window is dynamic, as in
        the C program, except in CBOW with hierarchical softmax and no subwords.
    negative : int
        The negative samples per prediction. Only for ``loss="negative"``.
    sample : float
        The relative frequency above which words are subsampled. 0 disables subsampling.
    epochs : int, optional
        The default is 5, or up to 50 for a corpus of under 330,000 tokens.
    learning_rate : float
        AdaGrad's initial learning rate. It decays linearly to a quarter of that.
    random_state : int, numpy generator or None
        Seeds the initialization and all sampling.
    n_threads : int, optional
        The default is the available CPUs, 8 at most. It does not affect the result.

    Attributes
    ----------
    W_ : ndarray of shape (V, dim)
        The input embeddings.
    W_tilde_ : ndarray of shape (V, dim) or (V - 1, dim)
        The output embeddings of the words, or of the inner nodes of ``tree_``.
    tree_ : HuffmanTree or None
    vectors_ : WordVectors
        The input embeddings.
    loss_history_ : list of float
        Each epoch's mean loss per predicted word.

    Examples
    --------
    >>> import glove_edu as ge
    >>> Word2Vec(dim=2).fit(ge.datasets.load_corpus("toy")).vectors_
    WordVectors: 8 words in 2 dimensions
    """

    dim: int = 50
    _: KW_ONLY
    architecture: str = "skipgram"
    loss: str = "negative"
    window: int = 5
    negative: int = 5
    sample: float = 1e-3
    epochs: int | None = None
    learning_rate: float = 0.4
    random_state: Any = 0
    n_threads: int | None = None

    _saved_arrays: ClassVar[tuple[str, ...]] = ("W_", "W_tilde_")
    _samples_per_chunk: ClassVar[int] = 12  # see NegativeSampler

    def fit(self, X: Corpus, y: None = None) -> Self:
        """Train on the corpus ``X``, and return the model. ``y`` is ignored.

        Raises
        ------
        ValueError
            If a hyperparameter or ``X`` is invalid, or if training diverges.
        """
        self._validate_hyperparameters()
        check_corpus("X", X)
        config = create_word_config(len(X), self.architecture, self.loss)
        self._fit_embeddings(X, config, compute_batch_gradients)
        self.vectors_ = WordVectors(X.vocabulary, self.W_)
        self._record_settings()
        return self

    def _fit_embeddings(
        self, corpus: Corpus, config: TuningConfig, compute_gradients: GradientFunction
    ) -> None:
        """Call `train_embeddings`, and set every fitted attribute except ``vectors_``."""
        counts = corpus.vocabulary.counts
        tree = self._build_tree(counts)
        self.W_, self.W_tilde_, self.loss_history_ = train_embeddings(
            corpus,
            tree or NegativeSampler(counts, self.negative, self.sample, self._samples_per_chunk),
            config,
            compute_gradients,
            architecture=self.architecture,
            dim=self.dim,
            window=self.window,
            sample=self.sample,
            epochs=self._resolve_epochs(corpus),
            learning_rate=self.learning_rate,
            seed=self._resolve_seed(),
            n_threads=self.n_threads,
        )
        self.vocabulary_ = corpus.vocabulary
        self.tree_ = tree

    def _validate_hyperparameters(self) -> None:
        """Raise ValueError if a hyperparameter is out of range, or unsupported by the loss."""
        check_hyperparameters(self)
        check_choice("architecture", self.architecture, ("skipgram", "cbow"))
        check_choice("loss", self.loss, ("negative", "hierarchical"))
        if self.loss == "hierarchical" and self.negative != Word2Vec.negative:
            raise ValueError(
                f"negative={self.negative} requires loss='negative'; got loss='hierarchical'."
            )

    def _resolve_epochs(self, corpus: Corpus) -> int:
        """Return ``epochs``, or a default from 5 to 50 that processes about 2 million tokens."""
        return self.epochs or int(np.clip(2_000_000 // len(corpus), 5, 50))

    def _build_tree(self, counts: np.ndarray) -> HuffmanTree | None:
        """Return the Huffman tree of the word ``counts``, or None for negative sampling."""
        return HuffmanTree(counts) if self.loss == "hierarchical" else None

    def _restore_state(self, header: dict[str, Any], matrix: np.ndarray) -> None:
        """Also rebuild the Huffman tree, which is not saved."""
        super()._restore_state(header, matrix)
        self.tree_ = self._build_tree(self.vocabulary_.counts)
