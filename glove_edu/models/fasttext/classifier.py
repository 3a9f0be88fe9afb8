"""The estimator of fastText's text classifier (Joulin et al. 2017)."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, column_or_1d

from glove_edu.formats.migration import migrate_classifier_header, tokenize_version_1
from glove_edu.models.base import Model
from glove_edu.models.fasttext.classifier_training import train_classifier
from glove_edu.models.fasttext.features import FeatureExtractor
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.support.tables import Table
from glove_edu.support.validation import (
    MAX_NGRAM,
    check_choice,
    check_hyperparameters,
    check_integer,
)
from glove_edu.text.chinese.characters import contains_han
from glove_edu.text.encoder import EncodedTexts, encode_texts, encode_validated_texts
from glove_edu.text.texts import Text, iterate_texts
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors

TOKENIZER_VERSION = 2  # saved with the model


@dataclass(eq=False, repr=False)
class FastTextClassifier(ClassifierMixin, Model):
    """A linear text classifier on the mean of the embeddings of a text's words and n-grams.

    Unlike the reference implementation, it applies dropout to the features.

    Parameters
    ----------
    dim : int, optional
        The embedding dimension. The default is 32, or 256 for more than 32 classes.
    word_ngrams : int
        The maximum length of word n-grams: 1 for words only, 2 to add bigrams, and so on.
    char_ngrams : (min_n, max_n) or None
        Also use character n-grams of these lengths, which helps with out-of-vocabulary words.
    buckets : int
        The number of hash buckets for n-grams. Only the buckets in use take memory. Without
        n-grams it has no effect.
    loss : {"softmax", "hierarchical"}
        Hierarchical softmax scores only the inner nodes on a label's path. It is less accurate.
    epochs : int, optional
        The default is 8. Below about 200 texts it increases, to 50 for 40 texts or fewer.
    learning_rate : float
        AdaGrad's initial learning rate. It decays linearly to zero.
    random_state : int, numpy generator or None
        Seeds the initialization, the shuffling and the dropout.
    n_threads : int, optional
        The default is the available CPUs, 8 at most. It does not affect the result.

    Attributes
    ----------
    classes_, class_counts_ : ndarray of shape (class_count,)
        The sorted labels, and the number of training texts with each.
    buckets_ : ndarray
        The sorted buckets in use.
    W_ : ndarray of shape (V + len(buckets_), dim)
        The embeddings of the words, and then of ``buckets_``.
    W_tilde_ : ndarray of shape (class_count, dim) or (class_count - 1, dim)
        The output vectors of the classes, or of the inner nodes of ``tree_``.
    tree_ : HuffmanTree or None
    vectors_ : WordVectors
        The word embeddings.
    loss_history_ : list of float
        Each epoch's mean cross-entropy.

    Examples
    --------
    >>> model = FastTextClassifier().fit(["good film", "bad film"], ["pos", "neg"])
    >>> model.predict(["A good book"]).tolist()
    ['pos']
    """

    dim: int | None = None
    _: KW_ONLY
    word_ngrams: int = 1
    char_ngrams: tuple[int, int] | None = None
    buckets: int = 2**31
    loss: str = "softmax"
    epochs: int | None = None
    learning_rate: float = 0.2
    random_state: Any = 0
    n_threads: int | None = None

    _saved_arrays = ("W_", "W_tilde_", "buckets_", "class_counts_")
    _tokenizer_version = 1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        return tags

    def fit(self, X: Iterable[Text], y: Iterable[Any]) -> Self:
        """Train the classifier, and return it.

        Parameters
        ----------
        X : iterable of str, or of lists of tokens
        y : iterable
            One label per text: all strings, or all numbers with integer values.

        Raises
        ------
        ValueError
            If a hyperparameter or an argument is invalid, or if training diverges.
        """
        self._validate_hyperparameters()
        texts = encode_texts(X)
        text_count = len(texts.offsets) - 1
        classes, labels, class_counts = _encode_labels(y, text_count)
        vocabulary = _build_vocabulary(texts)
        tree = self._build_tree(class_counts)
        extractor = _create_extractor(self.get_params())
        features, used_buckets = extractor.create_feature_matrix(texts, vocabulary)
        self.W_, self.W_tilde_, self.loss_history_ = train_classifier(
            features,
            labels,
            tree,
            dim=self.dim or (32 if len(classes) <= 32 else 256),
            epochs=self.epochs or int(np.clip(2000 // text_count, 8, 50)),
            learning_rate=self.learning_rate,
            seed=self._resolve_seed(),
            n_threads=self.n_threads,
        )
        self.classes_ = classes
        self.class_counts_ = class_counts
        self.tree_ = tree
        self.vocabulary_ = vocabulary
        self.buckets_ = used_buckets
        self.vectors_ = WordVectors(vocabulary, self.W_[: len(vocabulary)])
        self._tokenizer_version = TOKENIZER_VERSION
        self._record_settings()
        return self

    def predict_proba(self, X: Iterable[Text]) -> np.ndarray:
        """Return the class probabilities of the texts ``X``, of shape (text_count, class_count).

        They are uniform for a text with no known feature.
        """
        extractor = _create_extractor(self._get_fitted_settings())
        texts = self._encode_texts(X)
        features, _ = extractor.create_feature_matrix(texts, self.vocabulary_, self.buckets_)
        H = features @ self.W_
        if self.tree_ is None:
            return softmax((H @ self.W_tilde_.T).astype(np.float64), axis=1)
        probabilities = self.tree_.compute_probabilities(H, self.W_tilde_)
        probabilities[np.diff(features.indptr) == 0] = 1 / len(self.classes_)
        return probabilities

    def predict(self, X: Iterable[Text]) -> np.ndarray:
        """Return the most probable label of each text in ``X``. Ties go to the largest class."""
        by_frequency = np.argsort(-self.class_counts_, kind="stable")
        probabilities = self.predict_proba(X)[:, by_frequency]
        return self.classes_[by_frequency[probabilities.argmax(axis=1)]]

    def explain(self, text: Text, n: int = 10) -> Table:
        """Return the ``n`` features of ``text`` that most affect its predicted label's score.

        The score is linear in the features, so the contributions sum to it exactly. It is relative
        to the mean class score or, for hierarchical softmax, summed along the label's path.

        Returns
        -------
        Table
            Each feature and its signed contribution, by descending magnitude.
        """
        check_integer("n", n, 1)
        extractor = _create_extractor(self._get_fitted_settings())
        encoded = self._encode_texts([text])
        features, _ = extractor.create_feature_matrix(encoded, self.vocabulary_, self.buckets_)
        if not features.nnz:
            return Table(["feature", "evidence"], [], "No known feature, so no class is favoured.")
        probabilities = self.predict_proba([text])[0]
        class_id = probabilities.argmax()
        if self.tree_:
            direction = self.tree_.turns[class_id] @ self.W_tilde_[self.tree_.nodes[class_id]]
        else:
            direction = self.W_tilde_[class_id] - self.W_tilde_.mean(axis=0)
        contributions = features.data * (self.W_[features.indices] @ direction)
        names = extractor.get_feature_names(encoded, self.vocabulary_, self.buckets_)
        top_indices = np.argsort(-np.abs(contributions), kind="stable")[:n]
        rows = [(names[features.indices[i]], float(contributions[i])) for i in top_indices]
        caption = f"{self.classes_[class_id]}, with probability {probabilities[class_id]:.2f}"
        return Table(["feature", "evidence"], rows, caption)

    def _validate_hyperparameters(self) -> None:
        """Raise ValueError if a hyperparameter is out of range."""
        check_hyperparameters(self)
        check_choice("loss", self.loss, ("softmax", "hierarchical"))
        if self.char_ngrams is not None:
            if np.shape(self.char_ngrams) != (2,):
                raise ValueError(
                    "char_ngrams must be (min_n, max_n), such as (3, 6), or None; "
                    f"got {self.char_ngrams!r}."
                )
            min_n, max_n = self.char_ngrams
            check_integer("char_ngrams' min_n", min_n, 1, MAX_NGRAM)
            check_integer("char_ngrams' max_n", max_n, min_n, MAX_NGRAM)

    def _build_tree(self, class_counts: np.ndarray) -> HuffmanTree | None:
        """Return the Huffman tree of ``class_counts``, or None for the full softmax."""
        return HuffmanTree(class_counts) if self.loss == "hierarchical" else None

    def _encode_texts(self, texts: Iterable[Text]) -> EncodedTexts:
        """Encode ``texts`` with the tokenizer of the training texts. Token lists are unchanged."""
        query_tokenizer = self.vectors_.query_tokenizer
        tokenize = query_tokenizer.create_tokenizer()

        def prepare_text(text: Text) -> Text:
            """Return tokens, or the string if the encoder's faster tokenizer gives the same."""
            if not isinstance(text, str):
                return text
            has_chinese = contains_han(text)
            if has_chinese:
                query_tokenizer.check_dependencies()
            if self._tokenizer_version == 1:
                return text if text.isascii() else tokenize_version_1(text)
            return (
                text
                if query_tokenizer.matches_default_tokenizer and not has_chinese
                else tokenize(text)
            )

        return encode_validated_texts(
            map(prepare_text, iterate_texts(texts, known_words=self.vocabulary_))
        )

    def _create_header(self) -> dict[str, Any]:
        """Add the class labels and the tokenizer version to the saved fields."""
        fields = {"classes": self.classes_.tolist(), "tokenizer_version": self._tokenizer_version}
        return super()._create_header() | fields

    def _restore_state(self, header: dict[str, Any], matrix: np.ndarray) -> None:
        """Also restore and validate the fields of `_create_header`, and rebuild the tree."""
        super()._restore_state(header, matrix)
        header = migrate_classifier_header(header)
        self.classes_ = np.array(header["classes"])
        self.tree_ = self._build_tree(self.class_counts_)
        if self.char_ngrams:
            self.char_ngrams = (self.char_ngrams[0], self.char_ngrams[1])  # JSON gives a list
        self._tokenizer_version = header["tokenizer_version"]
        check_integer("tokenizer_version", self._tokenizer_version, 1, TOKENIZER_VERSION)
        self._validate_hyperparameters()


def _create_extractor(settings: dict[str, Any]) -> FeatureExtractor:
    """Return the feature extractor for the classifier hyperparameters ``settings``."""
    bucket_count = int(settings["buckets"])
    return FeatureExtractor(settings["word_ngrams"], settings["char_ngrams"], bucket_count)


def _build_vocabulary(texts: EncodedTexts) -> Vocabulary:
    """Return all words of ``texts``, by descending count. Raise ValueError if there are none."""
    if not texts.words:
        raise ValueError("X contains no words. Check that it is the column with the texts.")
    counts = np.bincount(texts.ids)
    order = np.argsort(-counts, kind="stable")
    return Vocabulary([texts.words[i] for i in order.tolist()], counts[order])


def _encode_labels(y: Any, text_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Validate the labels ``y``. Return the classes, each text's class index, and class sizes."""
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None.")
    column = np.asarray(y if hasattr(y, "__array__") else list(y), object)
    labels = column_or_1d(column, warn=True).tolist()
    if len(labels) != text_count:
        raise ValueError(
            f"y must have one label per text; got {text_count:,} texts but {len(labels):,} labels."
        )
    for number, label in enumerate(labels, 1):
        is_scalar = isinstance(label, str | int | float | np.number | np.bool)
        is_valid = is_scalar and label == label  # NaN differs from itself
        if not is_valid or isinstance(label, str) != isinstance(labels[0], str):
            raise ValueError(f"Label {number} is {label!r}. y must be all strings or all numbers.")
        if isinstance(label, float | np.floating) and not label.is_integer():
            raise ValueError(f"Label {number} is {label}, a continuous value. y must be classes.")
    class_count = len(set(labels))
    if class_count < 2:
        raise ValueError(f"y must contain at least two classes; got {class_count}.")
    return np.unique(labels, return_inverse=True, return_counts=True)
