"""Models that are features and then an estimator, taken apart between the two."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline

from wayprint.explanation.columns import Column, columns_of
from wayprint.features import MotionFeatures
from wayprint.landmarks.classifier import MOTION, LandmarkClassifier
from wayprint.learners import probabilities
from wayprint.learners.base import Floats, is_sparse
from wayprint.runtime.errors import InputError
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import TrackFeatures
from wayprint.trajectories.profile import Profile


class Steps:
    """A pipeline whose first step is features of tracks, or a union of them."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.first, self.estimator = pipeline[:-1], pipeline[-1]
        self.readers: list[Any] = list(_readers(self.first))
        self.geographic = self.readers[0].schema_.geographic

    def columns(self, part: int) -> list[Column]:
        return columns_of(self.readers[part])

    def profile(self, part: int) -> Profile | None:
        return self.readers[part].profile_

    def measure(self, tracks: Trajectories) -> list[Any]:
        """A table for each of ``readers``."""
        tables = (reader.transform(tracks) for reader in self.readers)
        return [table if is_sparse(table) else np.asarray(table, np.float64) for table in tables]

    def score(self, tables: list[Any]) -> Floats:
        """The probabilities of rows that need not come from real tracks."""
        return probabilities(
            self.estimator, _named(_passed_through(self.first, iter(tables)), self.estimator)
        )


class Voters(Steps):
    """The landmark classifier. Its votes are taken as soft, so that every change of mind counts."""

    def __init__(self, model: LandmarkClassifier) -> None:
        self.model, self.readers, self.geographic = model, model.features_, model.schema_.geographic

    def columns(self, part: int) -> list[Column]:
        prefix = f"voter_{part}_" if len(self.readers) > 1 else ""
        columns = [column._replace(name=prefix + column.name) for column in super().columns(part)]
        if not self.model.motion:
            return columns
        point = Trajectories.from_arrays([[(0, 0)]], times=[[0]], geographic=self.geographic)
        motion = {column.name: column for column in columns_of(MotionFeatures().fit(point))}
        return columns + [motion[name] for name in MOTION]

    def profile(self, part: int) -> Profile:
        return self.model.profiles_[part]

    def measure(self, tracks: Trajectories) -> list[Any]:
        return self.model.voter_inputs(tracks)

    def score(self, tables: list[Any]) -> Floats:
        return np.mean(list(map(probabilities, self.model.estimators_, tables, strict=True)), axis=0)


def taken_apart(model: Any) -> Steps:
    if isinstance(model, LandmarkClassifier):
        return Voters(model)
    if hasattr(type(model), "movelets_"):
        return Steps(make_pipeline(model.features_, model.estimator_))
    if isinstance(model, Pipeline):
        return Steps(model)
    raise InputError(
        f"Cannot explain a {type(model).__name__}. Give a classifier of wayprint, or a pipeline of its "
        "features and an estimator."
    )


def _parts(step: Any) -> list[tuple[str, Any]]:
    parts = step.steps if isinstance(step, Pipeline) else step.transformer_list
    return [(name, part) for name, part in parts if part not in (None, "passthrough", "drop")]


def _readers(step: Any) -> Iterator[TrackFeatures]:
    if isinstance(step, TrackFeatures):
        yield step
    elif isinstance(step, Pipeline | FeatureUnion) and _parts(step):
        for _, part in _parts(step)[: 1 if isinstance(step, Pipeline) else None]:
            yield from _readers(part)
    else:
        raise InputError(
            f"Cannot explain a pipeline that reads tracks with {type(step).__name__}. Its first step must be "
            "features of wayprint, such as MotionFeatures, or a union of them."
        )


def _named(table: Any, step: Any) -> Any:
    """The table as a frame, if the step was fitted on one."""
    if not hasattr(step, "feature_names_in_"):
        return table
    import pandas as pd

    return pd.DataFrame(np.asarray(table), columns=step.feature_names_in_)


def _passed_through(step: Any, tables: Iterator[Any]) -> Any:
    """What a step would give if its readers gave these tables."""
    if isinstance(step, TrackFeatures):
        return next(tables)
    if isinstance(step, Pipeline):
        (_, first), *rest = _parts(step)
        table = _passed_through(first, tables)
        for _, part in rest:
            table = part.transform(_named(table, part))
        return table
    weights = step.transformer_weights or {}
    parts = [_passed_through(part, tables) * weights.get(name, 1) for name, part in _parts(step)]
    return sparse.hstack(parts).tocsr() if any(map(is_sparse, parts)) else np.hstack(parts)
