"""Public data sets, and a made-up city."""

from wayprint.datasets.city import make_city

__all__ = ["make_city"]
