"""Distances that couple the waypoints of two curves in order: DTW, discrete Fréchet and ERP."""

from typing import Any, NamedTuple

import numpy as np

from wayprint.distances import bounds, rules
from wayprint.distances.curves import apart, square
from wayprint.distances.measure import Measure, Swept
from wayprint.distances.sweep import room
from wayprint.runtime.vectors import maximum, minimum, sqrt


def no_skipping(self: Any, p: Any) -> float:
    return np.inf


def as_it_is(self: Any, cell: float) -> float:
    return cell


def _root(self: Any, cell: float) -> float:
    return sqrt(cell)


def _add_to_least(self: Any, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
    return rules.cost(self, offset) + minimum(minimum(corner, left), above)


class SquaredDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return square(offset)

    toll, step, finish = no_skipping, _add_to_least, _root


class EuclideanDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return sqrt(square(offset))

    toll, step, finish = no_skipping, _add_to_least, as_it_is


class ManhattanDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return abs(offset[0]) + abs(offset[1])

    toll, step, finish = no_skipping, _add_to_least, as_it_is


class DiscreteFrechet(NamedTuple):
    def step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        return maximum(square(offset), minimum(minimum(corner, left), above))

    toll, finish = no_skipping, _root


class Erp(NamedTuple):
    gap: tuple[float, float, float]

    def toll(self, p: Any) -> float:
        return sqrt(apart(p, self.gap))

    def step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        return minimum(minimum(corner + sqrt(square(offset)), left + tolls[1]), above + tolls[0])

    finish = as_it_is


COSTS = {"squared": SquaredDtw(), "euclidean": EuclideanDtw(), "manhattan": ManhattanDtw()}


def dtw_bound(cost: str) -> Any:
    return bounds.root_of_squares if cost == "squared" else bounds.sum_of_lengths


def dtw(cost: str) -> Measure:
    nanoseconds = 1.5 if cost == "euclidean" else 0.5
    return Swept(COSTS[cost], room, nanoseconds, bound=dtw_bound(cost), abandons=True)


def discrete_frechet() -> Measure:
    return Swept(DiscreteFrechet(), room, 0.5, bound=bounds.longest_leash, abandons=True)


def erp(gap: tuple[float, float, float]) -> Measure:
    return Swept(Erp(gap), room, 1.5, abandons=True)
