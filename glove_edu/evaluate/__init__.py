"""Intrinsic evaluation of word vectors, on word analogies and human similarity ratings.

A word is matched by its exact spelling, or else case-insensitively. An item with an
out-of-vocabulary word is skipped, as in gensim, so every result reports its coverage too.
"""

from glove_edu.evaluate.analogy import analogies, compute_paired_interval
from glove_edu.evaluate.result import Result
from glove_edu.evaluate.word_similarity import similarity

__all__ = ["Result", "analogies", "compute_paired_interval", "similarity"]
