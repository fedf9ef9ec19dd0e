"""A fitted model as a tree of JSON values and a list of arrays.

Lists, text, whole numbers, finite floats, booleans and null stand for themselves. Anything else is an
object whose ``"type"`` is one of the words below, or the name of a class marked with ``stored``.
"""

import math
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import ModelFileError
from wayprint.runtime.state import STORED

# scikit-learn's containers hold nothing but their parts, so they are rebuilt from their parameters.
CONTAINERS = {"Pipeline": "steps", "FeatureUnion": "transformer_list"}
# Parameters that tell of the trainer's machine. A file neither gives them away nor imposes them.
LOCAL = ("n_jobs", "checkpoint", "memory")


def encode_model(model: Any) -> tuple[Any, list[NDArray[Any]]]:
    """Return the tree, and the arrays that it refers to by position."""
    if not hasattr(model, "fit"):
        raise ModelFileError(f"save takes a fitted model, then a path; got {type(model).__name__} first.")
    encoder = _Encoder()
    tree = encoder.encode(model)
    if not is_fitted(model):
        raise ModelFileError(f"This {type(model).__name__} is not fitted. Call fit before saving it.")
    return tree, encoder.arrays


def is_fitted_name(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def is_fitted(model: Any) -> bool:
    """Whether a model can be used. Only an estimator that is another's parameter may lack its state."""
    if parts := CONTAINERS.get(type(model).__name__):
        return all(isinstance(part, str) or is_fitted(part) for _, part in getattr(model, parts))
    return hasattr(model, "fit") and any(map(is_fitted_name, vars(model)))


class _Encoder:
    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []
        self._names = {cls: name for name, cls in STORED.items()}
        self._numbers: dict[int, int] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"type": "float", "value": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"type": "tuple", "items": self.encode(list(value))}
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {"type": "dict", "items": self._each(value)}
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, np.random.RandomState | np.random.Generator):
            return None  # it steers fitting alone
        return self._object(value)

    def _each(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: self.encode(value) for name, value in values.items()}

    def _array(self, array: NDArray[Any]) -> Any:
        if array.dtype.kind not in "biuf":
            return {"type": "texts", "items": self.encode(array.tolist())}
        number = self._numbers.setdefault(id(array), len(self.arrays))
        if number == len(self.arrays):
            self.arrays.append(array)
        return {"type": "array", "number": number}

    def _object(self, value: Any) -> Any:
        cls = type(value)
        if cls.__module__ == "sklearn.pipeline" and cls.__name__ in CONTAINERS:
            parameters = {name: v for name, v in value.get_params(deep=False).items() if name not in LOCAL}
            return {"type": cls.__name__, "parameters": self._each(parameters)}
        if cls not in self._names:
            advice = (
                "Save its best_estimator_."
                if hasattr(value, "best_estimator_")
                else "Use a named estimator or metric, such as 'forest', or keep the model with pickle."
            )
            name = getattr(value, "__name__", cls.__name__)
            raise ModelFileError(f"A model file holds no code, so it cannot hold {name}. {advice}")
        if is_dataclass(value):
            values = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
            return {"type": self._names[cls], "fields": self._each(values)}
        state = {name: item for name, item in vars(value).items() if is_fitted_name(name)}
        parameters = {name: item for name, item in value.get_params(deep=False).items() if name not in LOCAL}
        return {"type": self._names[cls], "parameters": self._each(parameters), "state": self._each(state)}
