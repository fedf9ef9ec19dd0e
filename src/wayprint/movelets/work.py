"""The work that a search takes, and the plan that fits a budget.

Work is counted from sizes and never timed, so a plan is the same on every machine. Its unit is about one
second of a fast core. What pruning spares depends on the data, so a search may take twice as long, or half.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import Problem
from wayprint.movelets.bound import MOST_POSITIVES
from wayprint.movelets.lanes import LANES
from wayprint.movelets.plan import Plan
from wayprint.movelets.points import PLANE
from wayprint.runtime.errors import InputError, counted, notify

# Default budgets. That of "auto" grows with the tracks: more points of the same few mostly repeat themselves.
EXACT_BUDGET = 1800.0
BUDGET_A_TRACK, LEAST_BUDGET, MOST_BUDGET = 0.1, 20.0, 300.0
BOUNDED_SHARE = 0.25
# A few large classes prune little, and their exact search overruns its count, so it gets less.
BUDGET_A_CLASS = 1.5

_MOST_SETS, _LARGEST_DRAWN_SET = 63, 4
_FEWEST_NEGATIVES, _FEWEST_STARTS = 4 * LANES, 20
_MOST_MATCHES = 2e7
_NANOSECONDS_TO_MATCH_A_POINT = 0.2


def choose_plan(problem: Problem, exact: Plan, search: str, budget: float | None, seed: int) -> Plan:
    """The exact plan if it fits, or else a bounded one or a refusal, as ``search`` asks."""
    if search == "exact":
        _check_feasible(problem, exact, budget or EXACT_BUDGET)
        return exact
    allowed = budget or float(np.clip(BUDGET_A_TRACK * len(problem.lengths), LEAST_BUDGET, MOST_BUDGET))
    bounded, needed = budget or BOUNDED_SHARE * allowed, total_work(problem, exact)
    if budget is None:
        allowed = min(allowed, max(bounded, LEAST_BUDGET, BUDGET_A_CLASS * len(problem.sizes)))
    if needed <= (allowed if search == "auto" else bounded):
        return exact
    if search == "auto":
        notify(
            "bounded_search",
            f"The exact movelet search would take about {_spelled(needed)} of processor time, so a bounded "
            f"one scores a sample in about {_spelled(bounded)}. Raise budget, or set search=exact.",
        )
    return _bounded(problem, exact, bounded, seed)


def _check_feasible(problem: Problem, plan: Plan, budget: float) -> None:
    if (needed := total_work(problem, plan)) <= budget:
        return
    shorter = [replace(plan, lengths=plan.lengths[:count]) for count in (len(plan.lengths), 5, 3, 1)]
    smaller = (
        replace(p, max_aspects=size) for p in shorter for size in range(min(plan.max_aspects, 8), 0, -1)
    )
    fitting = next((option for option in smaller if total_work(problem, option) <= budget), None)
    settings = fitting and f"max_aspects={fitting.max_aspects} with max_length={fitting.lengths[-1]}, or "
    raise InputError(
        f"An exact movelet search of {counted(int(problem.offsets[-1]), 'point')} in "
        f"{counted(problem.aspects, 'aspect')} would take about {_spelled(needed)} of processor time, and "
        f"the budget is {_spelled(budget)}. These would fit: {settings or ''}search=bounded. To run it all "
        f"the same, set budget={needed * 1.1:.2g} and a checkpoint."
    )


def _bounded(problem: Problem, exact: Plan, budget: float, seed: int) -> Plan:
    """Give up the least useful first: long windows and large sets, then starts, and only then negatives."""
    classes, points = len(problem.sizes), int(problem.offsets[-1])
    plan = replace(exact, sets=_MOST_SETS, positives=MOST_POSITIVES, stretch=problem.longest, seed=seed)
    plan = replace(plan, lengths=exact.lengths[:2] + exact.lengths[3:4])
    if sum(exact.set_counts(problem.aspects)) > _MOST_SETS:
        plan = replace(plan, max_aspects=min(plan.max_aspects, _LARGEST_DRAWN_SET))
    # Each movelet is then matched with every point, and about half of its class will hold it.
    matchable = budget * 1e9 / (_NANOSECONDS_TO_MATCH_A_POINT * points)
    starts = min(points, matchable, 2 * _MOST_MATCHES / _class_size(problem))
    negatives = min(len(problem.lengths), 4096.0 + 16 * classes)
    while True:
        plan = replace(plan, starts=math.ceil(starts), negatives=max(round(negatives), _FEWEST_NEGATIVES))
        if starts <= _FEWEST_STARTS or total_work(problem, plan) <= budget:
            return plan
        if len(plan.lengths) > 2:
            plan = replace(plan, lengths=plan.lengths[:2])
            continue
        if starts < 1000 + 20 * classes:
            negatives *= 0.95
        starts *= 0.95


def total_work(problem: Problem, plan: Plan) -> float:
    """That of the windows, and of laying the tracks out in lanes for each class."""
    tracks, counts = len(problem.lengths), np.bincount(problem.lengths)
    by_length = np.append(np.cumsum(np.cumsum(counts[::-1]))[::-1], 0)
    windows = by_length[np.minimum(plan.lengths, len(counts))]
    starts = min(windows[0], plan.starts or math.inf)
    rows = _block_lengths(problem, min(tracks, plan.negatives or tracks), plan.stretch).sum()
    layouts = min(len(problem.sizes), starts) * (5e5 + 400 * rows * len(problem.points.values))
    return float(starts / max(windows[0], 1) * windows @ _window_work(problem, plan) + 1e-9 * layouts)


def work_by_start(problem: Problem, plan: Plan, starts: NDArray[np.int64]) -> NDArray[np.float64]:
    """The work on the windows that begin at each of these points."""
    totals = np.append(0, np.cumsum(_window_work(problem, plan)))
    return totals[np.searchsorted(plan.lengths, problem.room(starts), side="right")]


def _window_work(problem: Problem, plan: Plan) -> NDArray[np.float64]:
    """For one window of each length. The figures are nanoseconds, fitted to the kernels."""
    tracks, size = len(problem.lengths), _class_size(problem)
    positives = min(size, plan.positives or size)
    negatives = max(1, min(tracks - size, plan.negatives or tracks))
    lengths, counts = np.array(plan.lengths), [min(count, 1e30) for count in plan.set_counts(problem.aspects)]
    several, slots = sum(counts[1:]), sum(count * n for n, count in enumerate(counts[1:], start=2))
    used, placed = min(1.0, slots / problem.aspects), problem.points.kinds[0] >= PLANE
    term = np.where(problem.small, 0.3, 1.3).sum() + 11 * placed
    pair = np.where(problem.small, 0.7, 2.7).sum()

    def reading(count: int) -> Any:
        longest = _block_lengths(problem, count, plan.stretch)
        rows = np.maximum(longest - lengths[:, None] + 1.0, 0)
        pairs = np.where(longest <= problem.longest, rows**2 / 2, 1000 * rows * slots / problem.aspects)
        fetch = 7 if longest.sum() < 20_000 else 14  # from the cache, or from memory
        singles = fetch * counts[0] * len(problem.points.values) / problem.aspects
        by_row = singles + used * (3 * problem.aspects + term * lengths) + 1.2 * slots
        splits = slots * positives * (0.7 if positives > MOST_POSITIVES else 0.2)
        by_block = 20 * counts[0] + 100 * several + splits
        return by_row * rows.sum(axis=1) + used * pair * pairs.sum(axis=1) + by_block * len(longest)

    # The shortest windows have no floor to beat, and a large class prunes little.
    read = np.minimum(np.where(lengths == lengths[0], 0.6, 0.17) + 3 * positives / (positives + negatives), 1)
    overhead = 300 * sum(counts) + slots * problem.aspects
    return 1e-9 * (reading(positives) + read * reading(negatives) + overhead)


def _class_size(problem: Problem) -> int:
    """That of a typical track's class."""
    return round(problem.sizes[problem.classes].mean())


def _block_lengths(problem: Problem, count: int, stretch: int | None) -> NDArray[np.int64]:
    """The longest track in each block of lanes, if so many are drawn."""
    places = np.arange(count, 0, -LANES) * len(problem.lengths) // (count + 1)
    return problem.lengths[problem.by_length[places]].clip(max=stretch)


def _spelled(seconds: float) -> str:
    units = ((3.15e7, "years"), (86400, "days"), (3600, "hours"), (60, "minutes"), (0, "seconds"))
    size, name = next((size or 1, name) for size, name in units if seconds >= 2 * size)
    return f"{seconds / size:,.0f} {name}" if 2 <= seconds / size < 1e9 else f"{seconds / size:.2g} {name}"
