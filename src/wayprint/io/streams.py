"""From a path to bytes and text: standard input, gzip and encodings."""

import codecs
import gzip
import sys
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from wayprint.io import limits
from wayprint.runtime.blocks import report_progress, worker_count
from wayprint.runtime.errors import InputError

STANDARD_INPUT = Path("-")
BLOCK_BYTES = 1 << 21
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def name_of(path: Path) -> str:
    """A path, for messages."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def ending_of(path: Path) -> str:
    """The ending that tells a file's format, packed or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def bare(path: Path) -> Path:
    """The path without its ending, packed or not."""
    return path.with_name(Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem)


def numbered(path: Path, count: int) -> list[str]:
    """Ids for tracks that have none: the file's name, and a number if it has several."""
    stem = bare(path).name
    return [stem] if count == 1 else [f"{stem}/{number + 1}" for number in range(count)]


def blocks(path: Path) -> Iterator[bytes]:
    """The bytes of a file, unpacked if it is gzipped."""
    name, size, unpacked = name_of(path), _size(path), 0
    held: list[bytes] = []
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            raw: Any = _Counted(file)
            source: Any = gzip.GzipFile(fileobj=raw, mode="rb") if raw.head == b"\x1f\x8b" else raw
            while block := source.read(BLOCK_BYTES):
                unpacked += len(block)
                limits.check_unpacked(name, unpacked, raw.count)
                if size > 16 * BLOCK_BYTES:
                    report_progress(f"Reading {path.name}", raw.count, size)
                # What swells suspiciously is held back, so that no time is spent on it before it is refused.
                held.append(block)
                if unpacked <= limits.MOST_PACKING * raw.count:
                    yield from held
                    held.clear()
            yield from held
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is damaged or cut short ({error}). Copy or download it again.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read {name}: {error.strerror}. Check the path and its permissions."
        ) from None


def ahead(path: Path, items: Iterator[Any]) -> Iterator[Any]:
    """The same items of a large file, each made on another core while the one before it is in use."""
    if _size(path) < 2 * BLOCK_BYTES or worker_count(None) == 1:
        yield from items
        return
    step = partial(copy_context().run, lambda: next(items, None))
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(step)
        while (item := coming.result()) is not None:
            coming = pool.submit(step)
            yield item


def whole(path: Path, source: Iterator[bytes] | None = None) -> bytes:
    """All the blocks of a file that cannot be read in parts."""
    limits.check_document(name_of(path), _size(path))
    content = bytearray()
    for block in source or blocks(path):
        content += block
        limits.check_document(name_of(path), len(content))
    return bytes(content)


def utf8_blocks(path: Path, encoding: str | None) -> Iterator[bytes]:
    """The text of a file as UTF-8, without a byte-order mark. A block may end within a character."""
    source = blocks(path)
    head = next(source, b"")
    encoding = codecs.lookup(encoding or _encoding_of(head, name_of(path))).name
    source = chain([head.removeprefix(codecs.BOM_UTF8)], source)
    if encoding in ("ascii", "utf-8"):
        return source
    return (text.encode(errors="replace") for text in codecs.iterdecode(source, encoding))


def _encoding_of(head: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    if len(head) == BLOCK_BYTES:  # end on a whole character, in UTF-8 and in UTF-16
        head = head[: next((end for end in range(len(head), 0, -2) if head[end - 2 : end].isascii()), None)]
    best = from_bytes(head, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or cp1252. Name its encoding with --encoding, or, if it "
            "is not text, give it the usual ending of its format."
        )
    return best.encoding


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


class _Counted:
    """Counts the bytes of a stream, and shows its first two, even if it is a pipe."""

    def __init__(self, file: Any) -> None:
        self._file, self.count = file, 0
        self.head = self._unread = file.read(2)

    def read(self, size: int) -> bytes:
        held, self._unread = self._unread[:size], self._unread[size:]
        block = held + self._file.read(size - len(held))
        self.count += len(block)
        return block
