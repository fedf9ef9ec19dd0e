"""An evaluation's predictions, each explained by the model that had not seen its track."""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from wayprint.evaluation.results import Result
from wayprint.explanation import explain
from wayprint.report.exhibit import MOST_CASES, Case, Exhibit, as_shown, choose, spread
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import InputError, collecting

MOST_EXPLAINED = 5_000
# What a model's evidence costs is not known beforehand, so after a first round the clock decides.
SECONDS = 8.0
# Up to this size the first round is large, and similar tracks are looked for.
MODEST_POINTS = 250_000
_FIRST_ROUNDS = {True: 1_000, False: 10}
_TASK = "Explaining predictions"


def of_result(result: Result) -> Exhibit:
    """The tested tracks with their evidence, then those that were only trained on."""
    protocol = result.protocol
    splits = _distinct_predictions(result)
    cases, notes = choose(list(splits))
    cases, missing = _with_evidence(result, cases, splits)
    untested = np.setdiff1d(np.arange(len(protocol.tracks)), result.predictions.track).tolist()
    trained = spread([Case(track, int(protocol.codes[track])) for track in untested], MOST_CASES - len(cases))
    if len(trained) < len(untested):
        notes.append(
            f"Of {len(untested):,} tracks that were only trained on, the page holds {len(trained):,}."
        )
    classes = [str(label) for label in protocol.classes]
    return Exhibit(as_shown(protocol.tracks), classes, cases + trained, notes + missing).compact()


def _distinct_predictions(result: Result) -> dict[Case, int]:
    """Repeated splits test a track often. Each class that it got is one case, told by one of those splits."""
    made = result.predictions
    keys = made.track * len(result.protocol.classes) + made.predicted
    order = np.lexsort((-made.confidence, ~np.isin(made.split, list(result.models)), keys))
    _, firsts, times = np.unique(keys[order], return_index=True, return_counts=True)
    rows, tests = order[firsts], np.bincount(made.track)[made.track]
    columns = (made.track, made.truth, made.predicted, made.confidence, tests, made.split)
    return {
        Case(track, label, predicted, confidence, times=count, tests=tested): split
        for track, label, predicted, confidence, tested, split, count in zip(
            *(column[rows].tolist() for column in columns), times.tolist(), strict=True
        )
    }


def _with_evidence(
    result: Result, cases: list[Case], splits: dict[Case, int]
) -> tuple[list[Case], list[str]]:
    if not result.models:
        return cases, ["There is no evidence for the predictions, since the evaluation kept no models."]
    tracks = result.protocol.tracks
    codes = {str(label): code for code, label in enumerate(result.protocol.classes)}
    ready = [case for case in cases if splits[case] in result.models]
    wanted = [case for case in ready if case.wrong][:MOST_EXPLAINED]
    wanted += spread([case for case in ready if not case.wrong], MOST_EXPLAINED - len(wanted))
    modest = tracks.n_points <= MODEST_POINTS
    done: dict[Case, Case] = {}
    try:
        for batch in _batches(wanted, splits, _FIRST_ROUNDS[modest]):
            report_progress(_TASK, len(done), len(wanted))
            train = result.protocol.splits[splits[batch[0]]][0]
            held_out = tracks[np.array([case.track for case in batch])]
            with collecting():  # notices would advise on a model that the user never gets
                found = explain(result.models[splits[batch[0]]], held_out, tracks[train] if modest else None)
            for case, why in zip(batch, found, strict=True):
                if codes[why.predicted] == case.predicted:
                    similar = [int(train[other.index]) for other in why.similar]
                    done[case] = case.explained(why, codes, similar)
    except InputError as error:
        return cases, [f"There is no evidence for the predictions. {error}"]
    finally:
        report_progress(_TASK, len(wanted), len(wanted))
    note = (
        f"Evidence is given for {len(done):,} of {len(cases):,} predictions, the surest mistakes first. "
        "wayprint explain gives it for any track."
    )
    return [done.get(case, case) for case in cases], [note] if len(done) < len(cases) else []


def _batches(cases: list[Case], splits: dict[Case, int], size: int) -> Iterator[list[Case]]:
    """Cases that share a split, in rounds: first ``size`` of them, then as many as there is time for."""
    deadline, start = time.perf_counter() + SECONDS, 0
    while size > 0 and start < len(cases):
        began, by_split = time.perf_counter(), defaultdict(list)
        for case in cases[start : start + size]:
            by_split[splits[case]].append(case)
        yield from by_split.values()
        now = time.perf_counter()
        rounds_left = (deadline - now) / max(now - began, 1e-3)
        # A short round would cost nearly as much as the last, since each one measures the training tracks.
        start, size = start + size, int(size * min(rounds_left, 10)) if rounds_left > 0.5 else 0
