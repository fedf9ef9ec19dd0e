"""Tables in memory: pandas, Polars and Arrow, GeoDataFrames, movingpandas and trackintel."""

import sys
import zoneinfo
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from wayprint.io.cells import Cells, Column, column_of
from wayprint.io.options import Options
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError

_NAME = "the table"


def table_of(frame: Any, options: Options) -> Table:
    pd = sys.modules.get("pandas")  # a pandas frame cannot exist without it
    if hasattr(frame, "trajectories") or hasattr(frame, "to_point_gdf"):
        return _from_movingpandas(frame, options)
    if pd and isinstance(frame, pd.Series):
        frame = frame.rename(frame.name or "label").rename_axis(frame.index.name or "id").to_frame()
    if pd and isinstance(frame, pd.DataFrame):
        return _from_pandas(frame, options)
    if isinstance(frame, Mapping):
        from pandas import DataFrame

        try:
            return _from_pandas(DataFrame(frame), options)
        except (TypeError, ValueError) as error:
            raise InputError(f"A dict must hold columns of one length: {error}") from None
    return _from_narwhals(frame)


def _by_row(row: int) -> str:
    return f"row {row} of the table (counting from 0)"


def _table(names: list[str], column: Any, zones: Mapping[str, Any]) -> Table:
    columns = {name: partial(column, position) for position, name in enumerate(names)}
    table = replace(Table.of(_NAME, columns, _by_row, utc=set(zones)), names=names)  # a name may stand twice
    for zone in map(str, zones.values()):
        with suppress(LookupError, ValueError):  # a bare offset names no zone
            table.timezone = table.timezone or (zoneinfo.ZoneInfo(zone).key if zone != "UTC" else None)
    return table


def _from_pandas(frame: Any, options: Options) -> Table:
    import pandas as pd

    names, series = [str(name) for name in frame.columns], [values for _, values in frame.items()]
    for level, name in enumerate(frame.index.names):
        index = frame.index.get_level_values(level)
        name = "time" if name is None and isinstance(index, pd.DatetimeIndex) else name
        if name is not None and str(name) not in names:
            names.append(str(name))
            series.append(index.to_series())
    zones = {
        n: s.dtype.tz for n, s in zip(names, series, strict=True) if isinstance(s.dtype, pd.DatetimeTZDtype)
    }
    table = _table(names, lambda position: _pandas_column(series[position]), zones)
    if getattr(frame, "active_geometry_name", None) is None:
        return table
    from wayprint.io.gis import with_geometry

    numbers = frame.index if frame.index.is_unique else range(len(frame))
    return with_geometry(table, frame.geometry.to_numpy(), frame.crs, numbers, options)


def _pandas_column(series: Any) -> Column:
    import pandas as pd

    if isinstance(series.dtype, pd.DatetimeTZDtype) or getattr(series.dtype, "kind", "") == "M":
        index = pd.DatetimeIndex(series)
        return (index.tz_convert(None) if index.tz else index).to_numpy()
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iufm":
        return series.to_numpy()
    if series.dtype.kind == "f":
        return series.to_numpy(np.float64, na_value=np.nan)
    try:
        codes, values = series.factorize()
    except TypeError:  # lists and the like cannot be hashed
        return Cells.of(series)
    return column_of([*values.tolist(), None])[codes]


def _from_movingpandas(collection: Any, options: Options) -> Table:
    """Its frames hold local times without their zone, which it keeps aside if it keeps it at all."""
    import pandas as pd

    trajectories = getattr(collection, "trajectories", [collection])
    if not trajectories:
        raise InputError("The collection holds no trajectories.")
    frames = [
        each.to_point_gdf(return_orig_tz=True).rename_axis("time").assign(tid=each.id)
        for each in trajectories
    ]
    table = _from_pandas(pd.concat(frames).drop(columns="time", errors="ignore"), options)
    table.roles |= {"id": "tid", "time": "time"}
    return table


def _from_narwhals(native: Any) -> Table:
    import narwhals.stable.v2 as nw

    try:
        frame = nw.from_native(native)
    except TypeError:
        raise InputError(
            f"Expected a path, or a pandas, Polars or Arrow table; got {type(native).__name__}. For a list "
            "of arrays, use Trajectories.from_arrays."
        ) from None
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame

    def column(position: int) -> Column:
        series = frame.get_column(frame.columns[position])
        if series.name in zones:
            series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        if series.dtype.is_integer() and series.null_count():
            return column_of(np.ma.array(series.fill_null(0).to_numpy(), mask=series.is_null().to_numpy()))
        if series.dtype.is_integer() or series.dtype.is_float() or series.dtype in (nw.Datetime, nw.Duration):
            return column_of(series.to_numpy())
        return Cells.of(series.to_list())

    zones = {
        name: zone for name, dtype in frame.schema.items() if (zone := getattr(dtype, "time_zone", None))
    }
    return _table(frame.columns, column, zones)
