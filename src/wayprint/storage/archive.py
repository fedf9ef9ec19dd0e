"""The zip archive, its format number and its limits."""

import json
import os
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wayprint
from wayprint.runtime.errors import InputError, ModelFileError
from wayprint.runtime.files import writing
from wayprint.runtime.state import expect
from wayprint.storage.decoding import decode
from wayprint.storage.encoding import encode_model, is_fitted

FORMAT = 1
MANIFEST = "manifest.json"

# Larger models are stored as they are, so a small file can never unpack to gigabytes.
MOST_COMPRESSED_BYTES = 256 * 2**20
MOST_MANIFEST_BYTES = 64 * 2**20


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted classifier, feature transformer, or pipeline of them. The file is whole or absent.

    >>> city = wp.datasets.make_city(40)
    >>> wp.save(wp.LandmarkClassifier(random_state=0).fit(city), "city.wayprint")
    >>> wp.load("city.wayprint").classes_.tolist()
    ['bike', 'bus', 'car', 'walk']
    """
    tree, arrays = encode_model(model)
    manifest = json.dumps({"format": FORMAT, "wayprint": wayprint.__version__, "model": tree}).encode()
    if len(manifest) > MOST_MANIFEST_BYTES:
        raise ModelFileError(
            f"This model's ids and category names take {len(manifest) >> 20:,} MiB, and a model file holds "
            f"at most {MOST_MANIFEST_BYTES >> 20}. Leave out aspects whose values are nearly all different."
        )
    small = len(manifest) + sum(array.nbytes + 256 for array in arrays) <= MOST_COMPRESSED_BYTES
    method = zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED
    with writing(path) as partial, zipfile.ZipFile(partial, "w", method, compresslevel=1) as archive:
        with archive.open(MANIFEST, "w") as member:
            member.write(manifest)
        for number, array in enumerate(arrays):
            with archive.open(_member(number), "w", force_zip64=not small) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model file. No code in it can run, and every shape and index is checked first."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"There is no model file {path}. Check the path, or make one with `wayprint train`.")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive, path.stat().st_size)
            if manifest["format"] <= FORMAT:
                model = decode(manifest["model"], cache(lambda number: _array(archive, number)))
                expect(is_fitted(model), "model, which is not fitted")
                return model
    # Whatever a damaged file makes go wrong, in the archive or in a check, the remedy is the same.
    except Exception as error:
        reason = error if isinstance(error, ModelFileError) else f"{type(error).__name__}: {error}"
        raise ModelFileError(
            f"{path} is damaged, cut short or not a wayprint model ({str(reason)[:200]}). "
            "Copy it again, or make a new one with `wayprint train`."
        ) from error
    raise ModelFileError(
        f"{path} has format {manifest['format']}, and wayprint {wayprint.__version__} opens formats up to "
        f"{FORMAT}. Upgrade wayprint."
    )


def _member(number: int) -> str:
    return f"arrays/{number:d}.npy"


def _manifest(archive: zipfile.ZipFile, file_size: int) -> dict[str, Any]:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(MOST_COMPRESSED_BYTES, file_size):
        raise ModelFileError(f"it unpacks to {unpacked >> 20:,} MiB, over the limit for a compressed model")
    # Only these two methods unpack in bounded steps.
    expect(all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members), "compression")
    expect(archive.getinfo(MANIFEST).file_size <= MOST_MANIFEST_BYTES, "manifest size")
    with archive.open(MANIFEST) as member:
        manifest = json.loads(member.read(MOST_MANIFEST_BYTES))
    expect(type(manifest["format"]) is int and manifest["format"] >= 1, "format number")
    return manifest


def _array(archive: zipfile.ZipFile, number: int) -> NDArray[Any]:
    with archive.open(_member(number)) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        expect(not member.read(1), "array length")  # reading to the end also verifies the checksum
    expect(array.dtype.kind in "biuf" and max(array.shape, default=0) < 2**32, "array type")
    return np.asarray(array, dtype=array.dtype.newbyteorder("="), order="C")
