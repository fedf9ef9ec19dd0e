"""An evaluation's predictions, each explained by the model that had not seen its track."""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from wayprint.evaluation.results import Result
from wayprint.explanation import explain
from wayprint.report.exhibit import MOST_CASES, Case, Exhibit, choose, spread
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import InputError, collecting

MOST_EXPLAINED = 3_000
# Larger data is explained in growing rounds until the time is up, and without a search for similar tracks.
MOST_POINTS_AT_ONCE = 250_000
SECONDS = 6.0
_FIRST_ROUND = 10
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
    return Exhibit(protocol.tracks, classes, cases + trained, notes + missing).compact()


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
    small = tracks.n_points <= MOST_POINTS_AT_ONCE
    done: dict[Case, Case] = {}
    try:
        for batch in _batches(wanted, splits, hurried=not small):
            report_progress(_TASK, len(done), len(wanted))
            train = result.protocol.splits[splits[batch[0]]][0]
            held_out = tracks[np.array([case.track for case in batch])]
            with collecting():  # notices would advise on a model that the user never gets
                found = explain(result.models[splits[batch[0]]], held_out, tracks[train] if small else None)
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


def _batches(cases: list[Case], splits: dict[Case, int], hurried: bool) -> Iterator[list[Case]]:
    """Cases that share a split. No count of work foretells the cost of any model, so a hurry goes by the clock."""
    began, start, size = time.perf_counter(), 0, _FIRST_ROUND if hurried else len(cases)
    while start < len(cases):
        by_split = defaultdict(list)
        for case in cases[start : start + size]:
            by_split[splits[case]].append(case)
        for batch in by_split.values():
            yield batch
            if hurried and time.perf_counter() - began > SECONDS:
                return
        start, size = start + size, 2 * size
