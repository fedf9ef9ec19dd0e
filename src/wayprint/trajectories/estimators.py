"""What all features and classifiers share: their input, their labels and the data that they expect."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import NotFittedError

from wayprint.runtime.blas import serial_blas
from wayprint.runtime.errors import InputError, counted, listed, notify
from wayprint.runtime.state import expect, stored
from wayprint.trajectories.arrays import as_trajectories, is_missing
from wayprint.trajectories.container import Trajectories
from wayprint.trajectories.profile import Profile
from wayprint.trajectories.recipe import Recipe

MOST_CLASSES = 10_000
_POINTS_TO_LEARN_FROM = 3_000_000


@stored("trajectories.Schema")
@dataclass(frozen=True)
class Schema:
    """What the training tracks had, and how they were read."""

    has_position: bool
    geographic: bool
    timed: bool
    aspects: dict[str, str]
    recipe: Recipe

    @classmethod
    def of(cls, tracks: Trajectories) -> Schema:
        aspects = {aspect.name: aspect.kind for aspect in tracks.aspects}
        return cls(tracks.has_position, tracks.geographic, bool(tracks.timed.any()), aspects, tracks.recipe)


class TrackEstimator(BaseEstimator):
    """A scikit-learn estimator whose samples are tracks.

    Fitted state is the attributes that end in an underscore. A model file holds exactly those and the
    parameters, and calls ``check_state`` once it has put them back.
    """

    schema_: Schema

    def _begin_fit(self, X: Any) -> Trajectories:
        tracks = as_trajectories(X)
        if len(tracks) == 0:
            raise InputError(f"{type(self).__name__} cannot be fitted on no tracks.")
        self.schema_ = Schema.of(tracks)
        return tracks

    def _conform(self, X: Any) -> Trajectories:
        """New tracks, once they are known to lie in the same kind of space as the training tracks."""
        if not hasattr(self, "schema_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        tracks = as_trajectories(X)
        if self.schema_.has_position and tracks.has_position and tracks.geographic != self.schema_.geographic:
            globe, plane = "on the globe (lon, lat)", "on a plane (x, y)"
            flags = "--x and --y" if tracks.geographic else "--lon and --lat (or add --crs)"
            trained, given = (plane, globe) if tracks.geographic else (globe, plane)
            raise InputError(
                f"The model was trained {trained}, but these tracks lie {given}. Name their columns with "
                f"{flags}, or give from_arrays geographic={self.schema_.geographic}."
            )
        return tracks

    def check_state(self) -> None:
        """Refuse fitted state whose shapes or indices do not agree."""
        expect(isinstance(self.schema_, Schema), "schema")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def learning_stride(n_points: int) -> int:
    """Scales, places and vocabularies are learned from every so many tracks: a few million points at most."""
    return max(1, n_points // _POINTS_TO_LEARN_FROM)


class TrackFeatures(TransformerMixin, TrackEstimator):
    """Turns each track into a row of named numbers."""

    learns_from_labels = False
    profile_: Profile | None = None

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        """Learn whatever ``_transform`` needs."""

    def _transform(self, tracks: Trajectories) -> Any:
        raise NotImplementedError

    def _names(self) -> list[str]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to ``Trajectories`` or a list of (n, 2) arrays."""
        tracks = self._begin_fit(X)
        self.__dict__.pop("profile_", None)
        if not self.learns_from_labels and (stride := learning_stride(tracks.n_points)) > 1:
            tracks, y = tracks[::stride], None
        with serial_blas():
            self._fit(tracks, y)
        return self

    def transform(self, X: Any) -> Any:
        """One row a track, in the order of ``get_feature_names_out``."""
        with serial_blas():
            return self._transform(self._conform(X))

    def fit_transform(self, X: Any, y: Any = None, **parameters: Any) -> Any:
        """``fit``, then ``transform``. Given labels, as in a pipeline, it keeps their classes' averages."""
        table = self.fit(X, y, **parameters).transform(X)
        self.profile_ = Profile.by_label(table, y)
        return table

    def check_state(self) -> None:
        super().check_state()
        if self.profile_ is not None:
            self.profile_.check(self.profile_.spread.size, self.profile_.known.size)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The name of each column."""
        return np.array(self._names(), dtype=object)


class TrackClassifier(ClassifierMixin, TrackEstimator):
    """Learns labels from tracks. Subclasses see only labelled tracks, and classes as 0, 1, 2, ..."""

    classes_: NDArray[Any]

    def _fit(self, tracks: Trajectories, codes: NDArray[np.int64]) -> None:
        raise NotImplementedError

    def _predict_proba(self, tracks: Trajectories) -> NDArray[np.float64]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to ``Trajectories`` or a list of (n, 2) arrays; ``y`` defaults to the tracks' own labels."""
        tracks, self.classes_, codes = encode_labels(as_trajectories(X), y)
        with serial_blas():
            self._fit(self._begin_fit(tracks), codes)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each of ``classes_``, one row a track."""
        tracks = self._conform(X)
        if skipped := self.schema_.recipe.changes - tracks.recipe.changes:
            notify(
                "unprepared",
                f"The training tracks went through {listed(sorted(skipped))}, and these did not. "
                "Read them with like=model, or use prepare.apply(tracks, model.schema_.recipe.steps, False).",
            )
        with serial_blas():
            return self._predict_proba(tracks) if len(tracks) else np.empty((0, len(self.classes_)))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest label of each track."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def check_state(self) -> None:
        super().check_state()
        expect(isinstance(self.classes_, np.ndarray) and self.classes_.ndim == 1, "classes")
        expect(2 <= len(self.classes_) <= MOST_CLASSES, "classes")


def encode_labels(
    tracks: Trajectories, y: Any = None
) -> tuple[Trajectories, NDArray[Any], NDArray[np.int64]]:
    """Return the tracks that have a label, the sorted classes, and each such track's position in them."""
    labels = tracks.labels if y is None else np.asarray(y)
    if labels.shape != tracks.shape:
        raise InputError(f"There are {counted(len(tracks), 'track')}, but labels of shape {labels.shape}.")
    if labels.dtype.kind == "U":
        labels = np.asarray(y, dtype=object)  # NumPy spells a NaN among words as "nan"
    known = np.array([not is_missing(label) for label in labels.tolist()], dtype=bool)
    if not known.any():
        raise InputError(
            "No track has a label. Name the column that holds them with --label, or join a file of labels "
            "with --labels."
        )
    if not known.all():
        first = tracks.ids[known.argmin()]
        notify(
            "unlabelled",
            f"Skipped {counted(int((~known).sum()), 'track')} without a label (first: {first!r}).",
        )
        tracks, labels = tracks[known], labels[known]
    if labels.dtype == object and not isinstance(labels[0], str):
        labels = np.array(labels.tolist())
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise InputError(
            f"Every labelled track is of the class {str(classes[0])!r}, and classifying needs at least two. "
            "Add tracks of another class, or name another column with --label."
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"There are {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. Check that --label "
            "names the column of classes, and not an id or a measurement."
        )
    return tracks, classes, codes.astype(np.int64)
