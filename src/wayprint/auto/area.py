"""Roughly where the training tracks were, so that a track from elsewhere can be pointed out."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from wayprint.features.ranges import centre_and_spread
from wayprint.features.traits import Visits, cell_keys
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories

_WIDEST_ON_GLOBE = 300_000.0


@stored("auto.Area")
@dataclass(frozen=True, eq=False)
class Area:
    """The hashes of the cells that training tracks visited, and of their neighbours.

    A cell is about as wide as the region that holds most of the data.
    """

    corner: NDArray[np.float64]
    width: float
    cells: NDArray[np.int64]

    @classmethod
    def of(cls, tracks: Trajectories) -> Area:
        axes = Visits(tracks, [], 8).axes
        centre, spread = centre_and_spread(axes)
        width = min(2 * spread or 1.0, _WIDEST_ON_GLOBE if tracks.geographic else np.inf)
        points = np.array(axes)[:, np.unique(cell_keys(axes, centre, width), return_index=True)[1]]
        middles = (np.floor((points.T - centre) / width) + 0.5) * width + centre
        around = middles[:, None] + width * np.array(list(product((-1, 0, 1), repeat=len(axes))))
        return cls(centre, width, np.unique(cell_keys(tuple(around.reshape(-1, len(axes)).T), centre, width)))

    def lacks(self, tracks: Trajectories) -> NDArray[np.bool_]:
        """Which tracks start, pass their middle and end at least a cell's width outside."""
        points = tracks.offsets[:-1] + (tracks.lengths - 1) * np.array([[0], [1], [2]]) // 2
        keys = cell_keys(tuple(axis[points] for axis in tracks.axes), self.corner, self.width)
        return (self.cells[np.searchsorted(self.cells[:-1], keys)] != keys).all(axis=0)

    def check_state(self) -> None:
        expect_array(self.corner, "training area", np.float64, None)
        expect_array(self.cells, "training area", np.int64, None)
        expect(len(self.corner) in (2, 3) and len(self.cells) and self.width > 0, "training area")
