"""Distances between tracks: one module a family, and one table of them all."""

from wayprint.distances.functions import distance, pairwise_distances
from wayprint.distances.table import METRICS

__all__ = ["METRICS", "distance", "pairwise_distances"]
