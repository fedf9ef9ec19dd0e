"""From a model and tracks to explanations."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline

import wayprint
from wayprint.explanation.attribution import Indices
from wayprint.explanation.reasoning import Reasoner
from wayprint.explanation.results import Description, Explanation, Explanations, Marks, Similar
from wayprint.explanation.similar import Likeness
from wayprint.learners import probabilities
from wayprint.learners.base import Floats
from wayprint.runtime.blas import serial_blas
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.errors import InputError, check_count, collecting
from wayprint.trajectories import Trajectories, as_trajectories

_NANOSECONDS_A_COMPARISON = 50


def explain(
    model: Any,
    trajectories: Any = None,
    training: Any = None,
    *,
    evidence: int = 5,
    similar: int = 3,
    n_jobs: int | None = None,
) -> Any:
    """Say why a model gives each track its class, or without tracks, what marks each class.

    Parameters
    ----------
    model : classifier
        Any fitted classifier of wayprint, or a pipeline that starts with its features.
    trajectories : Trajectories or list of (n, 2) arrays, optional
    training : Trajectories, optional
        The tracks among which to find the most similar. Nearest neighbours use those that they hold.
        Without ``trajectories``, they let the automatic classifier name more of its places and routines.
    evidence : int
        The most pieces of evidence for the predicted class. Those against it are half as many.
    similar : int
        How many similar training tracks to list.
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Returns
    -------
    Explanations or Description

    Examples
    --------
    >>> lanes = [[(0, y), (9, y)] for y in (1, 2, 3, 4, 7, 8, 9, 10)]
    >>> model = wp.LandmarkClassifier("logistic", [(5, 0)]).fit(lanes, ["bus"] * 4 + ["car"] * 4)
    >>> why = explain(model, [[(0, 3), (9, 2)]])[0]
    >>> why.predicted, why.evidence[0].text
    ('bus', 'passes within 5.5 units of x = 5, y = 0, as 100% of bus and 0% of car do')
    """
    check_count("evidence", evidence)
    check_count("similar", similar, least=0)
    model = _unwrapped(model)
    training = None if training is None else as_trajectories(training)
    if training is not None:
        _check_training(model, training)
    if trajectories is None:
        return _describe(model, training, evidence)

    tracks, classes = as_trajectories(trajectories), [str(label) for label in model.classes_]
    items: list[Any] = [None] * len(tracks)
    groups = list(_reasoners(model, tracks))  # refuses a model before any work is spent on it
    chances = probabilities(model, tracks) if len(tracks) else np.empty((0, len(classes)))
    for reasoner, rows in groups:
        part = _completed(model, tracks if len(rows) == len(tracks) else tracks[rows])
        costs, likeness = reasoner.costs(part), None
        if reasoner.training is not None:
            training = reasoner.training
        elif training is not None and similar:
            likeness = Likeness(reasoner, _completed(model, training), n_jobs)
            costs = costs + _NANOSECONDS_A_COMPARISON * len(training)
        shared: dict[str, Any] = {"reasoner": reasoner, "likeness": likeness, "tracks": part}
        shared |= {"chances": chances[rows], "classes": classes, "evidence": evidence, "similar": similar}
        blocks = run_blocks(
            _explain_span, spans(costs) if len(rows) else [], task="Explaining", n_jobs=n_jobs, **shared
        )
        for row, one in zip(rows, [one for block in blocks for one in block], strict=True):
            items[row] = one
    return Explanations(tuple(items), tracks, classes, training)


def _unwrapped(model: Any) -> Any:
    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline) and len(model) == 1:
        return _unwrapped(model[0])
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise InputError(
            f"explain takes a fitted classifier, then tracks; got {type(model).__name__} first. Open a model "
            "file with wayprint.load."
        )
    if not hasattr(model, "classes_"):
        raise NotFittedError(f"This {type(model).__name__} is not a fitted classifier. Call fit first.")
    return model


def _check_training(model: Any, training: Trajectories) -> None:
    if len(training) == 0:
        raise InputError("training holds no tracks. Give those that the model learned from, or leave it out.")
    with collecting():
        model.predict(training[0])  # refuses tracks that the model cannot read


def _reasoners(model: Any, tracks: Trajectories | None) -> Iterator[tuple[Reasoner, Indices]]:
    """Who explains which tracks. The automatic classifier judges those without times by another committee."""
    rows = np.arange(len(tracks or ()))
    if isinstance(model, wayprint.AutoClassifier):
        from wayprint.explanation.committees import CommitteeReasoner

        timed = tracks.timed if tracks else np.ones(0, bool)
        for kind in np.unique(timed).tolist() or [True]:
            yield CommitteeReasoner(model, kind), rows[timed == kind]
    elif isinstance(model, wayprint.NeighborsClassifier):
        from wayprint.explanation.neighbors import NeighborReasoner

        yield NeighborReasoner(model), rows
    else:
        from wayprint.explanation.pipelines import taken_apart
        from wayprint.explanation.tables import TableReasoner

        yield TableReasoner(taken_apart(model), model.classes_), rows


def _completed(model: Any, tracks: Trajectories) -> Trajectories:
    with collecting():  # predicting has given the notices
        return model.completed(tracks) if hasattr(model, "completed") and len(tracks) else tracks


def _describe(model: Any, training: Trajectories | None, most: int) -> Description:
    reasoner, classes = next(_reasoners(model, None))[0], [str(label) for label in model.classes_]
    with serial_blas():
        case = reasoner.describe(training and _completed(model, training))
        found = zip(classes, case.rivals.tolist(), case.evidence(most, 0), strict=True)
    marks = (
        Marks(label, classes[rival] if rival >= 0 else None, evidence) for label, rival, evidence in found
    )
    return Description(tuple(marks), reasoner.geographic)


def _explain_span(
    span: tuple[int, int],
    reasoner: Reasoner,
    likeness: Likeness | None,
    tracks: Trajectories,
    chances: Floats,
    classes: list[str],
    evidence: int,
    similar: int,
) -> list[Explanation]:
    tracks, chances = tracks[slice(*span)], chances[slice(*span)]
    with collecting(), serial_blas():
        case = reasoner.weigh(tracks, chances, similar)
        reasons = case.evidence(evidence, (evidence + 1) // 2)
        nearest = likeness.nearest(tracks, similar) if likeness else case.nearest
    training: Any = likeness.training if likeness else reasoner.training

    def alike(row: int) -> tuple[Similar, ...]:
        found = zip(*(part[row].tolist() for part in nearest or ()), strict=True)
        return tuple(Similar(training.ids[k], training.labels[k], gap, k) for gap, k in found if gap < np.inf)

    best, pieces = chances.argmax(axis=1), tracks.columns.get("piece")
    return [
        Explanation(
            id=tracks.ids[row],
            label=tracks.labels[row],
            predicted=classes[code],
            confidence=float(chances[row, code]),
            runner_up=classes[rival],
            runner_up_confidence=float(chances[row, rival]),
            evidence=reasons[row],
            similar=alike(row),
            piece=None if pieces is None else int(pieces[row]),
        )
        for row, (code, rival) in enumerate(zip(best, case.rivals, strict=True))
    ]
