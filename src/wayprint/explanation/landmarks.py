"""Landmarks as evidence: which of them say the same, and the distance that best parts two classes."""

from typing import Any

import numpy as np

from wayprint.explanation.columns import Column
from wayprint.explanation.phrases import in_space
from wayprint.learners.base import Floats

_MOST_TOPICS = 24
# Tracks that keep a distance from two landmarks cannot tell them apart, if they are this much of it apart.
_BLUR = 0.3


def gathered(columns: list[Column], typical: Floats, geographic: bool) -> list[Column]:
    """The columns, with one topic for each cluster of landmarks."""
    chosen = [k for k, column in enumerate(columns) if column.style == "landmark"]
    if not chosen:
        return columns
    places = in_space(np.array([place_of(columns[k]) for k in chosen]), geographic)
    reach = np.array([np.fmin.reduce(as_distance(columns[k].reader, typical[:, k])) for k in chosen])
    reach = _BLUR * np.nan_to_num(reach)
    gaps, topics, leader = np.full(len(chosen), np.inf), np.zeros(len(chosen), int), int(reach.argmin())
    for topic in range(_MOST_TOPICS):
        distances = np.linalg.norm(places - places[leader], axis=1)
        topics[distances < gaps], gaps = topic, np.minimum(gaps, distances)
        if (gaps <= reach).all():
            break
        leader = int((gaps * (gaps > reach) / (reach + np.median(reach) + 1e-100)).argmax())
    named = dict(zip(chosen, topics.tolist(), strict=True))
    return [c._replace(topic=f"landmarks {named[k]}") if k in named else c for k, c in enumerate(columns)]


def place_of(column: Column) -> tuple[float, float]:
    x, y = column.reader.landmarks_[column.number].tolist()
    return x, y


def as_distance(reader: Any, values: Any) -> Floats:
    """The distances that features stand for. A signed one does not tell, so its scale stands in."""
    if reader.kind == "signed":
        return np.full(np.shape(values), reader.scale_)
    if reader.kind == "exp":
        return reader.scale_ * np.sqrt(np.abs(np.log(np.maximum(values, 5e-324))))
    return values


def best_edge(value: float, edges: Floats, shares: Floats) -> tuple[float, float, Floats, bool]:
    """The edge on the value's side of which the first class most outnumbers the second.

    It returns that margin, the edge, each class's share on that side, and whether that is the lower side.
    Of equals it takes the middle one.
    """
    alike = np.where(value <= edges, shares, 1 - shares)
    margins = (alike[0] - alike[1]).round(6)
    best = np.flatnonzero(margins == margins.max())
    edge = best[len(best) // 2]
    return margins[edge], edges[edge], alike[:, edge], value <= edges[edge]
