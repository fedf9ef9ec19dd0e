"""From the tree of a model file back to objects, trusting nothing in it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from wayprint.runtime.state import STORED, expect
from wayprint.storage.encoding import CONTAINERS, LOCAL, is_fitted_name

# The only modules that a file can cause to be imported.
PACKAGES = ("auto", "distances", "features", "landmarks", "learners", "movelets", "neighbors", "trajectories")
DEEPEST = 40

_hints = cache(get_type_hints)


def decode(node: Any, array: Callable[[int], Any], depth: int = 0) -> Any:
    """Rebuild a value; ``array`` fetches an array by its number."""
    expect(depth < DEEPEST, "nesting")
    if isinstance(node, list):
        return [decode(item, array, depth + 1) for item in node]
    if not isinstance(node, dict):
        return node

    def each(key: str) -> dict[str, Any]:
        expect(key != "parameters" or not set(LOCAL) & set(node[key]), "parameters")
        return {name: decode(item, array, depth + 1) for name, item in node[key].items()}

    match node["type"]:
        case "float":
            return float(node["value"])
        case "tuple":
            return tuple(decode(list(node["items"]), array, depth + 1))
        case "dict":
            return each("items")
        case "array":
            return array(node["number"])
        case "texts":
            expect(not any(isinstance(item, list | dict) for item in node["items"]), "text")
            return np.array(list(node["items"]), dtype=object)
        case name if name in CONTAINERS:
            return _container(name, each("parameters"))
    cls = _stored_class(node["type"])
    if hasattr(cls, "__dataclass_fields__"):
        return _checked(cls(**_typed(cls, each("fields"))))
    estimator, state = cls(**each("parameters")), _typed(cls, each("state"))
    expect(all(map(is_fitted_name, state)), "fitted state")
    vars(estimator).update(state)
    return _checked(estimator) if state else estimator


def _container(name: str, parameters: dict[str, Any]) -> Any:
    parts, weights = parameters[CONTAINERS[name]], parameters.get("transformer_weights")
    expect(parts and _fits(parts, list[tuple[str, Any]]) and _fits(weights, dict[str, float] | None), name)
    for number, (_, part) in enumerate(parts, start=1):
        last = name == "Pipeline" and number == len(parts)
        expect(part in ("passthrough", "drop") or hasattr(part, "fit" if last else "transform"), name)
    return getattr(import_module("sklearn.pipeline"), name)(**parameters)


def _stored_class(name: str) -> Any:
    package = name.partition(".")[0]
    if package in PACKAGES:
        import_module(f"wayprint.{package}")
    expect(name in STORED, f"class {name!r}")
    return STORED[name]


def _checked(value: Any) -> Any:
    if hasattr(value, "check_state"):
        value.check_state()
    return value


def _typed(cls: Any, values: dict[str, Any]) -> dict[str, Any]:
    for name, value in values.items():
        expect(_fits(value, _hints(cls).get(name, Any)), f"{cls.__name__}.{name}")
    return values


def _fits(value: Any, hint: Any) -> bool:
    """Whether a value is of its annotated type. The contents of arrays are for ``check_state``."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    origin = get_origin(getattr(origin, "__value__", None)) or origin  # NDArray is an alias in later NumPy
    if origin in (Union, UnionType):
        return any(_fits(value, option) for option in arguments)
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return True
    if not issubclass(type(value), (int, float) if origin is float else origin):
        return False
    if origin is dict and arguments:
        return all(_fits(item, arguments[1]) for item in value.values())
    if origin is tuple and arguments and arguments[-1] is not Ellipsis:
        return len(value) == len(arguments) and all(map(_fits, value, arguments, strict=True))
    return origin not in (list, tuple) or not arguments or all(_fits(item, arguments[0]) for item in value)
