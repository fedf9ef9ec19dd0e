"""The streets and bus lines of the made-up city. Places are complex numbers: metres east + i · north."""

from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

COLUMNS, ROWS, BLOCK = 33, 25, 230.0
AVENUE_EVERY = 4
RIVER_ROW = 9  # the river runs between this row and the next
PARK = (range(19, 24), range(14, 19))

# What a metre costs each kind of traveller on a side street, an avenue and a path in the park.
_COSTS = {"walk": (1.0, 1.1, 0.7), "bike": (1.0, 1.1, 0.6), "motor": (1.45, 1.0, np.inf)}

# Each line joins these (column, row) crossings.
_BUS_LINES = (
    ((0, 12), (32, 12)),
    ((16, 0), (16, 24)),
    ((4, 0), (16, 12), (16, 20), (28, 20)),
    ((4, 24), (8, 20), (8, 4), (28, 4)),
    ((0, 16), (12, 16), (12, 8), (24, 8), (24, 24)),
)


class Streets:
    """A bent grid with avenues, two boulevards, a river with a few bridges, and a park closed to motors."""

    def __init__(self) -> None:
        random = np.random.default_rng(0)
        row, column = np.divmod(np.arange(COLUMNS * ROWS), COLUMNS)
        east, north = (column - COLUMNS // 2) * BLOCK, (row - ROWS // 2) * BLOCK
        north = north + 150 * (row > RIVER_ROW)
        bent = east + 130 * np.sin(north / 1100) + 1j * (north + 260 * np.sin(east / 1200 + 0.6))
        self.places = bent * np.exp(0.16j) + random.normal(0, 9, (len(row), 2)) @ [1, 1j]
        self.popularity = np.exp(-((np.abs(self.places) / 2600) ** 2)) + 0.04
        self.popularity /= self.popularity.sum()

        in_park = np.isin(column, PARK[0]) & np.isin(row, PARK[1])
        streets = []
        for a in range(len(row)):
            if column[a] + 1 < COLUMNS:
                streets.append((a, a + 1, row[a] % AVENUE_EVERY == 0))
            if row[a] + 1 < ROWS and (row[a] != RIVER_ROW or column[a] % AVENUE_EVERY == 0):
                streets.append((a, a + COLUMNS, column[a] % AVENUE_EVERY == 0))
            if column[a] - row[a] == 4 and row[a] < 12:
                streets.append((a, a + COLUMNS + 1, True))
            if column[a] + row[a] == 28 and 12 <= row[a] < ROWS - 1:
                streets.append((a, a + COLUMNS - 1, True))
        self._from, self._to, avenue = np.array(streets).T
        self._kind = np.where(in_park[self._from] | in_park[self._to], 2, avenue)
        self.for_motors = ~in_park
        self.lights = (column % AVENUE_EVERY == 0) & (row % 2 == 0)
        self.lights |= (row % AVENUE_EVERY == 0) & (column % 2 == 0)
        lengths = np.abs(self.places[self._from] - self.places[self._to])
        self._effort = lengths * random.uniform(0.9, 1.1, len(lengths))
        self._previous = {traveller: self._search(costs) for traveller, costs in _COSTS.items()}

    def _search(self, costs: tuple[float, float, float]) -> NDArray[np.int32]:
        graph = coo_array(
            (self._effort * np.take(costs, self._kind), (self._from, self._to)), (len(self.places),) * 2
        )
        return dijkstra(graph, directed=False, return_predecessors=True)[1]

    def route(self, traveller: str, start: int, end: int) -> list[int]:
        """The crossings on the easiest way from one crossing to another."""
        onward, way = self._previous[traveller][end], [start]
        while way[-1] != end:
            way.append(int(onward[way[-1]]))
        return way

    @cached_property
    def bus_lines(self) -> list[list[int]]:
        lines = []
        for corners in _BUS_LINES:
            crossings = [row * COLUMNS + column for column, row in corners]
            legs = [self.route("motor", a, b)[1:] for a, b in pairwise(crossings)]
            lines.append([crossings[0], *(crossing for leg in legs for crossing in leg)])
        return lines


@cache
def streets() -> Streets:
    """The one city. Seeds change the trips and never the streets, so a model carries over between seeds."""
    return Streets()
