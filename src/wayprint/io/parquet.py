"""Parquet, through DuckDB."""

import glob
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wayprint.io import limits
from wayprint.io.cells import Cells, Column, column_of
from wayprint.io.options import Options
from wayprint.io.tables import Chunk, Table
from wayprint.runtime.blocks import report_progress, worker_count
from wayprint.runtime.errors import InputError

_ROWS_AT_ONCE = 1 << 19
_ZONED = "TIMESTAMP WITH TIME ZONE"
_TYPED = re.compile(r"U?(TINYINT|SMALLINT|INTEGER|BIGINT)|DOUBLE|FLOAT|DATE|INTERVAL|TIMESTAMP[\w ]*")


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
    name, pattern = str(path), literal(glob.escape(str(path.resolve())))  # DuckDB takes a path for a pattern
    connection = connect(enable_external_file_cache="false")
    connection.execute("SET parquet_metadata_cache = true")
    source = f"read_parquet({pattern}, hive_partitioning = false)"
    with _explained(name):
        sizes = f"SELECT sum(total_uncompressed_size) FROM parquet_metadata({pattern})"
        unpacked = connection.execute(sizes).fetchone()[0] or 0
        total = connection.execute(f"SELECT num_rows FROM parquet_file_metadata({pattern})").fetchone()[0]
        limits.check_unpacked(name, max(unpacked, 4 * total), path.stat().st_size)
        types = dict(row[:2] for row in connection.execute(f"DESCRIBE FROM {source}").fetchall())

    def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
        with connection:
            for start in range(0, total, _ROWS_AT_ONCE):
                stop = min(start + _ROWS_AT_ONCE, total)
                rows = f"{source} WHERE file_row_number >= {start} AND file_row_number < {stop}"
                with _explained(name):
                    columns = _fetch(
                        connection, {column: types[column] for column in wanted}, rows, stop - start
                    )
                if total > 4 * _ROWS_AT_ONCE:
                    report_progress(f"Reading {path.name}", stop, total)
                yield Chunk(columns, _by_row(name, start))

    return Table(name, list(types), chunks, utc={column for column in types if types[column] == _ZONED})


def identifier(name: str) -> str:
    """A column's name, quoted for a query."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Text, quoted for a query."""
    return "'" + text.replace("'", "''") + "'"


def _by_row(name: str, start: int) -> Any:
    return lambda row: f"{name}, row {start + row + 1}"


def _fetch(connection: Any, types: dict[str, str], rows: str, count: int) -> dict[str, Column]:
    """Some rows of these columns. Text that repeats comes as codes, which spares a string for each row."""
    terms, words = {}, {}
    for number, (column, kind) in enumerate(types.items()):
        typed = _TYPED.fullmatch(kind)
        term = terms[column] = identifier(column) if typed else f"coalesce({identifier(column)}::VARCHAR, '')"
        if typed or count < 10_000:
            continue
        if connection.execute(f"SELECT approx_count_distinct({term}) FROM {rows}").fetchone()[0] < count / 20:
            connection.execute(
                f"CREATE OR REPLACE TYPE words{number} AS ENUM (SELECT DISTINCT {term} FROM {rows})"
            )
            words[column] = Cells.of(
                connection.execute(f"SELECT enum_range(NULL::words{number})").fetchone()[0]
            )
            terms[column] = f"enum_code({term}::words{number})"
    selected = ", ".join(f"{term} AS c{number}" for number, term in enumerate(terms.values()))
    arrays = zip(
        terms, connection.execute(f"SELECT {selected} FROM {rows}").fetchnumpy().values(), strict=True
    )
    return {column: words[column][array] if column in words else column_of(array) for column, array in arrays}


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import duckdb

    try:
        yield
    except (duckdb.Error, UnicodeError) as error:
        reason = str(error).splitlines()[0][:200]
        raise InputError(f"{name} cannot be read as Parquet ({reason}). Copy or export it again.") from None
