"""Finding the views worth a tally.

It starts from views that suit most data. Each round then extends the useful ones by one trait, and keeps
the extensions that best explain what validation still gets wrong.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from wayprint.auto.census import Census, Question
from wayprint.auto.pooling import Pool, Scores, standardised
from wayprint.auto.trial import Trial
from wayprint.features.traits import MOST_LAG, Trait, View, Visits
from wayprint.runtime.blocks import run_blocks

_ROUNDS, _NEW_A_ROUND, _MOST_PARTS = 5, 8, 5
_MOST_FIRST_VIEWS = 80
_MOST_TRIED_A_ROUND = 100
_COST_OF_ANY_VIEW = 200_000
# The least promise, in nats. The best of a few hundred useless views promises about this much.
_LEAST_PROMISE = 5.0
_FAMILY_OF_TRAIT = {"place": "places", "aspect": "aspects", "pause": "aspects"}


def find_views(visits: Visits, trial: Trial, budget: float, n_jobs: int | None) -> dict[Question, Scores]:
    """The questions that earn a weight, heaviest first, and their validation scores."""

    def validated(asked: list[Question]) -> Iterator[tuple[Question, Scores]]:
        scores = run_blocks(_validate, asked, task="Counting", n_jobs=n_jobs, visits=visits, trial=trial)
        return zip(asked, scores, strict=True)

    def weighed(found: dict[Question, Scores], start: Any = None) -> tuple[Pool, dict[Question, float]]:
        pool, questions = Pool.fit(list(found.values()), trial, start), list(found)
        order = np.argsort(-pool.weights, kind="stable")
        return pool, {questions[k]: pool.weights[k] for k in order[pool.useful[order]]}

    if not trial.validated:
        return {}
    kept = dict(validated(first_questions(visits.traits)))
    (pool, weights), tried = weighed(kept), set(kept)
    cost = _COST_OF_ANY_VIEW + len(visits.points) + len(trial.tested) * trial.n_classes / 4
    count = min(int(budget / cost / _ROUNDS), _MOST_TRIED_A_ROUND)
    for _ in range(_ROUNDS):
        if pool.loss < 2 * _LEAST_PROMISE:
            break
        candidates = [question for question in _extensions(weights, visits.traits) if question not in tried]
        tried.update(candidates[:count])
        best: list[tuple[float, Question, Scores]] = []
        for question, scores in validated(candidates[:count]):
            if (promise := pool.promise(standardised(scores)[0])) > _LEAST_PROMISE:
                best = sorted([*best, (promise, question, scores)], key=lambda e: -e[0])[:_NEW_A_ROUND]
        if not best:
            break
        kept = {question: kept[question] for question in weights} | {q: scores for _, q, scores in best}
        pool, weights = weighed(kept, np.array([weights.get(question, 0.0) for question in kept]))
    return {question: kept[question] for question in weights}


def _validate(question: Question, visits: Visits, trial: Trial) -> Scores:
    return Census(visits, question, trial).held_out_scores(trial.tested)


def first_questions(traits: list[Trait]) -> list[Question]:
    """Every aspect and place alone; places with pace and with heading; pace with how it changes.

    Then what is common in a class: places, categories, and steps from one category to the next.
    """
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, trait in enumerate(traits):
        numbers["pace" if trait.source in ("speed", "step") else trait.source].append(number)
    together = [[k] for source in ("place", "pause", "gap") for k in numbers[source]]
    if numbers["pace"]:
        (coarse, fine), heading = numbers["pace"], numbers["heading"]
        together += [[place, other] for place in numbers["place"] for other in (coarse, heading[0])]
        together += [[fine, *numbers["turn"], *numbers["surge"]], [heading[1], *numbers["progress"]]]
    together += [[k] for k in numbers["aspect"]]
    nominal = [k for k in numbers["aspect"] if traits[k].categories]
    common = [((k, 0),) for k in numbers["place"] + nominal] + [((k, 0), (k, 1)) for k in nominal]
    questions = [Question(tuple((k, 0) for k in sorted(view))) for view in together]
    return (questions + [Question(view, common=True) for view in common])[:_MOST_FIRST_VIEWS]


def _extensions(weights: dict[Question, float], traits: list[Trait]) -> list[Question]:
    """The views one step from these, first those that join a heavy view and a trait that is in heavy use."""
    use = np.zeros(len(traits))
    for (view, _), weight in weights.items():
        use[list({k for k, _ in view})] += weight
    merit = np.sqrt(use / (use.max() or 1.0)) + 0.3
    priority: dict[Question, float] = defaultdict(float)
    for (view, common), weight in weights.items():
        # A trait takes the place of a finer or coarser one of the same thing.
        steps: list[tuple[Any, View]] = [
            ([(k, lag) for k, lag in view if lag or traits[k].subject != trait.subject], ((number, 0),))
            for number, trait in enumerate(traits)
        ]
        if (lag := max(lag for _, lag in view) + 1) <= MOST_LAG:
            earlier = tuple((k, lag) for k, back in view if back == lag - 1)
            steps += [
                (list(view), added) for added in dict.fromkeys([earlier, *((part,) for part in earlier)])
            ]
        for parts, added in steps:
            if len(parts) + len(added) <= _MOST_PARTS:
                priority[Question(tuple(sorted([*parts, *added])), common)] += (
                    weight**0.5 * merit[added[0][0]]
                )
    return sorted(priority, key=lambda question: (-priority[question], question))


def families_of(view: View, traits: list[Trait]) -> list[str]:
    """The families that a view draws on, first the one under which its tally is filed."""
    found = {_FAMILY_OF_TRAIT.get(traits[k].source, "motion") for k, _ in view}
    return [family for family in ("places", "aspects", "motion") if family in found]
