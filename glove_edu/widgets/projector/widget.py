"""The projector widget's state, and its synchronization with the browser."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets as t

from glove_edu.plots.canvas import GROUP_COLORS, NotebookFigure
from glove_edu.plots.words import get_group_indices
from glove_edu.projection import METHODS, AxisPairs, Projection, parse_axis_pairs
from glove_edu.support.files import PathLike, atomic_write
from glove_edu.support.validation import check_choice, check_integer
from glove_edu.vectors import WordVectors
from glove_edu.widgets.assets import read_assets
from glove_edu.widgets.controls import canonicalize_word
from glove_edu.widgets.display import MimeBundleDisplay
from glove_edu.widgets.projector import html_export
from glove_edu.widgets.projector.queries import list_result_words, run_queries
from glove_edu.widgets.projector.static_figure import plot_projection

_DEFAULT_AXES = (("he", "she"), ("small", "large"))
_MAX_LISTED_WORDS = 8


def _to_word_list(words: Iterable[str]) -> list[str]:
    """Return ``words`` as a list, treating a single string as one word."""
    return [words] if isinstance(words, str) else list(words)


def _to_frame_list(vectors: WordVectors | Sequence[WordVectors]) -> list[WordVectors]:
    """Return ``vectors`` as a non-empty list of compatible frames, or raise ValueError."""
    frames: list[Any] = list(vectors) if isinstance(vectors, list | tuple) else [vectors]
    if not frames or not all(isinstance(frame, WordVectors) for frame in frames):
        type_names = sorted({type(frame).__name__ for frame in frames})
        raise ValueError(
            "vectors must be WordVectors, such as model.vectors_, or a list of them; "
            f"got {', '.join(type_names) or 'an empty list'}."
        )
    for index, frame in enumerate(frames):
        if frame.words != frames[-1].words or frame.dim != frames[-1].dim:
            raise ValueError(
                "All items of vectors must have the same words and the same dimension; "
                f"vectors[{index}] differs from the last."
            )
    return frames


def _encode_points(points: np.ndarray) -> bytes:
    """Return ``points`` as little-endian float32 bytes, for a JavaScript Float32Array."""
    return points.astype("<f4").tobytes()


def _format_unknown_words(words: Sequence[str]) -> str:
    """Return a warning that lists the first few of the out-of-vocabulary ``words``."""
    listed = [repr(word) for word in words[:_MAX_LISTED_WORDS]]
    if len(words) > _MAX_LISTED_WORDS:
        listed.append("…")
    return f"Not in the vocabulary, so left out: {', '.join(listed)}."


class Projector(MimeBundleDisplay, anywidget.AnyWidget):
    """An interactive 2-D map of word vectors, with neighbor search and analogies.

    ``method``, ``select``, ``analogy``, ``axes`` and ``epoch`` are also attributes, synchronized
    with the controls in both directions. Words are rewritten in the vocabulary's spelling. A query
    adds its words to the map, unless the method is t-SNE.

    Parameters
    ----------
    vectors : WordVectors or list of WordVectors
        A list holds one frame per epoch, epoch 0 first, and can be replayed.
    words : int or iterable of str
        The words to plot, or how many of the most frequent words.
    groups : mapping of str to iterable of str, optional
        Words to color and always plot, such as ``{"colors": ["red", "green"]}``.
    method : {"pca", "tsne", "axes"}
        See `glove_edu.projection.project`.
    select : str, optional
        A word whose neighbors to show, by cosine similarity over all words and all dimensions.
    analogy : (str, str, str), optional
        (a, b, c), to solve "a is to b as c is to what?"
    axes : two pairs of words, optional
        For ``method="axes"``, such as ``(("he", "she"), ("old", "new"))``.

    Attributes
    ----------
    frames : list of WordVectors
    epoch : int
        The index of the displayed frame.
    message : str
        The displayed warnings, such as for an out-of-vocabulary word.
    """

    _esm = read_assets(*html_export.VIEW_SCRIPTS)
    _css = read_assets("shared.css", "projector/style.css")

    method = t.Enum(METHODS, "pca").tag(sync=True)
    select = t.Unicode(None, allow_none=True).tag(sync=True)
    analogy: Any = t.List(t.Unicode(), None, 3, 3, allow_none=True).tag(sync=True)
    axes: Any = t.List(t.List(t.Unicode(), minlen=2, maxlen=2), minlen=2, maxlen=2).tag(sync=True)
    epoch = t.Int(0).tag(sync=True)
    message = t.Unicode().tag(sync=True)
    _progress = t.Float(None, allow_none=True).tag(sync=True)  # None unless t-SNE is running
    # Separate traits, because the scene is large and rarely changes, while the results are small
    # and change with every click. view.js documents their keys.
    _scene: Any = t.Dict().tag(sync=True)
    _results: Any = t.Dict().tag(sync=True)

    def __init__(
        self,
        vectors: WordVectors | Sequence[WordVectors],
        words: int | Iterable[str] = 1000,
        groups: Mapping[str, Iterable[str]] | None = None,
        method: str = "pca",
        select: str | None = None,
        analogy: Sequence[str] | None = None,
        axes: AxisPairs | None = None,
    ) -> None:
        check_choice("method", method, METHODS)
        if not isinstance(words, Iterable):
            check_integer("words", words, 0)
        if analogy is not None and np.array(analogy, object).shape != (3,):
            raise ValueError(
                f"analogy must be three words, such as ('man', 'king', 'woman'); got {analogy!r}."
            )
        self._words_or_count = _to_word_list(words) if isinstance(words, Iterable) else int(words)
        self.groups = {str(name): _to_word_list(group) for name, group in (groups or {}).items()}
        axes = parse_axis_pairs(axes or _DEFAULT_AXES)
        self.frames: list[WordVectors] = []
        super().__init__(method=method, select=select, analogy=analogy, axes=axes)
        self.add_class("glove-widget")
        self._is_update_suspended = False
        self.show(vectors)
        self.observe(self._handle_projection_change, ["method", "axes"])
        self.observe(self._handle_query_change, ["select", "analogy"])

    @property
    def words(self) -> list[str]:
        """The plotted words, including those that queries have added."""
        return self._base_words + self._get_added_words()

    @property
    def points(self) -> np.ndarray:
        """The coordinates of `words` at the current epoch, of shape (n_words, 2)."""
        return self._get_points(self._get_added_words())

    def show(self, vectors: WordVectors | Sequence[WordVectors]) -> None:
        """Replace the plotted ``vectors``, keep the current queries, and go to the last epoch.

        Raises
        ------
        ValueError
            If the frames differ in words or dimension, or contain none of the words to plot.
        """
        frames = _to_frame_list(vectors)
        known_words, unknown_words = self._partition_requested_words(frames[-1])
        # t-SNE is slow. Run it before changing any state, so that an interrupt keeps the old map.
        projection_cache = {}
        if self.method == "tsne":
            projection_cache["tsne"] = self._fit_projection(frames, known_words, "tsne")
        self.frames = frames
        self._projection_cache = projection_cache
        self._base_words = known_words
        self._unknown_words = unknown_words
        self._added_words: list[str] = []
        self.groups = {name: self._canonicalize_words(group) for name, group in self.groups.items()}
        # Reassigning runs the validator, which respells the queries for the new vocabulary.
        self._set_without_update(select=self.select, analogy=self.analogy, axes=self.axes)
        self._update_scene()
        self.epoch = len(frames) - 1

    def to_figure(self) -> NotebookFigure:
        """Return a static figure of the map at the current epoch."""
        extra_words = self._results["extraWords"]
        points = self._get_points(extra_words)
        return plot_projection(
            self.words,
            dict(zip(self._base_words + extra_words, points, strict=True)),
            self.groups,
            self._projection.axis_labels,
            epoch=self.epoch if len(self.frames) > 1 else None,
            neighbor_words=self._get_result_words("select"),
            analogy_words=self._get_result_words("analogy"),
        )

    def to_html(self, searchable: int = 0) -> str:
        """Return the current map as an HTML fragment. ``searchable`` is as for `save`."""
        check_integer("searchable", searchable, 0)
        visible_words = self.words + self._get_result_words("select")
        search_index = html_export.create_search_index(
            self._projection, self.epoch, visible_words, searchable
        )
        select = self.select if self.select in self.frames[self.epoch] else None
        return html_export.render_fragment(self._scene, search_index, select)

    def save(self, path: PathLike, searchable: int = 0) -> None:
        """Save the current map as one HTML file, which needs no Python and no network.

        Parameters
        ----------
        path : str or Path
            Must end in .html or .htm.
        searchable : int
            With 0, the file contains only the displayed words, and ranks neighbors among them. A
            positive number adds that many of the most frequent words to the search, and the true
            neighbors of every searchable word. Anyone who has the file can read all those words.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"path must end in .html or .htm; got {str(path)!r}.")
        with atomic_write(path) as file:
            file.write(html_export.render_document(self.to_html(searchable)).encode())

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply ``sync_data`` from the browser, and send back the values that were rewritten.

        Typing "Ice" over "ice" leaves the trait unchanged, so ipywidgets would send no update.
        """
        super().set_state(sync_data)
        rewritten = [name for name, value in sync_data.items() if getattr(self, name) != value]
        if rewritten:
            self.send_state(rewritten)

    def __repr__(self) -> str:
        return "Interactive: the projector, a map of words"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return (data, metadata) for the widget view and a fallback that needs no kernel."""
        widget_data, _ = super()._repr_mimebundle_(**options) or ({}, {})
        figure_data, metadata = self.to_figure()._repr_mimebundle_()
        return widget_data | figure_data | {"text/plain": repr(self)}, metadata

    # Trait validators and observers

    def _canonicalize_words(self, words: Any) -> Any:
        """Respell a word, or nested lists of words, as in the vocabulary. None is unchanged."""
        if words is None:
            return None
        if isinstance(words, str):
            return canonicalize_word(words, [self.frames[-1].vocabulary] if self.frames else [])
        return [self._canonicalize_words(word) for word in words]

    @t.validate("select", "analogy", "axes")
    def _canonicalize_proposal(self, proposal: Any) -> Any:
        """Return the proposed words in the vocabulary's spelling."""
        return self._canonicalize_words(proposal.value)

    @t.validate("epoch")
    def _clamp_epoch(self, proposal: Any) -> int:
        """Return the proposed epoch, limited to a valid index of ``frames``."""
        return min(max(proposal.value, 0), len(self.frames) - 1)

    def _set_without_update(self, **values: Any) -> None:
        """Assign ``values`` to traits without recomputing the scene or the query results."""
        self._is_update_suspended = True
        try:
            for name, value in values.items():
                setattr(self, name, value)
        finally:
            self._is_update_suspended = False

    def _handle_query_change(self, _: Any) -> None:
        """Recompute the results after ``select`` or ``analogy`` changes."""
        if not self._is_update_suspended:
            self._update_results()

    def _handle_projection_change(self, change: Any) -> None:
        """Recompute the scene after ``method`` or ``axes`` changes. An interrupt reverts it."""
        if self._is_update_suspended:
            return
        try:
            self._update_scene()
        except KeyboardInterrupt:
            self._set_without_update(**{change.name: change.old})
            self._update_scene()
            self.message = "Stopped. This is the map from before."
            raise

    # The scene

    def _partition_requested_words(self, vectors: WordVectors) -> tuple[list[str], list[str]]:
        """Return the requested words that are in ``vectors``, groups first, and those that are not.

        Raises ValueError if the first list would be empty.
        """
        requested = [word for group in self.groups.values() for word in group]
        if isinstance(self._words_or_count, int):
            requested += vectors.words[: self._words_or_count]
        else:
            requested += self._words_or_count
        words = dict.fromkeys(canonicalize_word(word, [vectors.vocabulary]) for word in requested)
        known_words = [word for word in words if word in vectors]
        if not known_words:
            raise ValueError(
                "words or groups must contain at least one word of the vocabulary; "
                f"got {requested!r:.100}."
            )
        return known_words, [word for word in words if word not in vectors]

    def _fit_projection(
        self, frames: list[WordVectors], words: list[str], method: str
    ) -> Projection:
        """Fit a projection of ``words`` by ``method``, showing t-SNE's progress in the browser."""

        def set_progress(fraction: float) -> None:
            self._progress = fraction

        try:
            return Projection(frames, words, method, self.axes, set_progress)
        finally:
            self._progress = None

    def _get_projection(self, method: str) -> Projection:
        """Return the projection for ``method``, cached unless it depends on ``axes``."""
        cache = self._projection_cache
        if method == "axes" or method not in cache:
            cache[method] = self._fit_projection(self.frames, self._base_words, method)
        return cache[method]

    def _update_scene(self) -> None:
        """Project by ``method``, or by PCA if that fails, and send the scene and the results."""
        self._scene_warnings = []
        if self._unknown_words:
            self._scene_warnings.append(_format_unknown_words(self._unknown_words))
        try:
            self._projection = self._get_projection(self.method)
        except (ValueError, KeyError) as error:
            self._scene_warnings.append(f"{error} This is the PCA map instead.")
            self._projection = self._get_projection("pca")
        with self.hold_sync():
            self._scene = {
                "method": self._projection.method,
                "words": self._base_words,
                "groupIndices": get_group_indices(self._base_words, self.groups),
                "groupNames": list(self.groups),
                "colors": GROUP_COLORS,
                "frameCount": len(self.frames),
                "points": _encode_points(self._projection.points),
                "axisLabels": self._projection.axis_labels,
            }
            self._update_results()

    def _get_added_words(self) -> list[str]:
        """Return the words that queries have added to the map, or [] while it is a t-SNE map."""
        return self._added_words if self._projection.is_linear else []

    def _get_points(self, extra_words: Sequence[str]) -> np.ndarray:
        """Return the current epoch's coordinates of the base words, then of ``extra_words``."""
        base_points = self._projection.points[self.epoch]
        return np.vstack([base_points, self._projection.transform(extra_words)[self.epoch]])

    # Query results

    def _get_result_words(self, query_name: str) -> list[str]:
        """Return the words of the "select" or "analogy" query and its current matches, or []."""
        result = self._query_results.get(query_name)
        return result.get_words(self.epoch) if result else []

    def _list_new_result_words(self, epochs: Sequence[int]) -> list[str]:
        """Return the words of the query results at ``epochs`` that are not base words."""
        base_words = set(self._base_words)
        result_words = list_result_words(self._query_results, epochs)
        return [word for word in result_words if word not in base_words]

    def _update_results(self) -> None:
        """Run the queries, add their words to the map, and send the results and the warnings."""
        self._query_results, warnings = run_queries(self.frames, self.select, self.analogy)
        final_words = self._list_new_result_words([-1])
        extra_words = []
        if self._projection.is_linear:
            # Only the last epoch's matches persist. Earlier ones are largely noise, so each is
            # drawn only during its own epoch.
            self._added_words = list(dict.fromkeys(self._added_words + final_words))
            transient_words = self._list_new_result_words(range(len(self.frames) - 1))
            extra_words = list(dict.fromkeys(self._added_words + transient_words))
        elif final_words:
            warnings.append(
                "These words are not on this map, so they are not drawn: "
                f"{', '.join(final_words)}. The PCA button makes a map that can add them."
            )
        extra_points = self._projection.transform(extra_words)
        with self.hold_sync():
            self._results = {
                **{name: asdict(result) for name, result in self._query_results.items()},
                "extraWords": extra_words,
                "extraPoints": _encode_points(extra_points),
                "addedCount": len(self._get_added_words()),
            }
            self.message = " ".join(self._scene_warnings + warnings)
