"""GeoPackage and shapefiles through pyogrio, and the shapely geometries that they and GeoDataFrames hold."""

import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from wayprint.io import limits
from wayprint.io.options import Options
from wayprint.io.projections import earthly
from wayprint.io.shapes import Shapes, located
from wayprint.io.streams import blocks, ending_of, numbered
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError, listed

# GDAL goes by content, and some of the formats that it knows reach for other files or the network.
_OPENINGS = {".gpkg": b"SQLite format 3\0", ".shp": b"\0\0\x27\x0a"}
_COMPANIONS = (".gpkg", ".gpkg-wal", ".shp", ".shx", ".dbf", ".prj", ".cpg")
_NONE, _POINT, _LINES = -1, 0, (1, 4, 5)  # shapely's codes; lines are LineString, MultiPoint, MultiLineString


def open_table(path: Path, options: Options) -> Table:
    try:
        import pyogrio
        import shapely
    except ImportError:
        raise InputError(f"Reading {path} needs the geo extra: pip install 'wayprint[geo]'.") from None
    ending = ending_of(path)
    if path.suffix.lower() != ending or not next(blocks(path), b"").startswith(_OPENINGS[ending]):
        raise InputError(f"{path} is not a {ending} file, or it is packed. Unpack it, or export it again.")
    limits.check_document(str(path), path.stat().st_size)
    faults = pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, shapely.errors.ShapelyError
    with tempfile.TemporaryDirectory(prefix="wayprint-") as folder, warnings.catch_warnings(action="ignore"):
        # pyogrio takes "!" and ";" in a path for syntax, so it gets a copy under a plain name.
        copy = Path(folder, "layer" + ending)
        for suffix in _COMPANIONS:
            if (file := path.with_suffix(suffix.upper() if path.suffix.isupper() else suffix)).is_file():
                shutil.copyfile(file, copy.with_suffix(suffix))
        try:
            layers = [name for name, kind in pyogrio.list_layers(copy) if kind]
            layer = _layer(path, layers, options.sheet)
            meta, _, shapes, fields = pyogrio.raw.read(
                copy, layer=layer, encoding=options.encoding, datetime_as_string=True
            )
            geometries = shapely.from_wkb(shapes, on_invalid="fix")
        except (*faults, UnicodeError) as error:
            reason = str(error).replace(str(copy.with_suffix("")), path.stem)[:200]
            raise InputError(f"{path} cannot be read ({reason}). Copy all its files again.") from None
    columns = dict(zip(meta["fields"], fields, strict=True))
    table = Table.of(str(path), columns, lambda row: f"{path}, feature {row + 1}")
    return with_geometry(table, geometries, meta["crs"], numbered(path, len(geometries)), options)


def _layer(path: Path, layers: list[str], wanted: str | None) -> str:
    if wanted in layers or (len(layers) == 1 and (wanted is None or ending_of(path) == ".shp")):
        return wanted if wanted in layers else layers[0]
    raise InputError(f"{path} has the layers {listed(layers) or '(none)'}. Name the right one with --sheet.")


def with_geometry(table: Table, geometries: Any, crs: Any, numbers: Iterable[Any], options: Options) -> Table:
    """One row a point, from one row a geometry."""
    import shapely

    kinds = np.where(shapely.is_empty(geometries), _NONE, shapely.get_type_id(geometries))
    lines = np.isin(kinds, _LINES).any()
    usable = np.isin(kinds, (*_LINES, _POINT))
    geometries = np.where(usable, geometries, None)
    points, owners = shapely.get_coordinates(geometries, include_z=True, return_index=True)
    sizes = np.bincount(owners, minlength=len(kinds))
    opens = np.diff(owners, prepend=-1) > 0
    if lines:  # the parts of a MultiLineString have pauses between them
        pieces = shapely.get_parts(geometries)
        counts = shapely.get_num_coordinates(pieces)
        opens[(counts.cumsum() - counts)[shapely.get_num_points(pieces) > 0]] = True
    empty = sizes.cumsum()[kinds == _NONE]
    x, y, z = np.insert(points, empty, np.nan, axis=0).T
    parts = np.insert(opens, empty, True).cumsum() if lines else None
    along = {} if np.isnan(z).all() else {"z": z.copy}
    shapes = Shapes(x.copy(), y.copy(), sizes + (kinds == _NONE), parts, earthly(crs), along)
    return located(table, shapes, numbers, options)
