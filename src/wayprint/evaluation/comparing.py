"""Fitting each method on each split."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from wayprint.evaluation.checks import check
from wayprint.evaluation.protocol import Protocol, make_protocol
from wayprint.evaluation.results import Evaluation, Predictions, Result
from wayprint.runtime.blocks import on_cluster, run_blocks
from wayprint.runtime.errors import InputError, Notice, check_count, collecting
from wayprint.trajectories import Trajectories, as_trajectories
from wayprint.trajectories.arrays import as_text
from wayprint.validation import Split

# Above this, splits take turns and each uses every core, which bounds memory and shows finer progress.
_MOST_POINTS_FOR_PARALLEL_SPLITS = 60_000
_MOST_MODELS_KEPT = 10


def evaluate(
    tracks: Any,
    methods: Any = None,
    *,
    labels: Any = None,
    folds: int | None = None,
    splits: int | None = None,
    test_size: float | None = None,
    fold_column: str | None = None,
    test: Any = None,
    keep_together: str = "groups",
    seed: int = 0,
    n_jobs: int | None = None,
    keep_models: bool = True,
) -> Evaluation:
    """Score methods on tracks that they have not seen, and check whether the scores can be trusted.

    Parameters
    ----------
    tracks : Trajectories
        Tracks without a label are skipped and counted.
    methods : classifier, list of them, or dict by name
        All are scored on the same splits. The default is ``AutoClassifier()``.
    labels : array, optional
        In place of ``tracks.labels``.
    folds : int
        Stratified folds. Five of them are the default way of splitting.
    splits, test_size : int, float
        Independent random splits, and the share that each one tests (0.3 by default).
    fold_column : str
        The column that gives each track's fold; read it with ``read(..., fold_column=)``.
    test : Trajectories
        Train on all of ``tracks``, and test on these.
    keep_together : {"groups", "duplicates", "none"}
        What stays on one side of a split: groups and identical tracks, identical tracks, or nothing.
    seed : int
        Seeds the splits, and every method that has no ``random_state`` of its own.
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.
    keep_models : bool
        Keep the fitted models of up to ten splits, which a report needs for its evidence.

    Examples
    --------
    >>> evaluation = wp.evaluate(wp.datasets.make_city(80), wp.LandmarkClassifier(motion=True))
    >>> evaluation.results[0].accuracy > evaluation.baseline.accuracy
    True
    """
    tracks = as_trajectories(tracks)
    if labels is not None:
        tracks = tracks.replace(labels=as_text(labels))
    named = _named(methods)
    with collecting() as notices:
        protocol = make_protocol(
            tracks,
            folds=folds,
            splits=splits,
            test_size=test_size,
            fold_column=fold_column,
            test=test,
            keep_together=keep_together,
            seed=check_count("seed", seed, least=0),
        )
    results = []
    for number, (name, method) in enumerate(named.items(), start=1):
        start = time.perf_counter()
        method = _checkpointing_in(f"method-{number}", _configured(method, seed, n_jobs))
        outcomes = _run(name, method, protocol, n_jobs, keep_models)
        predictions = Predictions.joined([outcome.predictions for outcome in outcomes])
        models = {split: outcome.model for split, outcome in enumerate(outcomes) if outcome.model is not None}
        results.append(Result(name, protocol, predictions, time.perf_counter() - start, models))
        notices += {notice.code: notice for outcome in outcomes for notice in outcome.notices}.values()
    baseline = Result("majority", protocol, _majority(protocol))
    warnings = [*check(protocol, results, baseline), *protocol.warnings, *notices]
    return Evaluation(protocol, results, baseline, warnings)


@dataclass(frozen=True)
class _Outcome:
    predictions: Predictions
    model: Any = None
    notices: list[Notice] = field(default_factory=list)


def _named(methods: Any) -> dict[str, Any]:
    if methods is None:
        from wayprint.auto import AutoClassifier

        methods = AutoClassifier()
    if isinstance(methods, Mapping):
        named = dict(methods)
    else:
        named = {}
        for method in methods if isinstance(methods, list | tuple) else [methods]:
            name = " ".join(repr(method).split())
            named[f"{name} #{len(named) + 1}" if name in named else name] = method
    if not named or not all(hasattr(m, "get_params") and not isinstance(m, type) for m in named.values()):
        raise InputError(f"methods must be classifiers, such as wayprint.AutoClassifier(); got {methods!r}.")
    return named


def _configured(method: Any, seed: int, n_jobs: int | None) -> Any:
    """A copy of the method in which unset seeds and thread counts are the evaluation's."""
    defaults = {"random_state": seed, "n_jobs": n_jobs}
    unset = [name for name, value in method.get_params().items() if value is None]
    settings = {name: defaults[last] for name in unset if (last := name.rpartition("__")[2]) in defaults}
    return clone(method).set_params(**settings)


def _checkpointing_in(subfolder: str, method: Any) -> Any:
    """A copy whose checkpoint, if it has one, lies one folder deeper: a folder holds a single search."""
    folders = {name: value for name, value in method.get_params().items() if name.endswith("checkpoint")}
    return clone(method).set_params(**{name: Path(path, subfolder) for name, path in folders.items() if path})


def _run(name: str, method: Any, protocol: Protocol, n_jobs: int | None, keep_models: bool) -> list[_Outcome]:
    tracks, codes, splits = protocol.tracks, protocol.codes, protocol.splits
    kept = range(_MOST_MODELS_KEPT if keep_models else 0)
    if hasattr(method, "proba_over_splits") and (shared := method.proba_over_splits(tracks, codes, splits)):
        # Such a method learns nothing, so fitting it again for the report costs little.
        return [
            _Outcome(
                Predictions.of(number, test, codes, probabilities),
                _fitted(method, tracks[train]) if number in kept else None,
            )
            for number, ((train, test), probabilities) in enumerate(zip(splits, shared, strict=True))
        ]
    if tracks.n_points > _MOST_POINTS_FOR_PARALLEL_SPLITS and not on_cluster():
        n_jobs = 1
    shared = {"method": method, "protocol": protocol, "kept": kept}
    return list(run_blocks(_run_split, range(len(splits)), task=f"Scoring {name}", n_jobs=n_jobs, **shared))


def _fitted(method: Any, tracks: Trajectories) -> Any:
    """The fitted method, or ``None`` if a rare class has left a single one to train on."""
    return clone(method).fit(tracks, tracks.labels) if len(set(tracks.labels)) > 1 else None


def _run_split(number: int, method: Any, protocol: Protocol, kept: Sequence[int]) -> _Outcome:
    train, test = protocol.splits[number]
    with collecting() as notices:
        model = _fitted(_checkpointing_in(f"split-{number + 1}", method), protocol.tracks[train])
    probabilities = np.zeros((len(test), len(protocol.classes)))
    # Notices about the test tracks would advise on a model that the user never gets.
    with collecting():
        if model is None:
            probabilities[:, protocol.codes[train[0]]] = 1
        elif hasattr(model, "predict_proba"):
            columns = np.searchsorted(protocol.classes, model.classes_)
            probabilities[:, columns] = model.predict_proba(protocol.tracks[test])
        else:
            predicted = np.searchsorted(protocol.classes, model.predict(protocol.tracks[test]))
            probabilities[np.arange(len(test)), predicted] = 1
    predictions = Predictions.of(number, test, protocol.codes, probabilities)
    return _Outcome(predictions, model if number in kept else None, notices)


def _majority(protocol: Protocol) -> Predictions:
    def shares(train: NDArray[np.int64], test: NDArray[np.int64]) -> NDArray[np.float64]:
        counts = np.bincount(protocol.codes[train], minlength=len(protocol.classes))
        return np.broadcast_to(counts / len(train), (len(test), len(counts)))

    splits: list[Split] = protocol.splits
    return Predictions.joined(
        [
            Predictions.of(n, test, protocol.codes, shares(train, test))
            for n, (train, test) in enumerate(splits)
        ]
    )
