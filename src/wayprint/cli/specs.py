"""Methods, features and metrics as they are written on the command line: ``name:key=value,...``."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import wayprint
from wayprint.runtime.errors import InputError, check_choice

METHODS = {
    "auto": "AutoClassifier",
    "landmarks": "LandmarkClassifier",
    "neighbors": "NeighborsClassifier",
    "movelets": "MoveletClassifier",
}
FEATURES = {
    "motion": "MotionFeatures",
    "endpoints": "EndpointFeatures",
    "shape": "ShapeFeatures",
    "aspects": "AspectFeatures",
    "landmarks": "LandmarkFeatures",
    "movelets": "MoveletFeatures",
}

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}


def parse_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """Return the name and its parameters.

    >>> parse_spec("erp:gap=(0,0.5),n-neighbors=3,debias=true")
    ('erp', {'gap': (0, 0.5), 'n_neighbors': 3, 'debias': True})
    """
    name, _, rest = spec.partition(":")
    parameters = {}
    # A comma starts the next parameter only where a key follows, so values may hold commas.
    for pair in re.split(r",(?=\s*[A-Za-z_])", rest) if rest.strip() else ():
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise InputError(f"Could not read {pair!r} in {spec!r}. Write it as name:key=value,key=value.")
        parameters[key.replace("-", "_")] = _value(value)
    return name.strip().lower(), parameters


def build(flag: str, spec: str, choices: Mapping[str, str], seed: int, **defaults: Any) -> Any:
    """The estimator that a spec names, with the seed and those of the defaults that it has parameters for."""
    name, parameters = parse_spec(spec)
    estimator = getattr(wayprint, choices[check_choice(flag, name, choices)])()
    known = estimator.get_params()
    for key in parameters:
        check_choice(f"A parameter of {flag} {name}", key, known)
    defaults = {"random_state": seed, **defaults}
    return estimator.set_params(**{key: defaults[key] for key in defaults if key in known} | parameters)


def _value(text: str) -> Any:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return _WORDS.get(text.lower(), text)
