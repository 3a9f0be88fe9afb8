"""Maps of labeled words."""

import numpy as np

import glove_edu as ge

WORDS = ["man", "woman", "king", "queen", "oslo", "zero"]
VECTORS = ge.WordVectors(WORDS, [[5, 0, 0], [5, 1, 0], [1, 0, 5], [1, 3, 5], [0, -1, 0], [0, 0, 0]])


def test_word_map_does_not_interpret_markup_in_words():
    words = ["<img src=x>", "$\\frac", "$x^$"]
    figure = ge.plots.word_map(words, np.eye(3, 2), {words[2]: words[:1]}, title=words[2])
    assert figure.to_png().startswith(b"\x89PNG")
    assert [text.get_text() for text in figure.axes[0].texts] == words


def test_word_map_labels_never_overlap():
    points = np.random.default_rng(0).normal(size=(150, 2))
    figure = ge.plots.word_map([f"word{i}" for i in range(150)], points)
    figure.to_png()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) > 50
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
