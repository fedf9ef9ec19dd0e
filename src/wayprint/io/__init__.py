"""Files to tracks, and rows to files.

Each format's module gives a ``Table`` (tables.py). A first pass turns its rows into numbered points
(collecting.py), which are regrouped by track (spill.py) and made into ``Trajectories`` (assembly.py).
"""

from wayprint.io.assembly import lost_ids
from wayprint.io.options import schema_of
from wayprint.io.reading import read, read_batches
from wayprint.io.writing import write_table
from wayprint.io.writing_geojson import write_geojson

__all__ = ["lost_ids", "read", "read_batches", "schema_of", "write_geojson", "write_table"]
