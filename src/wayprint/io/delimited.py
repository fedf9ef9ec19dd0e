"""CSV and TSV.

A kernel finds the fields, because the general parsers spend longer on that alone than all of ``read``
may take (benchmarks/reading.py). The standard library parses the few lines up to the header.
"""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from wayprint.io import limits
from wayprint.io.cells import Cells
from wayprint.io.names import MOST_TITLE_ROWS, header_score
from wayprint.io.octets import byte_at, skip
from wayprint.io.options import Options
from wayprint.io.streams import ahead, name_of, utf8_blocks
from wayprint.io.tables import CHUNK_ROWS, Chunk, Table
from wayprint.runtime.errors import InputError, counted
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.trajectories import Remark

_HEADER_BYTES = 1 << 19
_SEPARATORS = ",;\t| "
_LINE_FEED, _RETURN, _SPACE, _QUOTE, _HASH, _BACKTICK, _ESCAPE = b'\n\r "#`\x1b'
# What a row turned out to be.
_WHOLE, _SHORT, _COMMENT, _LONG, _BAD_QUOTE = range(5)


def open_table(path: Path, options: Options) -> Table:
    name, blocks = name_of(path), utf8_blocks(path, options.encoding)
    head = next(blocks, b"")
    lines = head[:_HEADER_BYTES].splitlines(keepends=True)[: 2 * MOST_TITLE_ROWS]
    separator, names, titles, used = _header(name, lines, options)

    def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
        slots = np.array([wanted.index(column) if column in wanted else -1 for column in names], np.int64)
        body = chain([head[sum(map(len, lines[:used])) :]], blocks)
        for cells, numbers, kinds in ahead(path, _rows(name, body, ord(separator), slots, used + 1)):
            chunk = Chunk(dict(zip(wanted, cells, strict=True)), _by_line(name, numbers))
            yield _checked(table, chunk, kinds) if kinds.any() else chunk

    table = Table(name, names, chunks)
    if titles:
        table.tally.add(Remark("skipped", "rows above the header, skipped", titles, f"{name}, line 1"))
    return table


def _by_line(name: str, numbers: Any) -> Any:
    return lambda row: f"{name}, line {numbers[row]}"


def _header(name: str, lines: list[bytes], options: Options) -> tuple[str, list[str], int, int]:
    """The separator and the row that give most known names, the rows above it, and the lines used."""
    texts, best = [line.decode(errors="replace").replace("\0", "") for line in lines], None
    together = "".join(texts)
    for separator in (mark for mark in _SEPARATORS if mark == "," or mark in together):
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for above, row in enumerate(islice(filter(any, reader), MOST_TITLE_ROWS)):
                names = [cell.strip() for cell in row[: limits.MOST_COLUMNS + 1]]
                rank = header_score(names, options), -above, separator != " " and len(names)
                if best is None or rank > best[0]:
                    best = rank, (separator, names, above, reader.line_num)
                if rank[0] >= 3 or (best[0][0] >= 3 and above >= -best[0][1]):
                    break
    if best is None or not any(best[1][1]):
        raise InputError(f"{name} is empty, or not a table. It needs a header row, and then one row a point.")
    names = best[1][1]
    limits.check_columns(name, len(names))
    while not names[-1]:
        names.pop()
    return best[1]


def _rows(name: str, blocks: Iterator[bytes], separator: int, slots: Any, line: int) -> Iterator[Any]:
    """Yield the wanted columns of some rows, their line numbers and their kinds."""
    rest = b""
    for block in chain(blocks, [None]):
        # The kernel stops at line ends alone, so the last one is added here.
        text = rest + (b"\n" if block is None else block)
        # A return at the very end may be half of a line end.
        at, end = 0, max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        data, count, room = np.frombuffer(text, np.uint8), 0, 0
        while at < end and count == room:
            room = min(CHUNK_ROWS, end - at)
            starts, ends = np.empty((2, slots.max() + 1, room), np.int64)
            numbers, kinds = np.empty(room, np.int64), np.empty(room, np.uint8)
            count, at, line = _split(data, at, end, line, separator, slots, starts, ends, numbers, kinds)
            if count:
                cells = [Cells(data, a[:count], b[:count], True) for a, b in zip(starts, ends, strict=True)]
                yield cells, numbers[:count], kinds[:count]
        rest = text[at:]
        if len(rest) > limits.MOST_ROW_BYTES or (block is None and rest):
            raise InputError(
                f"{name}, line {line}: the row does not end, or not within the limit of "
                f"{limits.MOST_ROW_BYTES >> 20} MB. Look there for a quote that is never closed."
            )


def _checked(table: Table, chunk: Chunk, kinds: Any) -> Chunk:
    if kinds.max() >= _LONG:
        row = int((kinds >= _LONG).argmax())
        raise InputError(
            f"{chunk.where(row)} has more fields than the header's {counted(len(table.names), 'column')}. "
            "Put quotes around each value that holds the separator, such as a decimal comma."
            if kinds[row] == _LONG
            else f"{chunk.where(row)}: text follows a closing quote. Double each quote within a quoted value."
        )
    table.tally.count("skipped", "comment lines skipped", kinds == _COMMENT, chunk.where)
    table.tally.count("short-row", "rows with fewer fields than the header", kinds == _SHORT, chunk.where)
    return chunk.take(kinds != _COMMENT)


@inline
def _is_padding(byte: int) -> bool:
    return byte <= _SPACE and byte != _ESCAPE  # some exports end in nulls or Ctrl-Z


@inline
def _ends_field(byte: int, separator: int) -> bool:
    return byte == separator or (byte <= _RETURN and (byte == _LINE_FEED or byte == _RETURN))  # noqa: SIM109


@uncounted_kernel
def _split(
    data: Any,
    at: int,
    end: int,
    line: int,
    separator: int,
    slots: Any,
    starts: Any,
    ends: Any,
    numbers: Any,
    kinds: Any,
) -> tuple[int, int, int]:
    """Note the trimmed span of each wanted field, leaving out blank rows. ``data[:end]`` ends a line.

    Return the number of rows, and the place and the line at which to go on.
    """
    count = 0
    while at < end and count < len(numbers):
        row_start, row_line, field, filled, kind = at, line, 0, 0, _WHOLE
        while True:
            while byte_at(data, at) == _SPACE:
                at += 1
            first = last = at
            enclosed = byte_at(data, at) == _QUOTE
            if enclosed:
                first = at + 1
                at = skip(data, first, _QUOTE)
                while byte_at(data, at) != _QUOTE or byte_at(data, at + 1) == _QUOTE:
                    line += byte_at(data, at) == _LINE_FEED
                    at += 2 if byte_at(data, at) == _QUOTE else 1
                    if at == end:
                        return count, row_start, row_line
                    at = skip(data, at, _QUOTE)
                last, at = at, at + 1
                while byte_at(data, at) == _SPACE and separator != _SPACE:
                    at += 1
                if not _ends_field(byte_at(data, at), separator):
                    kind = _BAD_QUOTE
            at = skip(data, at, separator)
            while not _ends_field(byte_at(data, at), separator):
                at = skip(data, at + 1, separator)
            last = last if enclosed else at
            while first < last and _is_padding(byte_at(data, last - 1)):
                last -= 1
            while first < last and _is_padding(byte_at(data, first)):
                first += 1
            filled = field + 1 if first < last else filled
            if field < len(slots) and slots[field] >= 0:
                starts[slots[field], count], ends[slots[field], count] = first, last
            field, at = field + 1, at + 1
            if byte_at(data, at - 1) != separator:
                break
        at += byte_at(data, at - 1) == _RETURN and at < end and byte_at(data, at) == _LINE_FEED
        line += 1
        if field < len(slots):
            opening = byte_at(data, row_start)
            kind = _COMMENT if opening == _HASH or opening == _BACKTICK else max(kind, _SHORT)  # noqa: SIM109
            for absent in range(field, len(slots)):
                if slots[absent] >= 0:
                    starts[slots[absent], count] = ends[slots[absent], count] = 0
        numbers[count], kinds[count] = row_line, max(kind, _LONG) if filled > len(slots) else kind
        count += filled > 0 or kind == _BAD_QUOTE
    return count, at, line
