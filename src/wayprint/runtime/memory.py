"""Refusing work that cannot fit in memory, before it starts."""

from wayprint.runtime.errors import InputError

_ALWAYS_FITS = 100e6


def fits(size: float) -> bool:
    """Whether this many more bytes can be held."""
    return size <= _ALWAYS_FITS or size <= _available()


def check_fits(size: float, what: str, advice: str) -> None:
    if not fits(size):
        needed, free = f"{size / 1e9:,.1f} GB", f"{_available() / 1e9:,.1f} GB"
        raise InputError(f"{what} needs {needed} of memory, and {free} is available. {advice}")


def _available() -> int:
    import psutil

    return psutil.virtual_memory().available
