"""Public data sets, and a made-up city."""

from wayprint.datasets.city import make_city
from wayprint.datasets.public import about, load

__all__ = ["about", "load", "make_city"]
