"""Public sets by name."""

import inspect
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from wayprint.datasets import layouts
from wayprint.datasets.catalogue import SOURCES, Source
from wayprint.datasets.downloads import fetch
from wayprint.io import geolife, tdrive
from wayprint.runtime.errors import InputError, check_choice, notify
from wayprint.trajectories import Trajectories

_READERS: dict[str, Callable[..., Trajectories]] = {
    "car_bus": layouts.car_bus,
    "car_bus_simulated": layouts.car_bus_simulated,
    "two_persons": layouts.two_persons,
    "characters": layouts.characters,
    **{name: partial(layouts.check_ins, name) for name in ("gowalla", "brightkite", "foursquare")},
    "geolife": geolife.read,
    "tdrive": tdrive.read,
}
_MADE_FROM = {"car_bus_simulated": "car_bus"}


def about(name: str) -> Source:
    """What a public set is, with its licence, citation and publisher.

    Examples
    --------
    >>> about("characters").licence
    'CC BY 4.0.'
    """
    return SOURCES[check_choice("The data set", name, SOURCES)]


def load(
    name: str,
    folder: str | os.PathLike[str] | None = None,
    *,
    cache: str | os.PathLike[str] | None = None,
    mirror: str | None = None,
    **options: Any,
) -> Trajectories:
    """Read a public set from a folder of its publisher's files, or download it once.

    Parameters
    ----------
    name : str
        ``car_bus``, ``car_bus_simulated``, ``two_persons``, ``characters``, ``gowalla``, ``brightkite``,
        ``foursquare``, ``geolife`` or ``tdrive``. :func:`about` gives the licence and citation.
    folder : path, optional
        Where the unpacked files are; nothing is then downloaded. Geolife and T-Drive need it.
    cache : path, optional
        Where downloads are kept. The default is ``$WAYPRINT_CACHE``, or else the system's cache folder.
    mirror : str, optional
        The address of a server with a copy of such a cache, to download from in place of GitHub.
    **options
        Those of the set's reader, such as ``taxis=[1, 2]`` for T-Drive.
    """
    source, reader = about(name), _READERS[name]
    try:
        inspect.signature(reader).bind(folder, **options)
    except TypeError as error:
        raise InputError(f"{name} {error}.") from None
    if folder is None:
        files_of = _MADE_FROM.get(name, name)
        if SOURCES[files_of].download is None:
            raise InputError(
                f"{name} is not downloaded for you, because of its terms. Get it from {source.publisher}, "
                f"unpack it, and call load({name!r}, folder=...)."
            )
        folder = fetch(files_of, cache, mirror)
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Unpack the files from {source.publisher} into one.")
    try:
        tracks = reader(folder, **options)
    except InputError:
        raise
    except Exception as error:  # pandas and SciPy have errors of many kinds for a damaged file
        raise InputError(
            f"{folder} does not hold {name} as published ({error!r}). Get it again from {source.publisher}."
        ) from error
    for remark in tracks.remarks:
        notify(remark.code, str(remark))
    return tracks
