"""Tokens in words: a place, a value of an aspect, or a short routine of them."""

from typing import Any

import numpy as np

from wayprint.explanation.phrases import matching, run_around
from wayprint.features.traits import Trait, View, Visits
from wayprint.trajectories import Trajectories

_WIDEST_PLACE = 300_000


def cell_width(view: View, traits: list[Trait]) -> float:
    """The width of the view's places, or 0 if it has none."""
    return next((traits[k].width for k, _ in view if traits[k].source == "place"), 0.0)


def too_wide(width: Any, geographic: bool) -> Any:
    """Whether cells are too large for anyone to call them a place."""
    return (width > _WIDEST_PLACE) & geographic


def title(view: View, traits: list[Trait], geographic: bool) -> str:
    """The name of a view among the model's inputs."""
    return " + ".join("previous " * lag + traits[k].title(geographic) for k, lag in view)


def token_in_words(view: View, visits: Visits, visit: int) -> dict[str, Any]:
    """The text, kind and place of a visit's token, with its steps in the order of time."""
    traits, said = visits.traits, dict[str, Any]()
    lags = sorted({lag for _, lag in view}, reverse=True)
    steps = ["the start"] if lags[0] > visits.ordinals[visit] else []
    for lag in (lag for lag in lags if lag <= visits.ordinals[visit]):
        now = [k for k, back in view if back == lag]
        places = [k for k in now if traits[k].source == "place"]
        parts = (tuple((k, 0) for k in part) for part in (places, [k for k in now if k not in places]))
        steps.append(" with ".join(visits.describe(part, visit - lag) for part in parts if part))
        if places:
            said = {
                "place": visits.centre(traits[places[0]], visit - lag),
                "radius": traits[places[0]].width,
            }
    sources = {traits[k].source for k, _ in view}
    kind = "place" if said else "aspect" if "aspect" in sources else "motion"
    return said | {"text": ", then ".join(steps), "kind": kind}


def token_in_track(view: View, visits: Visits, holds: Any, visit: int) -> dict[str, Any]:
    """The same as a claim about a track. ``holds`` says which of that track's visits have the token."""
    first, longest = visit - visits.ordinals[visit], max(lag for _, lag in view)
    start, stop = run_around(holds, visit - first)
    said = token_in_words(view, visits, visit)
    ends = visits.points[[first + max(start - longest, 0), first + stop - 1]] - visits.points[first]
    points = int(ends[0]), int(ends[1]) + 1
    text = f"passes {said['text']}" if "place" in said and not longest else matching(*points, said["text"])
    return said | {"text": text, "points": points}


def counted_in(track: Trajectories, reader: Any, column: int) -> tuple[str, tuple[int, int]]:
    """The claim that a track holds what a column of ``AspectFeatures`` counts, and where it first does."""
    number = column - (len(reader.get_feature_names_out()) - len(reader.keys_))
    view = reader.views_[np.searchsorted(reader.offsets_, number, side="right") - 1]
    visits = Visits(track, reader.traits_, track.n_points)
    holds = visits.keys(view) == reader.keys_[number]
    said = token_in_track(view, visits, holds, int(holds.argmax()))
    return said["text"], said["points"]
