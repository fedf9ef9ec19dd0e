"""How much input is taken. Each limit lies well above real use; docs/input.md lists them."""

from wayprint.runtime.errors import InputError

MOST_POINTS_IN_MEMORY = 500_000_000
MOST_TRACKS = 100_000_000
MOST_COLUMNS = 16_384
MOST_ROW_BYTES = 16 << 20
MOST_DOCUMENT_BYTES = 1 << 30  # for the formats that are parsed whole
MOST_SHEET_CELLS = 30_000_000
MOST_NESTING = 100
# Real tables pack up to about 50 to 1, and deflate can reach 1,000 to 1.
MOST_PACKING = 150
_ALWAYS_UNPACKED = 32 << 20


def check_unpacked(name: str, unpacked: int, packed: int) -> None:
    """Refuse a file that swells as no real data does."""
    if unpacked > max(_ALWAYS_UNPACKED, MOST_PACKING * packed):
        raise InputError(
            f"{name} unpacks to more than {MOST_PACKING} times its size, which is the limit. If you trust "
            "it, save it without compression."
        )


def check_columns(name: str, count: int) -> None:
    """Refuse a table that is far wider than one of points."""
    if count > MOST_COLUMNS:
        raise InputError(f"{name} has more than {MOST_COLUMNS:,} columns. Give it one row a point.")


def check_document(name: str, size: int) -> None:
    """Refuse a file that is too large to be parsed whole."""
    if size > MOST_DOCUMENT_BYTES:
        raise InputError(
            f"{name} holds more than {MOST_DOCUMENT_BYTES >> 30} GB, the limit for its format. Cut it into "
            "several files, or save it as CSV or Parquet."
        )
