"""Axes as a map: true proportions, degrees on the ticks, and a scale bar that follows the zoom."""

import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, AuxTransformBox, TextArea, VPacker
from matplotlib.ticker import MaxNLocator

from wayprint.plot.outline import BEND, START, is_sparse, outline
from wayprint.plot.projection import Floats, Projection, stretch, unstretch
from wayprint.plot.style import ink
from wayprint.trajectories import Trajectories


class Chart:
    """A map on axes. Away from the poles, users can draw on them in longitude and latitude."""

    def __init__(self, ax: Axes, x: Floats, y: Floats, geographic: bool) -> None:
        self.ax = ax
        # A second call on the same axes must agree with the first.
        bars = [artist for artist in ax.artists if isinstance(artist, ScaleBar)]
        self.projection: Projection = bars[0].projection if bars else Projection.suiting(x, y, geographic)
        if bars:
            return
        if self.projection.kind == "mercator":
            ax.set_yscale("function", functions=(stretch, unstretch))
            for axis, sides in ((ax.xaxis, "EW"), (ax.yaxis, "NS")):
                axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 3, 5, 6, 10]))
                axis.set_major_formatter(partial(_degrees, sides))
        elif geographic:
            ax.set(xticks=[], yticks=[], xlabel=f"Stereographic map around the {self.projection.kind} pole")
        ax.set_aspect("equal")
        ax.tick_params(labelsize="small")
        ax.add_artist(ScaleBar(ax, self.projection))

    def place(self, x: Any, y: Any) -> tuple[Floats, Floats]:
        """Coordinates of tracks as those of the axes."""
        return self._on_axes(*self.projection.forward(x, y))

    def draw(self, tracks: Trajectories, colours: Any, width: float = 1.2, alpha: float = 1.0) -> None:
        """Draw tracks, in one colour or one each. Points get dots where lines would say little."""
        if not len(tracks):
            return
        lines = outline(tracks, self.projection)
        vertices = np.column_stack(self._on_axes(lines.x, lines.y))
        colours = np.repeat(np.broadcast_to(np.asarray(colours, object), len(tracks)), np.diff(lines.offsets))
        starts, sparse = np.flatnonzero(lines.flags & START), is_sparse(tracks)
        faint = 0.5 if sparse and len(tracks) > 20 else 1
        style: dict[str, Any] = {
            "linewidths": width * faint,
            "alpha": alpha * faint,
            "zorder": 1,
        }
        self.ax.add_collection(
            LineCollection(np.split(vertices, starts[1:]), colors=list(colours[starts]), **style)
        )
        still = np.maximum.reduceat(vertices, starts) == np.minimum.reduceat(vertices, starts)
        dots = np.flatnonzero(lines.flags & BEND == 0) if sparse else starts[still.all(axis=1)]
        if len(dots):
            x, y = vertices[dots].T
            self.ax.scatter(x, y, 8 * width, list(colours[dots]), linewidths=0, alpha=alpha)

    def framed(self) -> Axes:
        """The axes, with limits that hold all that was drawn and a scale bar, and that are no thin strip."""
        mercator = self.projection.kind == "mercator"
        corners = self.ax.dataLim.get_points().copy()
        if np.isfinite(corners).all():
            corners[:, 1] = stretch(corners[:, 1]) if mercator else corners[:, 1]
            middle, sizes = corners.mean(axis=0), np.ptp(corners, axis=0)
            longest = sizes.max() or 0.01
            halves = np.maximum(sizes, 0.45 * longest) / 2 + 0.04 * longest
            x, y = np.transpose([middle - halves - [0, 0.06 * longest], middle + halves])
            self.ax.set(xlim=x, ylim=self._on_axes(x, y)[1])
        return self.ax

    def _on_axes(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return x, unstretch(y) if self.projection.kind == "mercator" else y


class ScaleBar(AnchoredOffsetbox):
    """A round length, true in the middle of the axes, chosen anew whenever they are drawn."""

    def __init__(self, ax: Axes, projection: Projection) -> None:
        self.projection = projection
        self.line = Line2D([0, 0], [0, 0], color=ink(), linewidth=2, solid_capstyle="butt")
        self.words = TextArea("", textprops={"size": "small"})
        holder = AuxTransformBox(ax.transAxes)
        holder.add_artist(self.line)
        super().__init__("lower left", child=VPacker(children=[self.words, holder], sep=3, align="left"))
        self.patch.set(facecolor=ax.get_facecolor(), alpha=0.75, linewidth=0)
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        (left, right), heights = self.axes.get_xlim(), self.axes.get_ylim()
        y = np.mean(stretch(heights) if self.projection.kind == "mercator" else heights)
        across = abs(right - left) * float(self.projection.ground((left + right) / 2, y))
        power = 10.0 ** math.floor(math.log10(across / 4))
        length = power * max(digit for digit in (1, 2, 5) if digit == 1 or digit * power <= across / 4)
        self.line.set_xdata([0, length / across])
        if not self.projection.geographic:
            self.words.set_text(f"{length:,.10g} unit{'s' * (length != 1)}")
        else:
            self.words.set_text(f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m")
        super().draw(renderer)


def _degrees(sides: str, value: float, position: int | None) -> str:
    value = round((float(value) + 180) % 360 - 180, 8)
    return f"{abs(value):.10g}°{sides[value < 0] if value % 180 else ''}"
