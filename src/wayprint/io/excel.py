"""Workbooks, through calamine."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from wayprint.io import names
from wayprint.io.cells import column_of, spell
from wayprint.io.excel_size import check_size
from wayprint.io.options import Options
from wayprint.io.streams import ZIP_ERRORS, whole
from wayprint.io.tables import Chunk, Table
from wayprint.runtime.errors import InputError, listed
from wayprint.trajectories import Remark


def open_table(path: Path, options: Options) -> Table:
    content = whole(path)
    with _explained(path):
        check_size(str(path), content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            title: _rows(book.get_sheet_by_name(title, load_merged_cells=True))
            for title in _titles(path, book, options.sheet)
        }
    headers = {title: _header(rows, options) for title, rows in sheets.items() if rows}
    if not headers:
        raise InputError(f"{path} is empty. It needs a header row, and then one row a point.")
    title = max(headers, key=lambda title: headers[title][0])
    name, above = f"{path}, sheet {title!r}", headers[title][1]
    numbers, rows = zip(*sheets[title][above:], strict=True)
    header = [spell(cell).strip() for cell in rows[0]]

    def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
        slots = {column: header.index(column) for column in wanted}
        cells = {
            column: [None if row[k] == "" else row[k] for row in rows[1:]] for column, k in slots.items()
        }
        columns = {column: column_of(values) for column, values in cells.items()}
        yield Chunk(columns, lambda row: f"{name}, row {numbers[row + 1]}")

    table = Table(name, header, chunks)
    if above:
        table.tally.add(Remark("skipped", "rows above the header, skipped", above, f"{name}, row 1"))
    if others := [other for other in headers if other != title]:
        what = "other sheets, skipped (choose with --sheet)"
        table.tally.add(Remark("skipped", what, len(others), f"{path}, sheet {others[0]!r}"))
    return table


def _titles(path: Path, book: Any, wanted: str | None) -> list[str]:
    if wanted is None:
        return book.sheet_names
    if (title := names.find(wanted, book.sheet_names)) is None:
        raise InputError(f"{path} has the sheets {listed(book.sheet_names)}. Name one of them with --sheet.")
    return [title]


def _rows(sheet: Any) -> list[tuple[int, list[Any]]]:
    """The rows that are not blank, with their numbers. Cells merged downwards all get their one value."""
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    room = sheet.height * sheet.width  # ranges that overlap could take any time
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width and room > 0:
            for row in (merged := rows[first - top : last - top + 1]):
                row[column - left] = merged[0][column - left]
            room -= len(merged)
    return [(number, row) for number, row in enumerate(rows, start=top + 1) if row.count("") < len(row)]


def _header(rows: list[tuple[int, list[Any]]], options: Options) -> tuple[int, int]:
    """How many known names the likeliest header has, and how many rows lie above it."""
    texts = ([cell for cell in row if type(cell) is str] for _, row in islice(rows, names.MOST_TITLE_ROWS))
    scores = [names.header_score(row, options) for row in texts]
    return max(scores), int(np.argmax(scores))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, (CalamineError, *ZIP_ERRORS)) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{path} cannot be read as a workbook ({str(error)[:200]}). Save it as xlsx, with no password."
        ) from None
