"""Rows out: CSV, Parquet or JSON, in batches, and whole or not at all."""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from wayprint.runtime.blocks import worker_count
from wayprint.runtime.errors import InputError
from wayprint.runtime.files import writing
from wayprint.runtime.text import printable

# A key is a column's name, or a tuple that names the columns of a matrix.
Columns = Mapping[Any, Any]
_Block = tuple[tuple[str, ...], NDArray[Any]]

_CELLS_AT_ONCE = 1 << 18
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_table(
    columns: Columns | Iterable[Columns], path: str | os.PathLike[str] | None = None, *, as_json: bool = False
) -> None:
    """Write columns, or batches of them, to a file whose ending gives its format, or to standard output.

    A column is an array or a list. A matrix goes under a tuple of names. ``as_json`` prints a list of
    objects in place of CSV. In CSV, text that a spreadsheet would run gets a leading apostrophe.

    >>> write_table({"id": ["a", "=1+1"], ("p", "q"): np.array([[0.5, 1], [np.nan, -2]])})
    id,p,q
    a,0.5,1.0
    '=1+1,,-2.0
    """
    batches = [columns] if isinstance(columns, Mapping) else columns
    if path is None:
        _print(_json(batches) if as_json else _csv(batches, ","))
        return
    ending = Path(path).suffix.lower()
    if ending in (".xlsx", ".xls", ".gz", ".zip", ".geojson", ".gpkg", ".shp"):
        raise InputError(f"Cannot write {path}: these rows can be written as .csv, .tsv, .parquet or .json.")
    with writing(path) as partial:
        if ending in (".parquet", ".pq"):
            _parquet(batches, partial)
            return
        with partial.open("wb") as file:
            as_json = ending == ".json" or (as_json and ending not in (".csv", ".tsv"))
            file.writelines(_json(batches) if as_json else _csv(batches, "\t" if ending == ".tsv" else ","))


def _print(parts: Iterable[bytes]) -> None:
    sys.stdout.flush()
    for part in parts:
        if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
            sys.stdout.write(printable(part.decode()))
        else:
            sys.stdout.buffer.write(part)
    sys.stdout.flush()


def _blocks(columns: Columns) -> list[_Block]:
    """Names with a matrix each. Neighbouring columns of one float type are joined, to be spelled together."""
    blocks: list[_Block] = []
    for key, given in columns.items():
        values = np.asarray(given)
        values = np.asarray(given, dtype=object) if values.dtype.kind in "US" else values
        blocks.append(
            (tuple(map(str, key)), values) if isinstance(key, tuple) else ((str(key),), values[:, None])
        )
    joined: list[_Block] = []
    for dtype, run in groupby((block for block in blocks if block[0]), key=lambda block: block[1].dtype):
        group = list(run)
        if dtype.kind == "f" and len(group) > 1:
            group = [
                (tuple(n for names, _ in group for n in names), np.hstack([values for _, values in group]))
            ]
        joined += group
    return joined


def _slices(blocks: list[_Block]) -> Iterator[list[NDArray[Any]]]:
    step = max(1, _CELLS_AT_ONCE // sum(len(names) for names, _ in blocks))
    for start in range(0, len(blocks[0][1]), step):
        yield [values[start : start + step] for _, values in blocks]


def _csv(batches: Iterable[Columns], separator: str) -> Iterator[bytes]:
    mark = separator.encode()
    for number, blocks in enumerate(map(_blocks, batches)):
        if number == 0:
            yield mark.join(_cell(name) for names, _ in blocks for name in names) + b"\n"
        for parts in _slices(blocks):
            rows = zip(*(_csv_rows(values, mark) for values in parts), strict=True)
            yield b"\n".join(map(mark.join, rows)) + b"\n"


def _csv_rows(values: NDArray[Any], mark: bytes) -> list[bytes]:
    if values.dtype.kind in "iuf" and not np.isinf(values).any():
        # JSON spells finite numbers as CSV does, and orjson does so ten times as fast as repr.
        text = to_json(np.ascontiguousarray(values))
        rows = (text.replace(b"null", b"") if np.isnan(values).any() else text).split(b"],[")
        rows[0] = rows[0][2:]
        rows[-1] = rows[-1][:-2]
        return rows if mark == b"," else [row.replace(b",", mark) for row in rows]
    if values.dtype.kind == "f":
        return [mark.join(b"" if v != v else repr(v).encode() for v in row) for row in values.tolist()]
    return [mark.join(map(_cell, row)) for row in plain(values)]


def _cell(value: Any) -> bytes:
    if not isinstance(value, str):
        return b"" if value is None else str(value).encode()
    if _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        value = "'" + value
    if _NEEDS_QUOTES.search(value):
        value = '"' + value.replace('"', '""') + '"'
    return value.encode(errors="replace")


def plain(values: NDArray[Any]) -> list[Any]:
    """An array as JSON values: datetimes in ISO form and UTC, timedeltas in seconds, ``None`` if missing."""
    if values.dtype.kind == "M":
        unit: Any = "s" if (np.isnat(values) | (values == values.astype("M8[s]"))).all() else "us"
        return np.where(np.isnat(values), np.array(None), np.datetime_as_string(values, unit, "UTC")).tolist()
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    if values.dtype.kind == "f":
        return np.where(np.isfinite(values), values, np.array(None)).tolist()
    return np.where(values != values, np.array(None), values).tolist()


def records(columns: Columns) -> Iterator[dict[str, Any]]:
    """The rows, as JSON objects."""
    blocks = _blocks(columns)
    names = [name for own, _ in blocks for name in own]
    _check_unique(names, "JSON")
    for parts in _slices(blocks):
        for row in zip(*map(plain, parts), strict=True):
            yield dict(zip(names, chain.from_iterable(row), strict=True))


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def json_array(items: Iterable[Any]) -> Iterator[bytes]:
    """An array of these values, one a line."""
    opening = b"[\n"
    for item in items:
        yield opening + to_json(item)
        opening = b",\n"
    yield b"\n]\n" if opening == b",\n" else b"[]\n"


def _json(batches: Iterable[Columns]) -> Iterator[bytes]:
    return json_array(chain.from_iterable(map(records, batches)))


def _parquet(batches: Iterable[Columns], path: Path) -> None:
    import duckdb

    from wayprint.io.parquet import connect, identifier, literal

    with (
        tempfile.TemporaryDirectory(prefix="wayprint-") as folder,
        connect(temp_directory=folder) as database,
    ):
        try:
            names: list[str] = []
            for blocks in map(_blocks, batches):
                arrays = [_for_parquet(column) for _, values in blocks for column in values.T]
                database.register("batch", {f"c{k}": values for k, values in enumerate(arrays)})
                typed = ", ".join(
                    f"c{k}{'::VARCHAR' * (a.dtype == object)} AS c{k}" for k, a in enumerate(arrays)
                )
                database.execute(
                    f"{'INSERT INTO rows' if names else 'CREATE TABLE rows AS'} SELECT {typed} FROM batch"
                )
                names = [name for own, _ in blocks for name in own]
                _check_unique([name.lower() for name in names], "Parquet")
                database.execute(f"SET memory_limit = '{400 + len(names) * worker_count(None)}MB'")
            named = ", ".join(f"c{k} AS {identifier(name)}" for k, name in enumerate(names))
            rows = max(2048, min(122_880, 8_000_000 // len(names)))
            options = f"FORMAT parquet, USE_TMP_FILE false, ROW_GROUP_SIZE {rows}"
            database.execute(
                f"COPY (SELECT {named} FROM rows) TO {literal(str(path.absolute()))} ({options})"
            )
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise OSError(str(error).splitlines()[0]) from error


def _for_parquet(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind == "m":
        return column / np.timedelta64(1, "s")
    return column.astype("M8[us]") if column.dtype.kind == "M" else np.ascontiguousarray(column)


def _check_unique(names: list[str], kind: str) -> None:
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(f"Two columns would both be named {twice!r}, which {kind} cannot hold. Write CSV.")
