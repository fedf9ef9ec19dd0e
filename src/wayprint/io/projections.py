"""From a projected coordinate system to longitude and latitude."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import InputError


def crs_name(crs: Any) -> str:
    """A coordinate system as text that a model can hold: its code, such as "EPSG:32633", or else its WKT."""
    import pyproj

    try:
        system = pyproj.CRS.from_user_input(crs)
        name = ":".join(code) if (code := system.to_authority(min_confidence=100)) else system.to_wkt()
        _transformer(name)
    except pyproj.exceptions.ProjError, TypeError, ValueError:
        raise InputError(
            f"{str(crs)[:80]!r} is not a known coordinate system on the Earth. Give --crs a code such as "
            "EPSG:32633."
        ) from None
    return name


def earthly(crs: Any) -> str | None:
    """The name of the system that a source declares, unless it has none or a local one."""
    try:
        return crs_name(crs) if crs else None
    except InputError:
        return None


def is_projected(crs: str) -> bool:
    return bool(_transformer(crs).source_crs.is_projected)


def to_globe(x: NDArray[np.float64], y: NDArray[np.float64], crs: str) -> tuple[Any, Any]:
    """Eastings and northings as degrees on WGS84. A point that the system cannot hold becomes infinite."""
    lon, lat = _transformer(crs).transform(x, y)
    return np.where(np.isnan(x), np.nan, lon), np.where(np.isnan(y), np.nan, lat)


@lru_cache(maxsize=8)
def _transformer(crs: str) -> Any:
    import pyproj

    return pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
