"""Warnings that a score may be too good, or no good."""

from collections.abc import Iterator

import numpy as np

from wayprint.evaluation.copies import duplicates, near_duplicates
from wayprint.evaluation.protocol import Protocol
from wayprint.evaluation.results import Result
from wayprint.evaluation.shortcuts import shortcuts
from wayprint.runtime.errors import Notice, counted, listed

RARE = 5


def check(protocol: Protocol, results: list[Result], baseline: Result) -> Iterator[Notice]:
    """Run every check."""
    yield from shortcuts(protocol, max(results, key=lambda result: result.accuracy), baseline)
    yield from duplicates(protocol)
    yield from near_duplicates(protocol)
    yield from _rare_classes(protocol)
    for result in results:
        lead, within_noise = result.lead_over(baseline)
        if lead <= 0 or within_noise:
            yield Notice(
                "no_better_than_majority",
                f"{result.method} ({result.accuracy:.1%}) is not clearly better than always naming the "
                f"commonest class ({baseline.accuracy:.1%}). Check the labels, add tracks, or name more "
                "columns with --aspect.",
            )


def _rare_classes(protocol: Protocol) -> Iterator[Notice]:
    rare = protocol.classes[np.bincount(protocol.codes) < RARE]
    if len(rare):
        yield Notice(
            "rare_class",
            f"Fewer than {RARE} tracks in {counted(len(rare), 'class', 'classes')}: {listed(rare)}. So few "
            "can hardly be learned or scored. Add tracks, or merge them into another class.",
        )
