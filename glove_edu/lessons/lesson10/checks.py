"""Exercise checks for lesson 10, your own text. Each is named after its exercise."""

from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise
from glove_edu.vectors import WordVectors


@exercise
def surviving_words(answer: Any) -> str:
    """Check ``answer(lists)``: the words that occur in more than half of the lists."""
    neighbor_lists = [["a", "b", "c"], ["a", "d", "b"], ["d", "a", "e"], ["a", "d", "f"]]
    actual = set(attempt(answer, neighbor_lists))
    if actual == {"a", "b", "d"}:
        raise Mistake("A word that is in exactly half of the lists does not survive.")
    if actual == {"a"}:
        raise Mistake("You miss a word that is in three lists of four, but not in the first.")
    if actual != {"a", "d"}:
        raise Mistake("Count the lists that hold each word, and compare with half of len(lists).")
    return "These words are worth looking up in the text."


@exercise
def word_drift(answer: Any) -> str:
    """Check ``answer(before, after)``: the cosine distance of each shared word, as a dict.

    The starter code's bug is that it pairs the vectors by row index instead of by word.
    """
    rng = np.random.default_rng(1)
    before = WordVectors(["tide", "reef", "gull", "oar"], rng.normal(size=(4, 3)))
    after = WordVectors(["gull", "cove", "tide", "reef"], rng.normal(size=(4, 3)))
    shared_words = ["tide", "reef", "gull"]
    try:
        actual = attempt(answer, before, after)
    except KeyError:
        raise Mistake("You look up a word that only one side has. Skip such words.") from None
    if not isinstance(actual, dict):
        raise Mistake("Return a dictionary from each word to its drift.")
    row_distances = 1 - np.vecdot(before.unit, after.unit)
    if list(actual) == before.words and np.allclose(
        list(actual.values()), row_distances, atol=1e-5
    ):
        raise Mistake("The bug is still there: it reports a drift for a word that has gone.")
    if set(actual) != set(shared_words):
        raise Mistake("Report the words that both sides have, and no others.")
    expected = [1 - before.similarity(word, after[word]) for word in shared_words]
    if not np.allclose([actual[word] for word in shared_words], expected, atol=1e-5):
        raise Mistake("The drift is 1 minus the cosine. Did you divide by the two lengths?")
    return "A row number means nothing outside its own vocabulary."


@exercise
def share_of_tokens_kept(answer: Any) -> str:
    """Check ``answer(seen, min_count)``: the fraction of tokens whose word reaches min_count."""
    word_counts = np.array([3, 60, 1, 8, 2, 20, 1, 3, 2])
    min_counts = np.array([2, 3, 8])
    actual = [attempt(answer, word_counts.copy(), min_count) for min_count in min_counts.tolist()]
    is_kept = word_counts >= min_counts[:, None]
    exceeds_min_count = word_counts > min_counts[:, None]
    if np.shape(actual) != min_counts.shape:
        raise Mistake("Return one number between 0 and 1.")
    if np.allclose(actual, is_kept.mean(axis=1)):
        raise Mistake("That is the share of distinct words. A word seen 60 times is 60 tokens.")
    if np.allclose(actual, exceeds_min_count @ word_counts / word_counts.sum()):
        raise Mistake("A word seen exactly min_count times is kept too.")
    if not np.allclose(actual, is_kept @ word_counts / word_counts.sum()):
        raise Mistake("Add up the counts of the words that stay, and divide by the sum of all.")
    return "Most words are rare, but most tokens belong to common words."


@exercise
def longest_match(answer: Any) -> str:
    """Check ``answer(text, dictionary)``: word segmentation by forward maximum matching."""
    dictionary = {"大学", "大学生", "学生", "喜欢", "图书", "图书馆", "不好意思"}

    def segment_text(text: str) -> list[str]:
        """Return the answer's words for ``text``. Raise `Mistake` unless they concatenate to it."""
        words = attempt(answer, text, set(dictionary))
        if not isinstance(words, list):
            raise Mistake("Return a list of words.")
        if "".join(words) != text:
            raise Mistake(f"{text} became {words}. Keep every character once, even unknown ones.")
        return words

    if segment_text("大学生喜欢图书馆") != ["大学生", "喜欢", "图书馆"]:
        raise Mistake("大学 and 大学生 are both words, and the longer should win. Try it first.")
    if segment_text("不好意思") != ["不好意思"]:
        raise Mistake("You miss a word of four characters whose beginning is not itself a word.")
    if segment_text("他很喜欢猫") != ["他", "很", "喜欢", "猫"]:
        raise Mistake("Where no word matches, take one character, and then try again.")
    return "Pass it to Corpus.from_texts as tokenizer=lambda text: longest_match(text, dictionary)."
