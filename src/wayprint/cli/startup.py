"""A quicker start for short commands."""

import sys
from importlib import import_module
from types import ModuleType

_UNUSED = ("pandas", "scipy.stats")


def import_scikit_learn() -> None:
    """Version 1.9 imports two large modules that it does not yet use, which is a third of a prediction.

    It gets empty ones. Whatever imports them afterwards, scikit-learn included, gets the real ones.
    """
    from importlib.metadata import version

    if not version("scikit-learn").startswith("1.9."):
        return
    withheld = [name for name in _UNUSED if name not in sys.modules]
    sys.modules.update({name: ModuleType(name) for name in withheld})
    try:
        import_module("sklearn.base")
    finally:
        for name in withheld:
            del sys.modules[name]
