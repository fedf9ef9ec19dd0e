"""Figures on matplotlib axes. Each function draws on ``ax``, or on a new figure, and returns the axes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wayprint.plot.maps import landmarks, tracks
    from wayprint.plot.matches import movelet
    from wayprint.plot.scores import confusion, methods

__all__ = ["confusion", "landmarks", "methods", "movelet", "tracks"]

# Reports share this package's geometry, and should not wait for matplotlib.
_HOMES = {
    "tracks": "maps",
    "landmarks": "maps",
    "movelet": "matches",
    "confusion": "scores",
    "methods": "scores",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wayprint.plot' has no attribute {name!r}")
    return getattr(import_module(f"wayprint.plot.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
