"""Model files: a zip of a JSON manifest and ``.npy`` arrays, which runs no code when it is opened."""

from wayprint.storage.archive import FORMAT, load, save

__all__ = ["FORMAT", "load", "save"]
