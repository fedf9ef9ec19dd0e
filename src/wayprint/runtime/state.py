"""What a model file may hold. Kernels trust their indices, so all of it is checked on loading."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wayprint.runtime.errors import ModelFileError

STORED: dict[str, type] = {}


def stored[Class: type](name: str) -> Callable[[Class], Class]:
    """Let model files hold this dataclass or estimator, under a name that must never change.

    The name starts with the package that has to be imported to find the class, as in ``"learners.Forest"``.
    """

    def register(cls: Class) -> Class:
        STORED[name] = cls
        return cls

    return register


def expect(condition: object, what: str) -> None:
    """Refuse state for which the condition is false; ``what`` names the faulty part."""
    if not condition:
        raise ModelFileError(f"it holds invalid {what}")


def expect_array(
    array: Any, what: str, dtype: Any, *shape: int | None, within: tuple[float, float] | None = None
) -> None:
    """Refuse anything but an array of this type and shape, with values in ``[low, high)`` if given.

    ``None`` in the shape allows any size.
    """
    expect(isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape), what)
    expect(all(want is None or want == got for want, got in zip(shape, array.shape, strict=True)), what)
    if within is not None and array.size:
        expect(within[0] <= array.min() and array.max() < within[1], what)


def expect_offsets(offsets: Any, what: str, total: int, least: int = 1) -> None:
    """Refuse offsets that do not cut ``total`` items into runs of at least ``least``."""
    expect_array(offsets, what, np.int64, None, within=(0, total + 1))
    expect(len(offsets) and offsets[0] == 0 and offsets[-1] == total, what)
    expect((np.diff(offsets) >= least).all(), what)
