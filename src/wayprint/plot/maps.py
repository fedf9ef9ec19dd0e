"""Tracks and landmarks on a map."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wayprint.explanation import explain
from wayprint.landmarks import LandmarkClassifier
from wayprint.plot import style
from wayprint.plot.chart import Chart
from wayprint.plot.colours import CLASSES, OTHERS
from wayprint.runtime.errors import InputError, counted
from wayprint.trajectories import Trajectories, as_trajectories
from wayprint.trajectories.arrays import as_text

_MOST_TRACKS_WEIGHED = 500
_ALL_EVIDENCE = 50
_LARGEST_AREA = 420


def tracks(tracks: Any, labels: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw tracks, coloured by class. Of many classes the six largest get colours, and the rest are grey.

    Parameters
    ----------
    tracks : Trajectories or list of (n, 2) arrays
    labels : array, optional
        In place of the tracks' own, such as a model's predictions.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> ax = wp.plot.tracks(wp.datasets.make_city(40))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['bike', 'bus', 'car', 'walk']
    """
    tracks = as_trajectories(tracks)
    if labels is not None:
        tracks = tracks.replace(labels=as_text(labels))
    x, y = tracks.coordinates
    chart = Chart(style.axes(ax, 7.5, 5.5), x, y, tracks.geographic)
    colours, entries = _colours(Counter(tracks.labels[tracks.labelled]), marker="")
    if entries and not tracks.labelled.all():
        entries.append((Line2D([], [], color=OTHERS, linewidth=2.5), "no label"))
    own = np.array([colours.get(label, OTHERS if entries else CLASSES[0]) for label in tracks.labels], object)
    order = np.argsort(own != OTHERS, kind="stable")
    chart.draw(tracks[order], own[order], alpha=float(np.clip(8 / max(1, len(tracks)) ** 0.5, 0.3, 0.9)))
    style.legend(chart.ax, entries)
    return chart.framed()


def landmarks(model: Any, tracks: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw a model's landmarks, each with an area that is its importance.

    That is its share of the evidence that :func:`wayprint.explain` finds. Its colour is the class that it
    mostly speaks for. Landmarks that are never cited, as when a neighbour says the same, are small crosses.

    Parameters
    ----------
    model : LandmarkClassifier
        Fitted.
    tracks : Trajectories, optional
        They are drawn in grey, and importance is measured on their predictions, on at most 500. Without
        them it is measured on the model's description of its classes.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> trips = wp.datasets.make_city(40)
    >>> ax = wp.plot.landmarks(wp.LandmarkClassifier(random_state=0).fit(trips), trips)
    """
    if not isinstance(model, LandmarkClassifier):
        raise InputError(f"plot.landmarks needs a fitted LandmarkClassifier; got {type(model).__name__}.")
    tracks = None if tracks is None else as_trajectories(tracks)
    weights = _weights(model, tracks)
    places = np.unique(np.vstack([features.landmarks_ for features in model.features_]), axis=0)
    chart = Chart(style.axes(ax, 7.5, 5.5), places[:, 0], places[:, 1], model.schema_.geographic)
    if tracks is not None:
        chart.draw(tracks, OTHERS, width=0.7, alpha=0.5)

    idle = np.array([place for place in places.tolist() if tuple(place) not in weights]).reshape(-1, 2)
    chart.ax.scatter(*chart.place(*idle.T), 14, OTHERS, marker="x", linewidths=1)
    cited = sorted(weights, key=lambda place: -weights[place].total())
    totals = np.array([weights[place].total() for place in cited])
    speaks_for = [weights[place].most_common(1)[0][0] for place in cited]
    colours, entries = _colours(Counter(speaks_for), marker="o", among=[str(c) for c in model.classes_])
    if cited:
        inside = [colours.get(label, OTHERS) for label in speaks_for]
        x, y = chart.place(*np.array(cited).T)
        chart.ax.scatter(
            x, y, _LARGEST_AREA * totals / totals[0], inside, edgecolors=style.ink(), linewidths=0.6
        )
        for share in (1, 1 / 4):
            ring = Line2D([], [], color=style.ink(), marker="o", markersize=(_LARGEST_AREA * share) ** 0.5)
            ring.set(linestyle="", markerfacecolor="none", markeredgewidth=0.6)
            entries.append((ring, f"{share * totals[0] / totals.sum():.0%} of the weight"))
    if len(idle):
        entries.append((Line2D([], [], color=OTHERS, marker="x", markersize=4, linestyle=""), "not cited"))
    style.legend(chart.ax, entries, title="speaks for", labelspacing=1)
    return chart.framed()


def _weights(model: Any, tracks: Trajectories | None) -> dict[tuple[float, float], Counter[str]]:
    """For each cited place, the weight that it gives to each class."""
    if tracks is None:
        sides = [
            (marks.label, marks.label, marks.evidence)
            for marks in explain(model, evidence=_ALL_EVIDENCE).marks
        ]
    else:
        sample = tracks[:: len(tracks) // _MOST_TRACKS_WEIGHED + 1]
        sides = [
            (why.predicted, why.runner_up, why.evidence)
            for why in explain(model, sample, evidence=_ALL_EVIDENCE)
        ]
    weights: dict[tuple[float, float], Any] = defaultdict(Counter)
    for label, rival, evidence in sides:
        for one in evidence:
            if one.place is not None and one.weight:
                weights[one.place][label if one.weight > 0 else rival] += abs(one.weight)
    return weights


def _colours(
    counts: Counter[str], marker: str, among: list[str] | None = None
) -> tuple[dict[str, str], list[tuple[Artist, str]]]:
    """The colours of classes, and their legend. Few classes keep the colours that a report gives them."""
    if among is None or len(among) > len(CLASSES):
        among = sorted(label for label, _ in counts.most_common(len(CLASSES)))
    colours = dict(zip(among, CLASSES, strict=False))
    names = [(colours[label], label) for label in among if label in counts]
    if rest := len(counts) - len(names):
        names.append((OTHERS, counted(rest, "other class", "other classes")))
    look: dict[str, Any] = {"marker": marker, "markersize": 9, "linewidth": 0 if marker else 2.5}
    return colours, [(Line2D([], [], color=colour, **look), name) for colour, name in names]
