"""Parquet, through DuckDB."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wayprint.io import limits
from wayprint.io.cells import column_of
from wayprint.io.options import Options
from wayprint.io.tables import Chunk, Table
from wayprint.runtime.blocks import report_progress, worker_count
from wayprint.runtime.errors import InputError

_ROWS_AT_ONCE = 1 << 19
_ZONED = "TIMESTAMP WITH TIME ZONE"
_INTEGERS = {sign + size for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")}


def connect(**settings: str) -> Any:
    """A private DuckDB that installs and prints nothing."""
    import duckdb

    quiet = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
    connection = duckdb.connect(
        config={**quiet, "temp_directory": "", "threads": str(worker_count(None)), **settings}
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


def open_table(path: Path, options: Options) -> Table:
    name, pattern = str(path), glob.escape(str(path.resolve()))  # DuckDB takes every path for a pattern
    connection = connect(enable_external_file_cache="false")
    source = "read_parquet($1, hive_partitioning = false)"
    with _explained(name):
        sizes = "SELECT sum(total_uncompressed_size) FROM parquet_metadata($1)"
        unpacked = connection.execute(sizes, [pattern]).fetchone()[0] or 0
        total = connection.execute("SELECT num_rows FROM parquet_file_metadata($1)", [pattern]).fetchone()[0]
        limits.check_unpacked(name, max(unpacked, 4 * total), path.stat().st_size)
        types = dict(row[:2] for row in connection.execute(f"DESCRIBE FROM {source}", [pattern]).fetchall())

    def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
        columns = ", ".join(f"{_plain(column, types[column])} AS c{k}" for k, column in enumerate(wanted))
        query = f"SELECT {columns} FROM {source} WHERE file_row_number >= $2 AND file_row_number < $3"
        with connection:
            for start in range(0, total, _ROWS_AT_ONCE):
                stop = min(start + _ROWS_AT_ONCE, total)
                with _explained(name):
                    arrays = connection.execute(query, [pattern, start, stop]).fetchnumpy().values()
                if total > 4 * _ROWS_AT_ONCE:
                    report_progress(f"Reading {path.name}", stop, total)
                yield Chunk(dict(zip(wanted, map(column_of, arrays), strict=True)), _by_row(name, start))

    return Table(name, list(types), chunks, utc={column for column in types if types[column] == _ZONED})


def identifier(name: str) -> str:
    """A column's name, quoted for a query."""
    return '"' + name.replace('"', '""') + '"'


def _by_row(name: str, start: int) -> Any:
    return lambda row: f"{name}, row {start + row + 1}"


def _plain(column: str, kind: str) -> str:
    """An expression that gives the column as numbers, times or text."""
    if kind in _INTEGERS or kind in ("DOUBLE", "FLOAT", "DATE", "INTERVAL") or kind.startswith("TIMESTAMP"):
        return identifier(column) if not kind.endswith("]") else f"{identifier(column)}::VARCHAR"
    return f"{identifier(column)}::VARCHAR"


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import duckdb

    try:
        yield
    except (duckdb.Error, UnicodeError) as error:
        reason = str(error).splitlines()[0][:200]
        raise InputError(f"{name} cannot be read as Parquet ({reason}). Copy or export it again.") from None
