"""Methods, features and metrics as they are written on the command line: ``name:key=value,...``."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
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


def build_all(
    flag: str, specs: list[str], choices: Mapping[str, str], seed: int, checkpoint: Path | None = None
) -> dict[str, Any]:
    """The estimator that each spec names, with the seed and the checkpoint if it has a use for them."""
    defaults = {"random_state": seed, "checkpoint": checkpoint}
    estimators = {}
    for spec in specs:
        name, parameters = parse_spec(spec)
        estimator = getattr(wayprint, choices[check_choice(flag, name, choices)])()
        known = estimator.get_params()
        for key in parameters:
            check_choice(f"A parameter of {flag} {name}", key, known)
        settings = {key: defaults[key] for key in defaults if key in known} | parameters
        estimators[spec] = estimator.set_params(**settings)
    if checkpoint and not any(hasattr(estimator, "checkpoint") for estimator in estimators.values()):
        raise InputError(f"--checkpoint is for a movelet search. Add {flag} movelets, or leave it out.")
    return estimators


def _value(text: str) -> Any:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return _WORDS.get(text.lower(), text)
