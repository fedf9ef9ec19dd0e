"""The motion features of one planar track, straight from their definitions."""

import math
from itertools import groupby, pairwise

import numpy as np


def ratio(a, b):
    return a / b if b > 0 else 0.0


def summaries(name, values):
    values = list(values) or [0.0]
    quantiles = {f"{name}_q{p}": np.percentile(values, p) for p in (10, 25, 50, 75, 85, 95)}
    return {
        f"mean_{name}": np.mean(values),
        f"std_{name}": np.std(values),
        f"max_{name}": max(values),
    } | quantiles


def derivative(series):
    """Difference quotients of (time, value) pairs, each at the middle of its times."""
    return [((s + t) / 2, (b - a) / (t - s)) for (s, a), (t, b) in pairwise(series)]


def thinned(times, breaks, stride, interval):
    kept = [0]
    for i in range(1, len(breaks)):
        due = i - kept[-1] >= stride if times is None else times[i] - times[kept[-1]] >= interval
        if due or i == len(breaks) - 1 or breaks[i] or breaks[i + 1]:
            kept.append(i)
    return kept


def motion(points, times, breaks):
    recordings = np.split(np.arange(len(points)), np.flatnonzero(breaks[1:]) + 1)
    steps = {i: math.dist(points[i - 1], points[i]) for part in recordings for i in part[1:]}
    turns = {}
    for part in recordings:
        for i, j in pairwise(i for i in part[1:] if steps[i] > 0):
            before, after = (complex(*(points[k] - points[k - 1])) for k in (i, j))
            turns[j] = np.angle(after / before, deg=True)
    length, sizes = sum(steps.values()), np.abs(list(turns.values()))
    row = {
        "points": len(points),
        "length": length,
        "displacement": math.dist(points[0], points[-1]),
        "straightness": min(1, ratio(math.dist(points[0], points[-1]), length)),
        "reach": max(math.dist(points[0], point) for point in points),
        "gyration": math.sqrt(points.var(axis=0).sum()),
        "still_share": ratio(list(steps.values()).count(0), len(steps)),
        "net_turn": sum(turn for turn in turns.values() if abs(turn) < 179.9),
        "sharp_turn_rate": ratio((sizes > 40).sum(), length),
        "reversal_share": ratio((sizes > 140).sum(), len(sizes)),
    }
    row |= summaries("step", steps.values()) | summaries("turn", sizes)
    return row if times is None else row | timed(times, recordings, steps, turns)


def timed(times, recordings, steps, turns):
    legs, changes, jerks, rates = [], [], [], []
    for part in recordings:
        ends = [i for i in part[1:] if times[i] > times[i - 1]]
        travelled = {i: sum(steps[k] for k in part[1:] if k <= i) for i in part}
        speeds = derivative([(times[i], travelled[i]) for i in [part[0], *ends]])
        legs += [(times[i] - times[i - 1], speed) for i, (_, speed) in zip(ends, speeds, strict=True)]
        changes += [abs(value) for _, value in derivative(speeds)]
        jerks += [abs(value) for _, value in derivative(derivative(speeds))]
        spans = zip(ends[1:], pairwise(speeds), strict=True)
        rates += [abs(turns[i]) / (t - s) for i, ((s, _), (t, _)) in spans if i in turns]
    intervals, speeds = np.array(legs).reshape(-1, 2).T
    cruising = np.percentile(speeds, 85) if legs else 0
    moving, length, pairs = speeds > 0.15 * cruising, intervals @ speeds, list(pairwise(speeds))
    runs = groupby(zip(moving, intervals, strict=True), key=lambda leg: leg[0])
    stops = [sum(interval for _, interval in run) for moves, run in runs if not moves]
    row = {
        "duration": times[-1] - times[0],
        "overall_speed": ratio(length, intervals.sum()),
        "moving_speed": ratio(intervals[moving] @ speeds[moving], intervals[moving].sum()),
        "stop_share": ratio(sum(stops), intervals.sum()),
        "stop_rate": ratio(len(stops), length),
        "mean_stop": ratio(sum(stops), len(stops)),
        "longest_stop": max(stops, default=0),
        "surge_rate": ratio(sum(abs(b - a) > 0.26 * a for a, b in pairs), length),
        "speeding_up_share": ratio(sum(b > a for a, b in pairs), len(pairs)),
        "unsteadiness": ratio(sum(abs(b - a) for a, b in pairs), len(pairs) * cruising),
    }
    series = {
        "interval": intervals,
        "speed": speeds,
        "acceleration": changes,
        "jerk": jerks,
        "turn_rate": rates,
    }
    for name, values in series.items():
        row |= summaries(name, values)
    return row
