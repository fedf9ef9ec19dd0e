"""Finding the views worth a tally.

It starts from views that suit most data. Each round then extends the useful ones by one trait, and keeps
the extensions that best explain what validation still gets wrong.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wayprint.auto.pooling import Pool, Scores, standardised
from wayprint.auto.tallies import Census
from wayprint.auto.trial import Trial
from wayprint.features.traits import MOST_LAG, Trait, View, Visits
from wayprint.runtime.blocks import run_blocks

_ROUNDS, _NEW_A_ROUND, _MOST_PARTS = 5, 8, 5
_MOST_FIRST_VIEWS = 80
_MOST_TRIED_A_ROUND = 100
# The least promise, in nats. The best of a few hundred useless views promises about this much.
_LEAST_PROMISE = 5.0


def find_views(visits: Visits, trial: Trial, budget: float, n_jobs: int | None) -> dict[View, Scores]:
    """The views that earn a weight, heaviest first, and their raw validation scores."""

    def validated(views: list[View]) -> Iterator[tuple[View, Scores]]:
        shared = {"visits": visits, "trial": trial}
        return zip(views, run_blocks(_validate, views, task="Counting", n_jobs=n_jobs, **shared), strict=True)

    kept = dict(validated(first_views(visits.traits)))
    pool, tried = Pool.fit(list(kept.values()), trial), set(kept)
    cost = len(visits.points) + len(trial.tested) * trial.n_classes / 4
    count = min(int(budget / cost / _ROUNDS), _MOST_TRIED_A_ROUND)
    for _ in range(_ROUNDS if trial.validated else 0):
        weights = {view: weight for view, weight in zip(kept, pool.weights, strict=True) if weight > 0}
        if pool.loss < 2 * _LEAST_PROMISE:
            break
        candidates = [view for view in _extensions(weights, visits.traits) if view not in tried][:count]
        tried.update(candidates)
        best: list[tuple[float, View, Scores]] = []
        for view, scores in validated(candidates):
            if (promise := pool.promise(standardised(scores)[0])) > _LEAST_PROMISE:
                best = sorted([*best, (promise, view, scores)], key=lambda entry: -entry[0])[:_NEW_A_ROUND]
        if not best:
            break
        kept = {view: kept[view] for view in weights} | {view: scores for _, view, scores in best}
        pool = Pool.fit(list(kept.values()), trial, start=np.array([weights.get(view, 0.0) for view in kept]))
    views = list(kept)
    return {views[k]: kept[views[k]] for k in np.argsort(-pool.weights, kind="stable") if pool.useful[k]}


def _validate(view: View, visits: Visits, trial: Trial) -> Scores:
    return Census(visits, view, trial).held_out_scores(trial.splits)[trial.tested]


def first_views(traits: list[Trait]) -> list[View]:
    """Every aspect and place alone; places with pace and with heading; pace with how it changes."""
    numbers: dict[str, list[int]] = {}
    for number, trait in enumerate(traits):
        numbers.setdefault("pace" if trait.source in ("speed", "step") else trait.source, []).append(number)
    views = [[k] for source in ("place", "pause", "gap") for k in numbers.get(source, [])]
    if "pace" in numbers:
        (coarse, fine), heading = numbers["pace"], numbers["heading"]
        views += [[place, other] for place in numbers.get("place", []) for other in (coarse, heading[0])]
        views += [[fine, *numbers["turn"], *numbers.get("surge", [])], [heading[1], *numbers["progress"]]]
    views += [[k] for k in numbers.get("aspect", [])]
    return [tuple((k, 0) for k in sorted(view)) for view in views[:_MOST_FIRST_VIEWS]]


def _extensions(weights: dict[View, float], traits: list[Trait]) -> list[View]:
    """The views one step from these, first those that join a heavy view and a trait that is in heavy use."""
    use = np.zeros(len(traits))
    for view, weight in weights.items():
        use[list({k for k, _ in view})] += weight
    merit = np.sqrt(use / (use.max() or 1.0)) + 0.3
    priority: Counter[View] = Counter()
    for view, weight in weights.items():
        for number, trait in enumerate(traits):
            # A trait takes the place of a finer or coarser one of the same thing.
            others = [(k, lag) for k, lag in view if lag or traits[k].subject != trait.subject]
            priority[tuple(sorted([*others, (number, 0)]))] += np.sqrt(weight) * merit[number]
        if (lag := max(lag for _, lag in view) + 1) <= MOST_LAG:
            earlier = [(k, lag) for k, back in view if back == lag - 1]
            for added in {tuple(earlier), *((part,) for part in earlier)}:
                priority[tuple(sorted([*view, *added]))] += np.sqrt(weight) * merit[added[0][0]]
    return [
        view
        for view in sorted(priority, key=lambda view: (-priority[view], view))
        if len(view) <= _MOST_PARTS
    ]


def family_of(view: View, traits: list[Trait]) -> str:
    sources = {traits[k].source for k, _ in view}
    return "places" if "place" in sources else "aspects" if sources & {"aspect", "pause"} else "motion"
