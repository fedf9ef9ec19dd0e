"""A folder with the finished blocks of one search."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import InputError, counted, notify
from wayprint.runtime.files import writing

_MANIFEST = "search.json"


def digest(*arrays: NDArray[Any]) -> str:
    """A fingerprint of the arrays' shapes and contents."""
    found = hashlib.sha256()
    for array in arrays:
        found.update(str(array.shape).encode())
        found.update(array.tobytes())
    return found.hexdigest()


class Checkpoint:
    """``identity`` says what is searched and how. The folder is made for it, or must have been."""

    def __init__(self, folder: Any, identity: dict[str, Any]) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise InputError(f"checkpoint must be the path of a folder; got {folder!r}.")
        self.folder, self.identity = Path(folder).expanduser(), identity
        manifest = self.folder / _MANIFEST
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not manifest.exists():
                with writing(manifest) as partial:
                    partial.write_text(json.dumps(identity, indent=1))
            earlier = dict(json.loads(manifest.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot keep a checkpoint in {folder}: {error}. Name another folder.") from None
        if changed := [name for name, value in identity.items() if earlier.get(name) != value]:
            raise InputError(
                f"The checkpoint in {folder} was made from other data or settings (they differ in: "
                f"{', '.join(changed)}). Give each search its own folder, or delete this one to start again."
            )

    def save(self, block: int, found: NDArray[Any]) -> None:
        with writing(self._path(block)) as partial, partial.open("wb") as file:
            np.savez(file, found=found, stamp=self._stamp(block))

    def finished(self, blocks: int) -> dict[int, NDArray[Any]]:
        """The results that are there, by block. The zip's checksum tells a damaged one, which is redone."""
        results, damaged = {}, 0
        for block in range(blocks):
            if self._path(block).exists():
                try:
                    with self._path(block).open("rb") as file, np.load(file) as saved:
                        if str(saved["stamp"]) == self._stamp(block):
                            results[block] = saved["found"]
                except Exception:  # NumPy and zipfile have errors of many kinds for a damaged file
                    pass
                damaged += block not in results
        if results or damaged:
            redone = f" {counted(damaged, 'damaged block')} will be searched again." if damaged else ""
            notify(
                "resumed",
                f"Resuming from {self.folder}: {len(results):,} of {blocks:,} blocks are done.{redone}",
            )
        return results

    def _path(self, block: int) -> Path:
        return self.folder / f"block-{block:06}.npz"

    def _stamp(self, block: int) -> str:
        return json.dumps([block, self.identity])
