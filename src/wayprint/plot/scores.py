"""The scores of an evaluation as figures."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from wayprint.evaluation import Evaluation, Result
from wayprint.plot import style
from wayprint.plot.colours import CLASSES, OTHERS
from wayprint.runtime.errors import InputError, check_choice, check_count

_SCORES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro F1",
    "top5_accuracy": "Top-5 accuracy",
}


def confusion(result: Evaluation | Result, *, most: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the confusion matrix: counts, shaded by their share of the true class.

    Parameters
    ----------
    result : Evaluation or one of its ``results``
        Of an evaluation, the best method is drawn.
    most : int
        With more classes than this, those of the commonest confusions are drawn.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> evaluation = wp.evaluate(wp.datasets.make_city(40), wp.LandmarkClassifier(), folds=2)
    >>> wp.plot.confusion(evaluation).get_xlabel()
    'Predicted class'
    """
    result = result.best if isinstance(result, Evaluation) else result
    if not isinstance(result, Result):
        raise InputError(f"plot.confusion needs what wayprint.evaluate returns; got {type(result).__name__}.")
    classes, codes = result.protocol.classes, _most_confused(result, check_count("most", most, least=2))
    counts = result.confusion[np.ix_(codes, codes)]
    shares = counts / np.maximum(result.class_scores["support"][codes], 1)[:, None]
    names = [style.wrapped(str(classes[code])) for code in codes]
    side, margin = min(3 + 0.24 * len(codes), 14), style.inches(names)
    ax = style.axes(ax, side + margin + 1.4, side + margin)
    image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="nearest")
    bar = ax.figure.colorbar(image, ax.inset_axes((1.04, 0, 0.035, 1)), format=PercentFormatter(1))
    bar.set_label("Share of the true class")
    bar.ax.spines[:].set_visible(False)

    size = "medium" if len(codes) <= 8 else "small" if len(codes) <= 40 else "xx-small"
    for row, column in np.argwhere(counts > 0 if len(codes) > 8 else counts >= 0):
        colour = "white" if shares[row, column] > 0.55 else "black" if counts[row, column] else OTHERS
        ax.text(column, row, f"{counts[row, column]:,}", ha="center", va="center", color=colour, size=size)
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    crowded = margin * len(names) > 0.75 * side
    style.name_ticks(ax.xaxis, names, size=size, **(slanted if crowded else {}))
    style.name_ticks(ax.yaxis, names, size=size)
    ax.set(xlabel="Predicted class", ylabel="True class")
    if len(codes) < len(classes):
        ax.set_title(f"The {len(codes)} most confused of {len(classes):,} classes", loc="left", size="medium")
    style.unframe(ax)
    ax.grid(False)
    return ax


def methods(evaluation: Evaluation, score: str = "accuracy", *, ax: Axes | None = None) -> Axes:
    """Draw each method's score with its 95% interval, the best first, above the majority baseline.

    Parameters
    ----------
    evaluation : Evaluation
    score : {"accuracy", "balanced_accuracy", "macro_f1", "top5_accuracy"}
    ax : matplotlib axes, optional

    Examples
    --------
    >>> evaluation = wp.evaluate(wp.datasets.make_city(40), {"landmarks": wp.LandmarkClassifier()}, folds=2)
    >>> [label.get_text() for label in wp.plot.methods(evaluation).get_yticklabels()]
    ['landmarks', 'majority baseline']
    """
    if not isinstance(evaluation, Evaluation):
        raise InputError(
            f"plot.methods needs what wayprint.evaluate returns; got {type(evaluation).__name__}."
        )
    check_choice("score", score, _SCORES)
    results = sorted(evaluation.results, key=lambda result: -getattr(result, score))
    names = [*(style.wrapped(result.method) for result in results), "majority baseline"]
    lines = max(name.count("\n") for name in names)
    ax = style.axes(ax, 6 + style.inches(names), 0.9 + len(names) * (0.42 + 0.13 * lines))
    for row, result in enumerate([*results, evaluation.baseline]):
        value, colour = getattr(result, score), OTHERS if result is evaluation.baseline else CLASSES[0]
        ax.hlines(row, *result.intervals[score], color=colour, linewidth=3, alpha=0.5, clip_on=False)
        ax.plot(value, row, "o", color=colour, markersize=8, clip_on=False)
        ax.annotate(f"{value:.1%}", (1, row), (48, 0), textcoords="offset points", ha="right", va="center")
    style.name_ticks(ax.yaxis, names)
    ax.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel=f"{_SCORES[score]}, with its 95% interval")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="x", color=OTHERS, alpha=0.3, clip_on=False)
    ax.set_axisbelow(True)
    ax.tick_params(pad=8)
    style.unframe(ax)
    return ax


def _most_confused(result: Result, most: int) -> list[int]:
    """All classes in their order or, of too many, those of the commonest confusions, pair by pair."""
    every = range(len(result.protocol.classes))
    if len(every) <= most:
        return list(every)
    pairs, _ = result.commonest_confusions
    return list(dict.fromkeys([*pairs.ravel().tolist(), *every]))[:most]
