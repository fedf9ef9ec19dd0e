"""The keywords of ``read``: checked, and completed from what a model remembers."""

import codecs
import zoneinfo
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import timedelta
from typing import Any

import numpy as np

from wayprint import prepare
from wayprint.prepare.quantities import measure
from wayprint.runtime.errors import InputError, check_choice, check_switch
from wayprint.trajectories import Recipe, Trajectories
from wayprint.trajectories.aspects import KINDS

ROLES = ("id", "label", "time", "lon", "lat", "x", "y", "group", "fold_column")
TIME_UNITS = ("ns", "us", "ms", "s", "min", "h", "d", "excel")
DATE_ORDERS = ("dmy", "mdy", "ymd")
_CHOICES = {"time_unit": TIME_UNITS, "date_order": DATE_ORDERS, "decimal": (".", ",")}
# What a model imposes on new files. How its own files were spelled, it only suggests.
_BINDING = ("aspects", "time_unit", "timezone", "no_time", "position", "crs")
_SUGGESTED = (*ROLES, "time_unit", "date_order")


@dataclass(frozen=True)
class Options:
    """The keywords that :func:`wayprint.read` documents, and what ``like=`` adds to them."""

    id: Any = None
    label: str | None = None
    time: Any = None
    lon: str | None = None
    lat: str | None = None
    x: str | None = None
    y: str | None = None
    aspects: tuple[tuple[str, str], ...] = ()
    labels: Any = None
    group: str | None = None
    fold_column: str | None = None
    time_unit: str | None = None
    timezone: str | None = None
    no_time: bool = False
    position: bool = True
    crs: str | None = None
    split_on_label: bool = False
    date_order: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    recordings: bool = False
    descriptor: Any = None

    preparation: dict[str, Any] = field(default_factory=dict, metadata={"derived": True})
    steps: tuple[Any, ...] = field(default=(), metadata={"derived": True})
    predicting: bool = field(default=False, metadata={"derived": True})
    # Empty without like=. It then holds "geographic", "own_ids", "dated" and whatever the model suggests.
    remembered: dict[str, Any] = field(default_factory=dict, metadata={"derived": True})

    def named(self, role: str) -> list[str]:
        """The columns that the user gave for a role."""
        return _names(getattr(self, role))

    def suggested(self, role: str) -> list[str]:
        """The columns that had a role in the model's training data."""
        return _names(self.remembered.get(role))

    def recipe(self, columns: Mapping[str, Any], guessed: Mapping[str, str]) -> Recipe:
        """What a model needs to read new files in the same way. It holds no paths."""
        options = {name: getattr(self, name) for name in (*_BINDING, "split_on_label", "date_order")}
        options |= {"aspects": [list(pair) for pair in self.aspects], **columns, **guessed}
        options |= {role: "" for role in ROLES if getattr(self, role) == ""}
        options |= {"guessed": list(guessed), **self.preparation}
        return Recipe({name: value for name, value in options.items() if value not in (None, [])})


KEYWORDS = (*(each.name for each in fields(Options) if not each.metadata), *prepare.OPTIONS)


def resolve(keywords: Mapping[str, Any], like: Any = None) -> Options:
    """Check the keywords, and lay them over those of a model."""
    for keyword in keywords:
        check_choice("A keyword of read", keyword, KEYWORDS)
    given = {keyword: value for keyword, value in keywords.items() if value is not None}
    if given.get("time") is False:
        given = {**given, "time": None, "no_time": True}
    if like is None:
        return _checked(given)
    schema = schema_of(like)
    saved, steps = schema.recipe.options, schema.recipe.steps
    if not isinstance(saved, dict) or not isinstance(saved.get("guessed", []), list):
        raise InputError("The model's record of how it was read is damaged. Train it again.")
    remembered = {name: _valid(name, saved[name]) for name in _SUGGESTED if saved.get(name) is not None}
    remembered |= {name: saved.get(name) is True for name in ("own_ids", "dated")}
    remembered["geographic"] = schema.geographic
    binding = [name for name in (*_BINDING, *prepare.OPTIONS) if name not in saved.get("guessed", [])]
    inherited = {"aspects": schema.aspects, "position": schema.has_position}
    inherited |= {name: saved[name] for name in binding if saved.get(name) is not None}
    inherited |= {role: "" for role in ROLES if saved.get(role) == ""}
    if predicting := not isinstance(like, Trajectories):
        remembered |= {"group": None, "fold_column": None}
    else:
        inherited["split_on_label"] = saved.get("split_on_label", False)
    options = _checked(inherited | given)
    steps = (*options.steps, *_later_steps(steps, saved))
    return replace(options, steps=steps, predicting=predicting, remembered=remembered)


def _checked(given: Mapping[str, Any]) -> Options:
    preparation = {name: given[name] for name in prepare.OPTIONS if name in given}
    steps = prepare.steps_from_options(**preparation)
    options = Options(
        **{name: _valid(name, value) for name, value in given.items() if name not in preparation},
        preparation={name: _as_json(value) for name, value in preparation.items()},
        steps=steps,
    )
    if (options.lon or options.lat) and (options.x or options.y):
        raise InputError("Give --lon and --lat for the globe, or --x and --y for a plane, but not both.")
    return options


def schema_of(like: Any) -> Any:
    """What the tracks of a fitted model, of a pipeline around one, or of a collection are like."""
    from wayprint.trajectories.estimators import Schema

    if isinstance(like, Trajectories):
        return Schema.of(like)
    if isinstance(schema := getattr(like, "schema_", None), Schema):
        return schema
    # A search, a pipeline, a union or an ensemble leads to the estimator that sees the tracks.
    if hasattr(like, "best_estimator_"):
        return schema_of(like.best_estimator_)
    for parts in ("steps", "transformer_list", "estimators_"):
        if isinstance(inner := getattr(like, parts, None), list) and inner:
            return schema_of(inner[0][1] if isinstance(inner[0], tuple) else inner[0])
    raise InputError(f"like must be a fitted wayprint model or Trajectories; got {type(like).__name__}.")


def _later_steps(steps: Any, saved: Mapping[str, Any]) -> tuple[Any, ...]:
    """The steps that were taken after reading. Those of reading are made afresh, so that flags override."""
    if not isinstance(steps, list | tuple) or not all(isinstance(step, Mapping) for step in steps):
        raise InputError("The model's record of how it was prepared is damaged. Train it again.")
    later = list(steps)
    for own in prepare.steps_from_options(**{name: saved.get(name) for name in prepare.OPTIONS}):
        if twin := next((step for step in later if step.get("step") == own["step"]), None):
            later.remove(twin)
    return tuple(later)


def _valid(name: str, value: Any) -> Any:
    if name in ("labels", "descriptor") or value is None:
        return value
    if name == "aspects":
        return _aspects(value)
    if name in _CHOICES:
        return check_choice(name, value, _CHOICES[name])
    if name in ("no_time", "position", "split_on_label", "recordings"):
        return check_switch(name, value)
    if name == "crs":
        from wayprint.io.projections import crs_name

        return crs_name(value)
    if name in ("id", "time") and isinstance(value, list | tuple) and 1 <= len(value) <= 8:
        return [_valid("a column", part) for part in value]
    if not isinstance(value, str | int | zoneinfo.ZoneInfo):
        raise InputError(f"{name} must be a name; got {value!r}.")
    try:
        if name == "timezone":
            zoneinfo.ZoneInfo(str(value))
        elif name == "encoding":
            "".encode(codecs.lookup(str(value)).name).decode(str(value))
    except LookupError, ValueError, OSError:
        example = "Europe/Berlin" if name == "timezone" else "cp1251"
        raise InputError(f"There is no {name} {value!r}. Give a name such as {example!r}.") from None
    return str(value)


def _aspects(given: Any) -> tuple[tuple[str, str], ...]:
    """``(column, kind)`` pairs from a mapping, from pairs, or from texts such as ``"poi:nominal"``."""
    items = (
        given.items() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    )
    pairs = []
    for item in items:
        pair = item.rsplit(":", 1) if isinstance(item, str) else item
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"An aspect is a column and a kind, as in 'poi:nominal'; got {item!r}.")
        for kind in pair[1] if isinstance(pair[1], list | tuple) else [pair[1]]:
            pairs.append((str(pair[0]), check_choice(f"The kind of aspect {pair[0]!r}", kind, KINDS)))
    return tuple(dict.fromkeys(pairs))


def _names(value: Any) -> list[str]:
    return [name for name in (value if isinstance(value, list) else [value]) if name]


def _as_json(value: Any) -> Any:
    """A preparation option as a JSON value. Only a timedelta or a NumPy number is not one already."""
    if isinstance(value, timedelta | np.timedelta64):
        return f"{measure('A duration', value, 'duration')!r}s"
    return value.item() if isinstance(value, np.generic) else value
