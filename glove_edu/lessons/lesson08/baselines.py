"""A baseline text classifier for lesson 08."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from sklearn.base import BaseEstimator, ClassifierMixin

from glove_edu.text.tokens import tokenize


class FirstWordClassifier(ClassifierMixin, BaseEstimator):
    """Baseline that predicts the most frequent training label for the first word of a text.

    Attributes
    ----------
    label_by_word_ : dict of str to str
        The most frequent label of each first word in the training texts.
    majority_label_ : str
        The most frequent label overall, predicted for any other first word.

    Examples
    --------
    >>> model = FirstWordClassifier().fit(["To go", "A cat", "A dog"], ["verb", "noun", "noun"])
    >>> model.predict(["to be", "?"])
    ['verb', 'noun']
    """

    def fit(self, X: Sequence[str], y: Sequence[str]) -> Self:
        """Count the labels ``y`` by the first word of the texts ``X``."""
        pair_counts = Counter(zip(map(_get_first_word, X), y, strict=True))
        self.label_by_word_: dict[str, str] = {}
        for (word, label), _ in pair_counts.most_common():
            self.label_by_word_.setdefault(word, label)
        self.majority_label_ = Counter(y).most_common(1)[0][0]
        return self

    def predict(self, X: Sequence[str]) -> list[str]:
        """Return one label for each text in ``X``."""
        return [self.label_by_word_.get(_get_first_word(text), self.majority_label_) for text in X]


def _get_first_word(text: str) -> str:
    """Return the first token of ``text``, or "" if it has none."""
    tokens = tokenize(text)
    return tokens[0] if tokens else ""
