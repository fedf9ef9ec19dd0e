"""Classify trajectories: a table of points in; a score, a model, predictions and reasons out."""

from importlib import import_module

TYPE_CHECKING = False  # spares the import of typing; checkers treat the name as true
if TYPE_CHECKING:
    from typing import Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `import wayprint` costs nothing.
_HOMES = {
    "Trajectories": "trajectories",
    "read": "io",
    "read_batches": "io",
    "distance": "distances",
    "pairwise_distances": "distances",
    "LandmarkFeatures": "landmarks",
    "MotionFeatures": "features",
    "EndpointFeatures": "features",
    "ShapeFeatures": "features",
    "AspectFeatures": "features",
    "MoveletFeatures": "movelets",
    "AutoClassifier": "auto",
    "LandmarkClassifier": "landmarks",
    "MoveletClassifier": "movelets",
    "NeighborsClassifier": "neighbors",
    "make_estimator": "learners",
    "evaluate": "evaluation",
    "explain": "explanation",
    "save": "storage",
    "load": "storage",
    "progress": "runtime.blocks",
    "InputError": "runtime.errors",
    "ModelFileError": "runtime.errors",
    "Notice": "runtime.errors",
}
_SUBPACKAGES = ("datasets", "plot", "prepare", "report")

__all__ = [*_HOMES, *_SUBPACKAGES]


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"wayprint.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'wayprint' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"wayprint.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
