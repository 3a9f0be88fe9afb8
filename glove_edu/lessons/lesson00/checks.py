"""Checks for lesson 00: one-hot vectors and cosine similarity."""

from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise

_VectorTable = dict[str, np.ndarray]


def _create_vectors(**polar_coordinates: tuple[float, float]) -> _VectorTable:
    """Return 2-D vectors by word, from each word's (angle in degrees, length)."""
    table = {}
    for word, (degrees, length) in polar_coordinates.items():
        angle = np.radians(degrees)
        table[word] = length * np.array([np.cos(angle), np.sin(angle)])
    return table


def _require_word(result: Any, table: _VectorTable) -> str:
    """Return ``result`` if it is a key of ``table``, and otherwise raise `Mistake`."""
    if not isinstance(result, str) or result not in table:
        raise Mistake(f"Return just the word, which is one of the table's keys. I got {result!r}.")
    return result


@exercise
def closest_word(answer: Any) -> str:
    """Check ``answer(word, table)``: the other word with the highest cosine similarity."""
    # Each likely mistake selects a different word.
    table = _create_vectors(sea=(40, 9), ice=(0, 1), fog=(25, 1), sun=(150, 2), snow=(5, 3))
    word = _require_word(attempt(answer, "ice", dict(table)), table)
    if word == "ice":
        raise Mistake("You returned the word itself, whose cosine is always 1. Leave it out.")
    if word == "sea":
        raise Mistake(
            "You chose a long vector that points another way. A dot product favours long "
            "vectors: divide by the lengths, and compare every word."
        )
    if word == "fog":
        raise Mistake("You chose the smallest distance. Compare directions, with the cosine.")
    if word == "sun":
        raise Mistake("You chose the lowest cosine. The closest word has the highest.")

    # All cosines are negative, so a maximum initialized to 0 yields None, which `attempt` rejects
    # with less specific feedback.
    table = _create_vectors(down=(180, 1), up=(0, 1), aside=(110, 2))
    if answer("up", dict(table)) != "aside":
        raise Mistake("Cosines can be negative. Does your search work when all of them are?")
    return "That is the whole of a nearest-neighbour search."


@exercise
def hot_and_cold(answer: Any) -> str:
    """Check the multiple-choice ``answer`` on why antonyms have similar vectors."""
    letter = str(answer).strip(" .").lower()
    if letter == "a":
        raise Mistake("More text would only bring more sentences in which either word fits.")
    if letter == "c":
        raise Mistake("The model never sees spelling. To it, a word is just a row number.")
    if letter == "d":
        raise Mistake("The cosine divides by both lengths, so length cannot be the reason.")
    if letter != "b":
        raise Mistake('Answer with one letter in quotes: "a", "b", "c" or "d".')
    return "Opposites fit the same sentences, and context is all that the model sees."


@exercise
def one_hot_vector(answer: Any) -> str:
    """Check ``answer(word, words)``: the one-hot encoding of ``word``, shape (len(words),)."""
    for word, words in [
        ("snow", ["ice", "snow", "steam", "water", "air"]),
        ("two", ["one", "two"]),
        ("red", ["red", "green", "blue"]),
    ]:
        vector = np.asarray(attempt(answer, word, list(words)))
        index = words.index(word)
        if vector.shape != (len(words),):
            raise Mistake(
                f"For a list of {len(words)} words I expected a flat vector of {len(words)} "
                f"numbers, but got shape {vector.shape}. Use len(words)."
            )
        if sorted(vector) != [0] * (len(words) - 1) + [1]:
            raise Mistake(f"A one-hot vector has a single 1 among zeros. Yours is {vector}.")
        if vector[index] != 1:
            raise Mistake(
                f"In {words}, {word!r} is in place {index}, counting from 0, "
                f"but your 1 is in place {vector.argmax()}."
            )
    return "Any two different ones have a cosine of 0, so they cannot say that words are alike."


@exercise
def odd_word_out(answer: Any) -> str:
    """Check ``answer(table)``: the word with the lowest mean cosine similarity to the others."""
    # The outlier is "cod". Euclidean distance selects the long "ash", and the dot product the
    # short "oak".
    table = _create_vectors(elm=(25, 1), ash=(0, 30), cod=(75, 5), oak=(10, 0.1))
    word = _require_word(attempt(answer, dict(table)), table)
    if word == "elm":
        raise Mistake("You chose a word that fits in well. Look for the lowest average cosine.")
    if word != "cod":
        raise Mistake(
            "You chose a word that fits in, but whose vector is unusually long or short. "
            "Use cosines, and look for the lowest average."
        )

    # "oak" has the lowest maximum cosine, but "cod" has the lowest mean.
    table = _create_vectors(
        cod=(100, 1), eel=(95, 1), oak=(45, 1), elm=(0, 1), ash=(5, 1), fir=(10, 1)
    )
    if _require_word(attempt(answer, dict(table)), table) != "cod":
        raise Mistake("Score each word by its average cosine with all the others, not just one.")
    return "Now try to fool it with real words."
