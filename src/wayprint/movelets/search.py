"""Discovery: scoring windows block by block, and selecting movelets among them."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wayprint
from wayprint.movelets.arena import Problem
from wayprint.movelets.checkpoint import Checkpoint, digest
from wayprint.movelets.plan import Plan
from wayprint.movelets.scan import finding_type, scan
from wayprint.movelets.work import work_by_start
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, run_blocks, spans

# Long enough for a cluster's overhead to vanish, and short enough for Ctrl-C.
_BLOCK_SECONDS = 4 * BLOCK_NANOSECONDS / 1e9


def discover(problem: Problem, plan: Plan, checkpoint: Any, n_jobs: int | None) -> NDArray[Any]:
    """The movelets, by source track and then in the order of their selection."""
    starts = plan.first_points(problem)
    blocks = spans(work_by_start(problem, plan, starts), _BLOCK_SECONDS)
    results, store = {}, None
    if checkpoint is not None:
        data = {"tracks": digest(*problem.points, problem.offsets), "labels": digest(problem.classes)}
        settings = asdict(plan) | {"lengths": list(plan.lengths), "blocks": digest(np.array(blocks))}
        store = Checkpoint(checkpoint, {"version": wayprint.__version__} | data | settings)
        results = store.finished(len(blocks))
    left = [number for number in range(len(blocks)) if number not in results]
    shared = {"problem": problem, "plan": plan, "starts": starts}
    searched = run_blocks(
        _search, [blocks[n] for n in left], task="Finding movelets", n_jobs=n_jobs, **shared
    )
    for found, number in zip(searched, left, strict=True):
        results[number] = found
        if store is not None:
            store.save(number, found)
    return select(np.concatenate(list(results.values())), problem.offsets)


def _search(span: tuple[int, int], problem: Problem, plan: Plan, starts: NDArray[np.int64]) -> NDArray[Any]:
    """Score the windows that begin at some of the starts, which are in order of class."""
    starts, found = starts[slice(*span)], [np.empty(0, finding_type(problem.aspects))]
    classes = problem.classes[np.searchsorted(problem.offsets, starts, side="right") - 1]
    random = np.random.default_rng([plan.seed or 0, span[0]])
    for code in np.unique(classes):
        targets, sets = plan.targets(problem, code, random), plan.aspect_sets(problem.aspects, random)
        found.append(scan(problem, *targets, starts[classes == code], plan.lengths, sets))
    return np.concatenate(found)


def select(found: NDArray[Any], offsets: NDArray[np.int64]) -> NDArray[Any]:
    """Going from the best window of a track to its worst, keep those that overlap none already kept."""
    sources = np.searchsorted(offsets, found["point"], side="right")
    sizes = (~np.isnan(found["thresholds"])).sum(axis=1)
    found = found[np.lexsort((found["point"], sizes, found["length"], -found["quality"], sources))]
    taken, kept = bytearray(int(offsets[-1])), []
    for number, (point, length) in enumerate(found[["point", "length"]].tolist()):
        if taken.find(1, point, point + length) < 0:
            taken[point : point + length] = b"\1" * length
            kept.append(number)
    return found[kept]
