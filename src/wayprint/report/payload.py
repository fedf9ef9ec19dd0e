"""What a page's script reads."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from wayprint.features.words import spell
from wayprint.report.exhibit import Case, Exhibit
from wayprint.report.mapping import Map
from wayprint.report.timeline import Timeline
from wayprint.runtime.errors import counted
from wayprint.trajectories import Trajectories


def packed(data: dict[str, Any]) -> str:
    """JSON, compressed and in base 64, so that nothing in it can end its element."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode(), level=5)).decode()


def plain_cases(exhibit: Exhibit, picture: Map | Timeline) -> list[dict[str, Any]]:
    """The cases as plain values. Similar tracks are given as the position of a case about them."""
    facts = _facts(exhibit.tracks)
    first_case = {case.track: number for number, case in reversed(list(enumerate(exhibit.cases)))}

    def plain(case: Case) -> dict[str, Any]:
        reasons = [
            {"text": one.text, "weight": round(float(one.weight), 3), **picture.locate(one, case.track)}
            for one in case.reasons or ()
        ]
        return {
            "track": case.track,
            "id": str(exhibit.tracks.ids[case.track]),
            "facts": facts[case.track],
            "note": _note(case),
            "label": case.label,
            "predicted": case.predicted,
            "confidence": _share(case.confidence),
            "rival": case.rival,
            "rivalConfidence": _share(case.rival_confidence),
            "reasons": reasons,
            "similar": [first_case[track] for track in case.similar],
        }

    return [plain(case) for case in exhibit.cases]


def _share(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.6g}")


def _facts(tracks: Trajectories) -> list[str]:
    times = np.full(tracks.n_points, np.nan) if tracks.times is None else tracks.times
    durations = times[tracks.offsets[1:] - 1] - times[tracks.offsets[:-1]]
    return [
        counted(length, "point")
        + (f" over {spell(duration, 'time', False)}" if duration > 0 else "")
        + ("" if group is None else f", group {group}")
        for length, duration, group in zip(
            tracks.lengths.tolist(), durations.tolist(), tracks.groups, strict=True
        )
    ]


def _note(case: Case) -> str | None:
    if case.predicted is None:
        return "This track was only trained on."
    notes = [f"It got this class in {case.times} of its {case.tests} tests."] if case.tests > 1 else []
    if case.reasons is None:
        notes.append("This page has no evidence for it; the notes at its foot say why.")
    return " ".join(notes) or None
