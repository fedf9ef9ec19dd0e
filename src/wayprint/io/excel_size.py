"""How much memory a workbook would take, learned before it is opened.

calamine unpacks whatever it is given, allots every cell up to the farthest, and copies a shared string into
each cell that uses it. If memory runs out, it ends the process.
"""

import io
import re
import zipfile

from wayprint.io import limits
from wayprint.runtime.errors import InputError

_TAG = rb"<(?:\w{1,40}:)?%s\b"
_PLACE = rb"""\sr\s*=\s*["']"""
_COLUMN, _ROW = re.compile(_PLACE + rb"\$?([A-Za-z]+)"), re.compile(_PLACE + rb"[A-Za-z$]*(\d+)")
# A row or a cell that does not give its place follows the one before it.
_NEXT_ROW, _NEXT_CELL = (re.compile(_TAG % tag + rb"(?![^<>]*%s)" % _PLACE) for tag in (b"row", b"c"))
_SHARED = re.compile(rb"""["']s["'][^<>]{0,200}>\s*<[\w:]+>\s*(\d{1,9})""")


def check_size(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        limits.check_unpacked(name, unpacked, len(content))
        limits.check_document(name, unpacked)
        if {"xl/workbook.bin", "content.xml"} & {member.filename.lower() for member in members}:
            raise InputError(f"{name} is a workbook of another kind. Save it as xlsx or CSV.")
        # A member that lies about its size fails its checksum.
        texts = [archive.open(member).read(member.file_size + 1) for member in members]
    if (cells := sum(map(_cells, texts))) > limits.MOST_SHEET_CELLS:
        raise InputError(
            f"{name} spans {cells:,} cells, and the limit is {limits.MOST_SHEET_CELLS:,}. Delete the rows "
            "and columns beyond the table, or save it as CSV."
        )
    sizes = dict(enumerate(len(item) for text in texts for item in re.split(_TAG % b"si", text)[1:]))
    limits.check_document(name, sum(sizes.get(int(k), 0) for text in texts for k in _SHARED.findall(text)))


def _cells(text: bytes) -> int:
    letters = max({*_COLUMN.findall(text)}, key=lambda found: (len(found), found.upper()), default=b"")
    width = sum((letter % 32) * 26**place for place, letter in enumerate(letters[:-9:-1]))
    height = max((int(row[:12]) for row in {*_ROW.findall(text)}), default=0)
    if _NEXT_CELL.search(text):
        width += max(len(_NEXT_CELL.findall(row)) for row in re.split(_TAG % b"row", text))
    return width * (height + len(_NEXT_ROW.findall(text)))
