"""One small instance of every kind of model, and tracks that exercise all of them."""

from functools import cache

import numpy as np
from sklearn.pipeline import make_pipeline, make_union

import wayprint as wp
from wayprint.trajectories import Aspect

ESTIMATORS = (
    "linear_svm",
    "gaussian_svm",
    "polynomial_svm",
    "tree",
    "forest",
    "knn",
    "logistic",
    "cnn",
    "mlp",
    "ridge",
    "blend",
    "extra_trees",
)

FEATURES = {
    "landmark features": lambda: wp.LandmarkFeatures(4, kind="signed", random_state=0),
    "motion": lambda: wp.MotionFeatures(),
    "endpoints": lambda: wp.EndpointFeatures(),
    "shape": lambda: wp.ShapeFeatures(),
    "aspects": lambda: wp.AspectFeatures(),
    "movelet features": lambda: wp.MoveletFeatures(max_length=2),
}
CLASSIFIERS = {
    "auto": lambda: wp.AutoClassifier(random_state=0),
    "thorough": lambda: wp.AutoClassifier("thorough", random_state=0),
    "boosted": lambda: wp.AutoClassifier("quick", random_state=0),
    "neighbors": lambda: wp.NeighborsClassifier(metric="dtw"),
    "neighbors by landmarks": lambda: wp.NeighborsClassifier(metric="landmark", random_state=0),
    "movelets": lambda: wp.MoveletClassifier(max_length=2, random_state=0),
    "voters": lambda: wp.LandmarkClassifier("tree", 3, selection="mistakes", voters=2, random_state=0),
    "pipeline": lambda: make_pipeline(
        make_union(wp.MotionFeatures(), wp.EndpointFeatures()), wp.make_estimator("tree", random_state=0)
    ),
    **{name: lambda name=name: wp.LandmarkClassifier(name, 4, random_state=0) for name in ESTIMATORS},
}
MODELS = FEATURES | CLASSIFIERS


def visits(count, seed):
    """Short timed tracks on the globe with every kind of aspect. Their lengths differ, down to one point."""
    random, codes = np.random.RandomState(seed), np.arange(count) % 3  # this generator never changes
    sizes = np.r_[1, random.randint(2, 12, count - 1)]
    curves = [(random.randn(n, 2).cumsum(axis=0) + c) / 100 + 50 for n, c in zip(sizes, codes, strict=True)]
    times = [1.7e9 + random.randint(1, 90, size).cumsum() for size in sizes]
    labels = np.array(["walk", "tram", "01"])[codes]
    tracks = wp.Trajectories.from_arrays(curves, times, labels=labels, geographic=True)
    own, size = tracks.per_point(codes), tracks.n_points
    aspects = (
        Aspect("poi", "nominal", own + random.randint(2, size=size), ("home", "work", "gym", "shop")),
        Aspect("price", "numeric", np.where(random.rand(size) < 0.1, np.nan, own + random.randn(size))),
        Aspect("day", "weekday", random.randint(7, size=size)),
        Aspect("hour", "clock", random.randint(1440, size=size)),
    )
    return tracks.replace(aspects=aspects)


TRAINING, NEW = visits(36, seed=0), visits(9, seed=1)


def fit(model, name):
    tracks = visits(510, seed=2) if name == "boosted" else TRAINING  # small sets get no boosting
    return model.fit(tracks, tracks.labels)


@cache
def fitted(name):
    return fit(MODELS[name](), name)


def output(model, tracks=NEW):
    """The probabilities or features, as a dense array."""
    values = model.predict_proba(tracks) if hasattr(model, "predict_proba") else model.transform(tracks)
    return values.toarray() if hasattr(values, "toarray") else np.asarray(values)
