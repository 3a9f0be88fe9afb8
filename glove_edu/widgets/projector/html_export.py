"""The projector as self-contained HTML, which needs no kernel and no network."""

from collections.abc import Mapping, Sequence
from typing import Any

from jinja2.utils import htmlsafe_json_dumps

from glove_edu.projection import Projection
from glove_edu.widgets.assets import read_assets

VIEW_SCRIPTS = (
    "kernel_monitor.js",
    "projector/label_layout.js",
    "projector/plot_renderer.js",
    "projector/plot_input.js",
    "projector/scatter_plot.js",
    "projector/view.js",
)
_DOCUMENT_TEMPLATE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>A map of words</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
</head><body style="max-width:1100px;margin:12px auto">{}</body></html>
"""


def create_search_index(
    projection: Projection, epoch: int, visible_words: Sequence[str], frequent_word_count: int
) -> dict[str, Any]:
    """Precompute the neighbors and coordinates of every word that an exported page can look up.

    Parameters
    ----------
    projection : Projection
    epoch : int
        The index of the frame to export.
    visible_words : sequence of str
        The words that the widget displays, which are always searchable.
    frequent_word_count : int
        How many of the most frequent words to make searchable too. If it is 0, neighbors are
        ranked among ``visible_words`` only, so that no other word is disclosed.

    Returns
    -------
    dict
        "words": the projection's words, the other searchable words, then the remaining neighbors.
        "points": [x, y] for each word or, with t-SNE, for the projection's words only.
        "neighbors": for each searchable word, a list of (index into "words", cosine similarity).
        "isPartial": whether neighbors were ranked within a subset of the vocabulary.
    """
    vectors = projection.frames[epoch]
    candidates = [*projection.words, *visible_words, *vectors.words[:frequent_word_count]]
    # A subword model can display a query that is not in its vocabulary.
    searchable_words = [word for word in dict.fromkeys(candidates) if word in vectors]
    ranked_vectors = vectors if frequent_word_count else vectors.subset(searchable_words)

    index_by_word = {word: index for index, word in enumerate(searchable_words)}
    neighbor_lists = []
    for word in searchable_words:
        neighbors = []
        for neighbor, cosine in ranked_vectors.most_similar(word):
            index = index_by_word.setdefault(neighbor, len(index_by_word))
            neighbors.append((index, round(cosine, 2)))
        neighbor_lists.append(neighbors)
    words = list(index_by_word)

    points = list(projection.points[epoch])
    if projection.is_linear:
        points += list(projection.transform(words[len(points) :])[epoch])
    return {
        "words": words,
        "points": [[round(float(x), 4), round(float(y), 4)] for x, y in points],
        "neighbors": neighbor_lists,
        "isPartial": len(ranked_vectors) < len(vectors),
    }


def render_fragment(
    scene: Mapping[str, Any], search_index: Mapping[str, Any], select: str | None
) -> str:
    """Return the HTML fragment of a single-frame projector, with its styles, data and scripts.

    Parameters
    ----------
    scene : mapping
        The widget's ``_scene`` trait. Its words and points are replaced by the search index's.
    search_index : mapping
        From `create_search_index`.
    select : str or None
        The initially selected word.
    """
    scene_keys = ("method", "groupIndices", "groupNames", "colors", "axisLabels")
    data = {"scene": {key: scene[key] for key in scene_keys}, "select": select, **search_index}
    script = read_assets(*VIEW_SCRIPTS, "projector/static_model.js")
    return (
        f"<style>{read_assets('projector/style.css')}</style>"
        '<div class="glove-saved-map"><script type="application/json">'
        f"{htmlsafe_json_dumps(data, separators=(',', ':'))}</script></div>"
        f'<script type="module">{script}</script>'
    )


def render_document(fragment: str) -> str:
    """Return a complete HTML document whose body is ``fragment``."""
    return _DOCUMENT_TEMPLATE.format(fragment)
