"""Widgets for lesson 03: tests of GloVe's derivation against observed probability ratios."""

import ipywidgets
import numpy as np

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.datasets.wikipedia import DenseCooccurrences
from glove_edu.lessons.lesson03.figures import plot_candidate_function, plot_predicted_ratios
from glove_edu.lessons.lesson03.ratios import (
    CANDIDATE_FUNCTIONS,
    compute_chained_ratios,
    compute_log_ratios,
    compute_rms_factor,
)
from glove_edu.models.glove.objective import Parameters
from glove_edu.plots import NotebookFigure
from glove_edu.widgets.controls import WordBox
from glove_edu.widgets.explorer import Explorer


def create_candidate_explorer(
    counts: Cooccurrences, start: str = "ice", end: str = "steam"
) -> Explorer:
    """Create a widget that tests whether a candidate F turns sums of scores into products.

    The user chooses F and a middle word. The scores s and t are fitted exactly to the ratios
    ``start`` / middle and middle / ``end``, and F(s + t) is compared with ``start`` / ``end``.
    """
    P_start = counts.probabilities(start)
    P_end = counts.probabilities(end)

    def draw(function_name: str, middle: str) -> tuple[NotebookFigure, str]:
        if middle in (start, end):
            raise ValueError(f"The chain needs a third word, other than {start} and {end}.")
        P = np.stack([P_start, counts.probabilities(middle), P_end])
        P = P[:, P.all(axis=0)]
        if not P.size:
            raise ValueError("No probe was seen with all three words. Try a commoner word.")
        observed = P[0] / P[2]
        predicted = compute_chained_ratios(function_name, P[0] / P[1], P[1] / P[2])
        F = CANDIDATE_FUNCTIONS[function_name].forward
        summary = _describe_candidate_accuracy(observed, predicted)
        return plot_candidate_function(F, observed, predicted), summary

    return Explorer(
        "try another F",
        draw,
        function_name=ipywidgets.Dropdown(
            options=list(CANDIDATE_FUNCTIONS), description="F(s) =", layout={"width": "14em"}
        ),
        middle=WordBox("water", "through", counts.vocabulary, width="14em"),
    )


def _describe_candidate_accuracy(observed: np.ndarray, predicted: np.ndarray) -> str:
    """Return text that counts the ``predicted`` ratios within 1%, and those of 0 or less."""
    match_count = np.isclose(predicted, observed, rtol=0.01, atol=0).sum()
    summary = f"Within 1% of the counted ratio for {match_count:,} of {len(observed):,} probes."
    invalid_count = np.count_nonzero(predicted <= 0)
    if invalid_count:
        summary += f" The crosses mark {invalid_count} impossible ratios, of zero or less."
    return summary


def create_prediction_explorer(
    counts: DenseCooccurrences, params: Parameters, a: str, b: str
) -> Explorer:
    """Create a widget that plots the ratios predicted by ``params`` against those in ``counts``.

    ``a`` and ``b`` are the initial words of the ratio P(j | a) / P(j | b).
    """

    def draw(a: str, b: str) -> tuple[NotebookFigure, str]:
        if a == b:
            raise ValueError("A word against itself gives 1 for every probe. Change one of them.")
        probe_indices, observed, predicted = compute_log_ratios(counts, params, a, b)
        ascending = np.argsort(observed)
        extremes = np.union1d(ascending[:2], ascending[-2:])
        order = np.concatenate([extremes, np.setdiff1d(ascending, extremes)])
        labels = [counts.words[index] for index in probe_indices[extremes]]
        fig = plot_predicted_ratios(observed[order], predicted[order], labels, f"{a} / {b}")
        return fig, _describe_prediction_accuracy(observed, predicted)

    return Explorer(
        "predicted against counted ratios",
        draw,
        a=WordBox(a, "word", counts.vocabulary),
        b=WordBox(b, "against", counts.vocabulary),
    )


def _describe_prediction_accuracy(observed: np.ndarray, predicted: np.ndarray) -> str:
    """Return text with the RMS error and the sign accuracy of ``predicted`` log ratios.

    The baseline predicts a ratio of 1. Sign accuracy covers only ratios beyond a factor of 2.
    """
    model_error = compute_rms_factor(predicted - observed)
    baseline_error = compute_rms_factor(observed)
    summary = (
        f"Over {len(observed):,} probes, the vectors typically miss by a factor of "
        f"{model_error:.1f}, and always guessing 1 misses by {baseline_error:.1f}."
    )
    is_large = np.abs(observed) > np.log(2)
    if is_large.any():
        sign_accuracy = np.mean((observed * predicted)[is_large] > 0)
        summary += (
            " Where a ratio is above 2 or below ½, they pick the right word "
            f"{sign_accuracy:.0%} of the time."
        )
    return summary
