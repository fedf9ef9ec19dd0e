"""The kernels behind the motion features.

Each quantity is a series with one slot a point, and NaN where it has no value. NumPy sorts the series,
with vector instructions, and the summaries are read from the sorted rows.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.kernels import inline, kernel
from wayprint.trajectories import Trajectories
from wayprint.trajectories.aspects import frozen
from wayprint.trajectories.geometry import Axes, squared_distance, surface_distance

STEP, TURN, INTERVAL, SPEED, ACCELERATION, JERK, TURN_RATE = range(7)
PERCENTS = (10, 25, 50, 75, 85, 95, 100)
SUMMARIES = 2 + len(PERCENTS)  # after the mean and the standard deviation
PATH_COLUMNS, PACE_COLUMNS = 10, 10

SHARP_TURN = 40.0  # degrees
SURGE = 0.26  # a change of speed that counts, as a share of the speed
# A track is stopped below this share of its own cruising speed, so that no unit is assumed.
STOPPED, CRUISING = 0.15, 2 + PERCENTS.index(85)


def measure(tracks: Trajectories, timed: bool, stride: int = 1, interval: float = 0.0) -> NDArray[np.float64]:
    """The columns of the path, the summaries of steps and turns and, if ``timed``, those that need times."""
    axes, offsets, count = tracks.axes, tracks.offsets, len(tracks)
    times = frozen(np.full(tracks.n_points, np.nan), np.float64) if tracks.times is None else tracks.times
    breaks = frozen(np.zeros(tracks.n_points), np.bool_) if tracks.breaks is None else tracks.breaks
    if stride > 1:
        kept = np.empty(tracks.n_points, np.bool_)
        _thin(times, breaks, offsets, stride, interval, kept)
        points = np.flatnonzero(kept)
        axes = tuple(frozen(axis[points], np.float64) for axis in axes)
        times, breaks = frozen(times[points], np.float64), frozen(breaks[points], np.bool_)
        offsets = frozen(np.searchsorted(points, offsets), np.int64)

    series = np.full((TURN_RATE + 1 if timed else INTERVAL, len(times)), np.nan)
    dots, path = np.ones(len(times)), np.zeros((count, PATH_COLUMNS))
    _trace(axes, offsets, breaks, series[STEP], series[TURN], dots, path)
    np.arctan2(series[TURN], dots, out=series[TURN])
    _count_turns(offsets, series[TURN], path)
    if timed:
        _differentiate(times, offsets, series)
        in_order = series[INTERVAL : SPEED + 1].copy()

    bounds = offsets.tolist()
    for track in range(count):
        series[:, bounds[track] : bounds[track + 1]].sort(axis=1)
    summaries = np.zeros((count, len(series) * SUMMARIES))
    _summarise(series, offsets, summaries)
    if not timed:
        return np.hstack([path, summaries])

    pace, cut = np.zeros((count, PACE_COLUMNS)), INTERVAL * SUMMARIES
    _find_stops(times, offsets, in_order[0], in_order[1], summaries, pace)
    table = np.hstack([path, summaries[:, :cut], pace, summaries[:, cut:]])
    table[np.isnan(times[offsets[:-1]]), PATH_COLUMNS + cut :] = np.nan
    return table


@kernel
def _thin(times: Any, breaks: Any, offsets: Any, stride: int, interval: float, kept: Any) -> None:
    """Keep points an interval apart, or a stride apart without times, and both ends of each recording."""
    for track in range(len(offsets) - 1):
        last, stop = offsets[track], offsets[track + 1]
        by_time = interval > 0 and not math.isnan(times[last])
        for i in range(offsets[track], stop):
            due = times[i] - times[last] >= interval if by_time else i - last >= stride
            kept[i] = due or i == last or i == stop - 1 or breaks[i] or breaks[i + 1]
            if kept[i]:
                last = i


@inline
def _ratio(a: float, b: float) -> float:
    return a / b if b > 0 else 0.0


@inline
def _corner(axes: Axes, before: int, at: int, after: int) -> tuple[float, float]:
    """The cross and dot products of two steps, in the plane that touches the surface between them."""
    x, y, z = axes[0], axes[1], axes[-1]
    ax, ay, bx, by = x[at] - x[before], y[at] - y[before], x[after] - x[at], y[after] - y[at]
    if len(axes) == 2:
        return ax * by - ay * bx, ax * bx + ay * by
    az, bz = z[at] - z[before], z[after] - z[at]
    shrink = 1 / math.sqrt(x[at] * x[at] + y[at] * y[at] + z[at] * z[at])
    ux, uy, uz = x[at] * shrink, y[at] * shrink, z[at] * shrink
    cross = (ay * bz - az * by) * ux + (az * bx - ax * bz) * uy + (ax * by - ay * bx) * uz
    return cross, ax * bx + ay * by + az * bz - (ax * ux + ay * uy + az * uz) * (bx * ux + by * uy + bz * uz)


@kernel
def _trace(axes: Axes, offsets: Any, breaks: Any, steps: Any, crosses: Any, dots: Any, path: Any) -> None:
    x, y, z = axes[0], axes[1], axes[-1]
    for track in range(len(offsets) - 1):
        start, stop = offsets[track], offsets[track + 1]
        length = squares = reach = sum_x = sum_y = sum_z = 0.0
        count, still, before, farthest = 0, 0, -1, start
        for i in range(start + 1, stop):
            square = squared_distance(axes, start, axes, i)
            squares += square
            if square > reach:
                reach, farthest = square, i
            sum_x, sum_y, sum_z = (
                sum_x + (x[i] - x[start]),
                sum_y + (y[i] - y[start]),
                sum_z + (z[i] - z[start]),
            )
            if breaks[i]:
                before = -1
                continue
            step = steps[i] = surface_distance(axes, i - 1, i)
            length += step
            count += 1
            if step == 0:
                still += 1
                continue
            if before >= 0:
                crosses[i], dots[i] = _corner(axes, before, i - 1, i)
            before = i - 1
        points, displacement = stop - start, surface_distance(axes, start, stop - 1)
        centre = sum_x * sum_x + sum_y * sum_y + (sum_z * sum_z if len(axes) == 3 else 0.0)
        path[track, 0] = points
        path[track, 1] = length
        path[track, 2] = displacement
        path[track, 3] = min(1.0, _ratio(displacement, length))
        path[track, 4] = surface_distance(axes, start, farthest)
        path[track, 5] = math.sqrt(max(0.0, squares - centre / points) / points)
        path[track, 6] = _ratio(still, count)


@kernel
def _count_turns(offsets: Any, turns: Any, path: Any) -> None:
    """Add up the turns, which come in signed radians and are left as absolute degrees."""
    for track in range(len(offsets) - 1):
        net, sharp, back, count = 0.0, 0, 0, 0
        for i in range(offsets[track], offsets[track + 1]):
            if not math.isnan(turns[i]):
                angle = turns[i] * (180 / math.pi)
                size = turns[i] = abs(angle)
                # Rounding decides the side of an about-turn, so it counts for neither.
                net += angle if size < 179.9 else 0.0
                sharp += size > SHARP_TURN
                back += size > 180 - SHARP_TURN
                count += 1
        path[track, 7] = net
        path[track, 8] = _ratio(sharp, path[track, 1])
        path[track, 9] = _ratio(back, count)


@kernel
def _differentiate(times: Any, offsets: Any, series: Any) -> None:
    """Difference quotients, each at the middle of the times that it spans.

    A step that takes no time is merged with the next. NaN stands for "none yet", and spreads by itself.
    """
    for track in range(len(offsets) - 1):
        distance = 0.0
        speed = speed_time = change = change_time = math.nan
        for i in range(offsets[track] + 1, offsets[track + 1]):
            if math.isnan(series[STEP, i]):
                distance = 0.0
                speed = speed_time = change = math.nan
                continue
            distance += series[STEP, i]
            interval = times[i] - times[i - 1]
            if not interval > 0:
                continue
            new_speed, new_time = distance / interval, times[i] - times[offsets[track]] - interval / 2
            elapsed = new_time - speed_time
            new_change, new_change_time = (new_speed - speed) / elapsed, new_time - elapsed / 2
            series[INTERVAL, i] = interval
            series[SPEED, i] = new_speed
            series[ACCELERATION, i] = abs(new_change)
            series[JERK, i] = abs(new_change - change) / (new_change_time - change_time)
            series[TURN_RATE, i] = series[TURN, i] / elapsed
            distance, speed, speed_time = 0.0, new_speed, new_time
            change, change_time = new_change, new_change_time


@kernel
def _summarise(series: Any, offsets: Any, out: Any) -> None:
    """The mean, standard deviation and quantiles of sorted series. An empty series keeps its zeros."""
    for row in range(len(series)):
        values, column = series[row], row * SUMMARIES
        for track in range(len(offsets) - 1):
            start, stop = offsets[track], offsets[track + 1]
            while stop > start and math.isnan(values[stop - 1]):
                stop -= 1
            if stop == start:
                continue
            middle, total, squares = values[(start + stop) // 2], 0.0, 0.0
            for i in range(start, stop):
                total += values[i] - middle
                squares += (values[i] - middle) * (values[i] - middle)
            shift = total / (stop - start)
            out[track, column] = middle + shift
            out[track, column + 1] = math.sqrt(max(0.0, squares / (stop - start) - shift * shift))
            for k in range(len(PERCENTS)):
                position = PERCENTS[k] * (stop - start - 1) / 100
                below = int(position)
                low, high = values[start + below], values[min(start + below + 1, stop - 1)]
                out[track, column + 2 + k] = low + (position - below) * (high - low)


@kernel
def _find_stops(times: Any, offsets: Any, intervals: Any, speeds: Any, summaries: Any, pace: Any) -> None:
    for track in range(len(offsets) - 1):
        cruising = summaries[track, SPEED * SUMMARIES + CRUISING]
        length = elapsed = moved = waited = wait = longest = surges = changes = 0.0
        stops, ups, count, previous = 0, 0, 0, math.nan
        for i in range(offsets[track], offsets[track + 1]):
            speed, interval = speeds[i], intervals[i]
            if math.isnan(speed):
                continue
            length += speed * interval
            elapsed += interval
            if speed <= STOPPED * cruising:
                stops += wait == 0
                wait += interval
                waited += interval
                longest = max(longest, wait)
            else:
                wait = 0.0
                moved += speed * interval
            if not math.isnan(previous):
                change = abs(speed - previous)
                changes += change
                surges += change > SURGE * previous
                ups += speed > previous * (1 + 1e-6)  # equal speeds differ by rounding
                count += 1
            previous = speed
        pace[track, 0] = times[offsets[track + 1] - 1] - times[offsets[track]]
        pace[track, 1] = _ratio(length, elapsed)
        pace[track, 2] = _ratio(moved, elapsed - waited)
        pace[track, 3] = _ratio(waited, elapsed)
        pace[track, 4] = _ratio(stops, length)
        pace[track, 5] = _ratio(waited, stops)
        pace[track, 6] = longest
        pace[track, 7] = _ratio(surges, length)
        pace[track, 8] = _ratio(ups, count)
        pace[track, 9] = _ratio(changes, count * cruising)
