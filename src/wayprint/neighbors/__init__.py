"""Nearest-neighbour search, and the classifier that votes on what it finds."""

from wayprint.neighbors.classifier import NeighborsClassifier

__all__ = ["NeighborsClassifier"]
