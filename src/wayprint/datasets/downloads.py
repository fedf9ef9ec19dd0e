"""The cache of downloaded sets. A set enters it whole, with every checksum right, or not at all."""

import os
import tempfile
from importlib.resources import files
from pathlib import Path

from wayprint.datasets.catalogue import SOURCES
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import InputError, notify

_PATIENCE = 30  # seconds without an answer


def checksums(name: str) -> dict[str, str]:
    """The SHA-256 of each file of a set, by its path below the set's address."""
    rows = (
        line.split() for line in files("wayprint.datasets").joinpath("checksums.txt").read_text().splitlines()
    )
    return {path.partition("/")[2]: digest for digest, path in rows if path.startswith(f"{name}/")}


def fetch(name: str, cache: str | os.PathLike[str] | None = None, mirror: str | None = None) -> Path:
    """The folder of a set in the cache, after downloading any file that is absent or damaged."""
    import pooch

    source = SOURCES[name]
    root = Path(cache or os.environ.get("WAYPRINT_CACHE") or pooch.os_cache("wayprint"))
    address = f"{mirror.rstrip('/')}/{name}/" if mirror else source.download
    folder = root / name
    wanted = {
        path: digest
        for path, digest in checksums(name).items()
        if not (folder / path).is_file() or pooch.file_hash(str(folder / path)) != digest
    }
    if not wanted:
        return folder

    notify("download", f"Downloading {name} to {folder}. {source}")
    try:
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root, prefix=".partial-") as staging:
            for done, (path, digest) in enumerate(wanted.items(), start=1):
                file = f"{staging}/{done}"
                pooch.HTTPDownloader(timeout=_PATIENCE)(f"{address}{path}", file, None)
                if pooch.file_hash(file) != digest:
                    raise OSError(f"{address}{path} does not have the expected checksum")
                report_progress("Downloading", done, len(wanted))
            for done, path in enumerate(wanted, start=1):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                Path(staging, str(done)).replace(folder / path)
    except OSError as error:  # the errors of requests are of this kind too
        raise InputError(
            f"Could not download {name}: {error}. Nothing was added to the cache. Get the files by hand from "
            f"{source.publisher}, unpack them, and call load({name!r}, folder=...)."
        ) from error
    return folder
