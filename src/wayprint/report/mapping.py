"""The data for a page's map."""

from typing import Any

import numpy as np

from wayprint.explanation import Evidence
from wayprint.features.words import spell
from wayprint.plot.outline import is_sparse, outline
from wayprint.plot.projection import METRES_A_DEGREE, Projection
from wayprint.trajectories import Trajectories

MOST_POINTS = 500_000
_MOST_POINTS_OF_EVIDENCE = 16
# Positions are rounded to 20 cm on the globe, but any data gets between 2^16 and 2^28 steps across.
_STEP_ON_THE_GLOBE = 0.2 / METRES_A_DEGREE


class Map:
    """Tracks as whole steps from an origin, each vertex from the last: small numbers compress well."""

    def __init__(self, tracks: Trajectories, tiles: str | None) -> None:
        self.tracks, self.tiles = tracks, tiles
        self.projection = Projection.suiting(*tracks.coordinates, tracks.geographic, polar=tiles is None)
        self.lines = outline(tracks, self.projection, MOST_POINTS)
        self.extent = float(max(np.ptp(self.lines.x), np.ptp(self.lines.y))) or 0.01
        step = _STEP_ON_THE_GLOBE if tracks.geographic else self.extent / 2**22
        self.step = float(np.clip(step, self.extent / 2**28, self.extent / 2**16))

    @property
    def notes(self) -> list[str]:
        if self.lines.n_points == self.tracks.n_points:
            return []
        tolerance = spell(self.lines.tolerance, "length", self.tracks.geographic)
        return [
            f"The map is thinned to {self.lines.n_points:,} of {self.tracks.n_points:,} points. The rest "
            f"lie within {tolerance} of the lines. Scores and evidence use every point."
        ]

    def to_dict(self) -> dict[str, Any]:
        lines = self.lines
        origin = [float(lines.x.min()), float(lines.y.min())]
        x, y = (
            np.diff(np.rint((values - start) / self.step).astype(np.int64), prepend=0).tolist()
            for values, start in zip((lines.x, lines.y), origin, strict=True)
        )
        closest = min(self.extent, 300 / METRES_A_DEGREE) if self.tracks.geographic else self.extent / 1e4
        return {
            **vars(self.projection),
            "origin": origin,
            "step": self.step,
            "x": x,
            "y": y,
            "flags": lines.flags.tolist(),
            "offsets": lines.offsets.tolist(),
            "closest": closest,
            "dotted": is_sparse(self.tracks),
            "tiles": self.tiles,
        }

    def locate(self, evidence: Evidence, track: int) -> dict[str, Any]:
        """Where a piece of evidence lies: a circle on the map, a stretch of the track, both or neither."""
        found = {}
        if evidence.place is not None:
            found["place"] = self._rounded(self.projection.forward(*evidence.place))
            if evidence.radius and (ring := self.projection.circle(*evidence.place, evidence.radius)):
                found["ring"] = self._rounded(ring)
        if evidence.points is not None:
            start, stop = self.tracks.offsets[track] + evidence.points
            points = [*range(start, stop - 1, (stop - start) // _MOST_POINTS_OF_EVIDENCE + 1), stop - 1]
            path = self.projection.forward(*(values[points] for values in self.tracks.coordinates))
            found["path"] = self._rounded(np.column_stack(path))
        return found

    def _rounded(self, values: Any) -> Any:
        return np.round(values, -int(np.floor(np.log10(self.step)))).tolist()
