"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wayprint.runtime.errors import InputError

# For a process that must exit without unwinding.
UNFINISHED: set[Path] = set()


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of ``path`` only if the block finishes."""
    path = Path(path)
    check_destination(path)
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        yield path
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name[:64]}.{os.urandom(4).hex()}.partial")
    UNFINISHED.add(partial)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"Could not write {path}: {error.strerror or error}. Any earlier file there is unchanged. "
            "Check the free space and the permissions, or write somewhere else."
        ) from error
    finally:
        partial.unlink(missing_ok=True)
        UNFINISHED.discard(partial)


def check_destination(path: Path) -> None:
    """Refuse a path that cannot become a file, so that no work is spent first."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist. Create it first.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only. Write somewhere else.")
