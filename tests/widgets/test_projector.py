"""The Python side of the projector. tests/browser covers its JavaScript."""

import json
import re

import numpy as np
import pytest

import glove_edu as ge
from glove_edu import projection
from glove_edu.projection import project
from glove_edu.widgets.projector import Projector
from tests.widgets.support import AXIS_PAIRS, find_nearest_indices


def decode_points(buffer, frame_count=1):
    """Return the bytes that are sent to the browser as an array of shape (frames, words, 2)."""
    return np.frombuffer(buffer, "<f4").reshape(frame_count, -1, 2)


def get_figure_labels(projector):
    return {text.get_text() for text in projector.to_figure().axes[0].texts}


def save_and_read_words(projector, path, **options):
    projector.save(path, **options)
    match = re.search('<script type="application/json">(.*?)</script>', path.read_text("utf-8"))
    return set(json.loads(match[1])["words"])


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize(
    "matrix",
    [[[1, 2]], np.eye(2), np.eye(3), [[1], [-1], [2]], np.zeros((4, 3)), np.ones((5, 3))],
    ids=["one word", "two words", "three words", "one dimension", "zeros", "identical"],
)
def test_degenerate_vectors_are_plotted(matrix, method):
    words = list("abcde"[: len(matrix)])
    projector = Projector(
        ge.WordVectors(words, matrix), method=method, select="a", analogy=["a"] * 3
    )
    assert projector.points.shape == (len(words), 2)
    assert np.isfinite(projector.points).all()
    assert projector.to_figure().to_png().startswith(b"\x89PNG")


def test_every_frame_is_projected_onto_the_components_of_the_last(frames):
    projector = Projector(frames)
    assert projector.epoch == 2
    centered = frames[-1].unit - frames[-1].unit.mean(axis=0)
    components = np.linalg.lstsq(centered, project(frames[-1]))[0]
    sent_points = decode_points(projector._scene["points"], 3)
    for epoch, frame in enumerate(frames):
        projector.epoch = epoch
        expected = (frame.unit - frame.unit.mean(axis=0)) @ components
        np.testing.assert_allclose(projector.points, expected, atol=1e-4)
        assert np.array_equal(sent_points[epoch], projector.points)
    projector.epoch = 99
    assert projector.epoch == 2


def test_tsne_frames_are_aligned_and_progress_is_reported(frames):
    projector = Projector(frames, words=60)
    progress_values = []
    projector.observe(lambda change: progress_values.append(change.new), "_progress")
    projector.method = "tsne"
    *fractions, final_value = progress_values
    assert final_value is None
    assert fractions == sorted(fractions)
    assert (len(fractions), fractions[0], fractions[-1]) == (4, 0, 1)

    noise_points, middle_points, final_points = decode_points(projector._scene["points"], 3)
    clusters = np.arange(60) % 4
    assert (clusters[find_nearest_indices(noise_points)] == clusters).mean() < 0.5
    assert (clusters[find_nearest_indices(middle_points, final_points)] == clusters).mean() > 0.9


def test_groups_are_always_plotted_and_unknown_words_are_reported(vectors):
    projector = Projector(vectors, words=2, groups={"late": ["d49", "a0"], "other": ["zzz", "c9"]})
    assert projector.words == ["d49", "a0", "c9", "b0"]
    assert projector._scene["groupIndices"] == [0, 0, 1, -1]
    assert "'zzz'" in projector.message
    assert Projector(vectors, words=["b3", "a1", "b3"]).words == ["b3", "a1"]


@pytest.mark.parametrize("method", ["pca", "axes"])
def test_search_adds_words_to_their_cluster_without_moving_other_points(vectors, method):
    projector = Projector(vectors, words=20, method=method, axes=AXIS_PAIRS)
    base_points = projector.points
    projector.set_state({"select": "c40"})  # as the browser does
    expected = vectors.most_similar("c40")
    assert projector._results["select"] == {"query": ["c40"], "matches": [expected]}
    assert {"c40", *dict(expected)} <= set(projector.words)
    assert np.array_equal(projector.points[:20], base_points)
    added_points = projector.points[20:]
    assert (find_nearest_indices(added_points, base_points) % 4 == 2).all()
    assert np.array_equal(decode_points(projector._results["extraPoints"])[0], added_points)

    projector.select = None
    assert "select" not in projector._results
    assert "c40" in projector.words


def test_queries_are_evaluated_for_each_epoch(frames):
    projector = Projector(frames, words=4, select="a7", analogy=("a0", "b0", "a1"))
    results = projector._results
    assert results["select"]["matches"] == [frame.most_similar("a7") for frame in frames]
    assert results["analogy"]["matches"] == [frame.analogy("a0", "b0", "a1") for frame in frames]
    # Epoch 0's matches are noise from all four clusters, and must not persist.
    assert {word[0] for word in projector.words[4:]} == {"a", "b"}
    projector.epoch = 0
    assert projector.to_figure().axes[0].get_title().startswith("epoch 0; a0 is to b0")


@pytest.mark.parametrize(
    ("trait", "invalid_value", "valid_value"),
    [
        ("select", "aa0", "a0"),
        ("analogy", ["a0", "aa0", "c0"], ["a0", "b0", "c0"]),
        ("axes", [["aa0", "b0"], ["c0", "d0"]], [["d0", "b0"], ["c0", "a0"]]),
    ],
)
def test_unknown_word_shows_a_message_until_corrected(vectors, trait, invalid_value, valid_value):
    projector = Projector(vectors, words=8, method="axes", axes=AXIS_PAIRS)
    initial_png = projector.to_figure().to_png()
    setattr(projector, trait, invalid_value)
    assert "Did you mean 'a0'" in projector.message
    setattr(projector, trait, valid_value)
    assert projector.message == ""
    assert projector.to_figure().to_png() != initial_png


def test_figure_of_many_words_labels_at_most_one_per_grid_cell(vectors):
    labels = get_figure_labels(Projector(vectors))
    assert "a0" in labels
    assert len(labels) <= 7 * 8


def test_show_replaces_frames_and_keeps_the_query(frames):
    projector = Projector(frames, words=30, select="a0")
    projector.show(frames[0])
    assert (projector.epoch, projector._scene["frameCount"]) == (0, 1)
    assert projector._results["select"]["matches"] == [frames[0].most_similar("a0")]
    np.testing.assert_allclose(projector.points[:30], project(frames[0].subset(30)))
    projector.show(ge.WordVectors(["x", "y"], np.eye(2)))
    assert projector.words == ["x", "y"]
    assert "'a0' is not in" in projector.message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "umap"}, "method must be"),
        ({"words": -1}, "words must be .*-1"),
        ({"words": ["zzz"]}, r"at least one word of the vocabulary; got \['zzz'\]"),
        ({"analogy": "abc"}, "three words.* got 'abc'"),
        ({"axes": ("a0", "b0")}, "two pairs"),
        ({"vectors": np.eye(3)}, "vectors must be WordVectors.* got ndarray"),
        ({"vectors": [ge.WordVectors([word], [[1]]) for word in "ab"]}, "same words"),
    ],
)
def test_invalid_arguments_are_rejected(vectors, options, message):
    with pytest.raises(ValueError, match=message):
        Projector(**{"vectors": vectors} | options)


def test_mime_bundle_has_a_figure_whose_words_are_not_parsed_as_markup():
    words = ["$\\frac$", "<img src=x>", "plain"]
    projector = Projector(
        ge.WordVectors(words, np.eye(3)), groups={words[0]: words[:1]}, select=words[0]
    )
    data, _ = projector._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert data["text/plain"] == "Interactive: the projector, a map of words"
    assert get_figure_labels(projector) == set(words)


def test_tsne_lists_out_of_sample_words_without_plotting_them(vectors):
    projector = Projector(vectors, words=20, select="d40")
    projector.method = "tsne"
    projector.set_state({"select": "c40", "analogy": ["a0", "b0", "a40"]})
    assert projector._results["select"]["matches"] == [vectors.most_similar("c40")]
    assert projector.words == vectors.words[:20]
    assert len(projector.points) == 20
    assert projector._results["extraWords"] == []
    assert "not drawn: c40" in projector.message
    assert get_figure_labels(projector) <= {*projector.words, ""}  # an arrow has an empty label

    projector.method = "pca"
    assert {"d40", "c40", "a40"} <= set(projector.words)
    assert not projector.message


def test_words_are_canonicalized(vectors):
    projector = Projector(vectors, words=["B1"], groups={"one": ["A1"]}, select="A0")
    assert projector.words[:2] == ["a1", "b1"]
    assert projector._scene["groupIndices"] == [0, -1]
    projector.set_state({"analogy": ["A0", " b0", "C0"], "axes": [["A0", "B0"], ["C0", "D0"]]})
    projector.method = "axes"
    assert projector.select == "a0"
    assert projector.analogy == ["a0", "b0", "c0"]
    assert projector.axes == [["a0", "b0"], ["c0", "d0"]]
    assert not projector.message


def test_interrupted_tsne_keeps_the_previous_state(frames, monkeypatch):
    def raise_interrupt(unit_vectors, initial_points, on_progress):
        on_progress(0)
        raise KeyboardInterrupt

    pca_projector = Projector(frames, words=8)
    tsne_projector = Projector(frames[:1], words=8, method="tsne")
    monkeypatch.setattr(projection, "_fit_tsne", raise_interrupt)

    with pytest.raises(KeyboardInterrupt):
        pca_projector.set_state({"method": "tsne"})
    assert pca_projector.method == pca_projector._scene["method"] == "pca"
    assert pca_projector._progress is None
    assert "Stopped" in pca_projector.message

    with pytest.raises(KeyboardInterrupt):
        tsne_projector.show(frames)
    assert len(tsne_projector.frames) == tsne_projector._scene["frameCount"] == 1
    assert tsne_projector._progress is None


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_export_contains_only_visible_words(vectors, method, tmp_path):
    plotted_words = {"a0", "b0", "c0", "d0"}
    projector = Projector(vectors, words=sorted(plotted_words), method=method)
    assert save_and_read_words(projector, tmp_path / "map.html") == plotted_words
    html = projector.to_html()
    assert not any(f'"{word}"' in html for word in set(vectors.words) - plotted_words)
    projector.select = "a1"
    expected = plotted_words | {"a1", *dict(vectors.most_similar("a1"))}
    assert save_and_read_words(projector, tmp_path / "map.html") == expected


def test_searchable_adds_frequent_words_and_their_neighbors(vectors, tmp_path):
    projector = Projector(vectors, words=["b0", "c0", "d0"])
    searchable = {"b0", "c0", "d0", *vectors.words[:2]}
    expected = searchable.union(*(dict(vectors.most_similar(word)) for word in searchable))
    assert save_and_read_words(projector, tmp_path / "map.html", searchable=2) == expected
    with pytest.raises(ValueError, match="searchable"):
        projector.to_html(searchable=-1)


def test_save_rejects_a_path_without_an_html_suffix(vectors, tmp_path):
    with pytest.raises(ValueError, match=r"\.html"):
        Projector(vectors, words=4).save(tmp_path / "vectors.txt")
    assert not list(tmp_path.iterdir())
