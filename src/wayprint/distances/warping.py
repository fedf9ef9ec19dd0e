"""Distances that couple the waypoints of two curves in order: DTW, discrete Fréchet and ERP."""

from typing import Any, NamedTuple

from wayprint.distances import bounds
from wayprint.distances.curves import apart, square
from wayprint.distances.measure import Measure, Swept
from wayprint.distances.sweep import room
from wayprint.runtime.vectors import maximum, minimum, sqrt


class SquaredDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return square(offset)

    def finish(self, cell: float) -> float:
        return sqrt(cell)


class EuclideanDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return sqrt(square(offset))


class ManhattanDtw(NamedTuple):
    def cost(self, offset: Any) -> Any:
        return abs(offset[0]) + abs(offset[1])


class DiscreteFrechet(NamedTuple):
    def step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        return maximum(square(offset), minimum(minimum(corner, left), above))

    def finish(self, cell: float) -> float:
        return sqrt(cell)


class Erp(NamedTuple):
    gap: tuple[float, float, float]

    def toll(self, p: Any) -> float:
        return sqrt(apart(p, self.gap))

    def step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        return minimum(minimum(corner + sqrt(square(offset)), left + tolls[1]), above + tolls[0])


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
