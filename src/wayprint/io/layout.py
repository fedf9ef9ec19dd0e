"""Which column of a table is which."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

from wayprint.io import names
from wayprint.io.options import ROLES, Options
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError, listed

_FLAGS = {"fold_column": "--fold-column"}
_PAIRS = (("lon", "lat"), ("x", "y"))
_BEYOND_DOUBT = ("tid", "label", "individuallocalidentifier")
Tell = Callable[[str, str], None]


@dataclass(frozen=True)
class Layout:
    """The columns of each role, and the column of each aspect that does not come from the time."""

    roles: dict[str, list[str]]
    aspects: dict[tuple[str, str], str]
    crs: str | None
    other_ids: list[str]  # the columns that came second in a guess at the id

    def without(self, role: str) -> Layout:
        return replace(self, roles={other: found for other, found in self.roles.items() if other != role})

    @property
    def position(self) -> list[str]:
        return [name for pair in _PAIRS for role in pair for name in self.roles.get(role, [])]

    @property
    def geographic(self) -> bool:
        return "lon" in self.roles or ("x" in self.roles and self.crs is not None)

    @property
    def wanted(self) -> list[str]:
        spare = self.other_ids[:1] if self.other_ids and may_number_rows(self.roles["id"]) else []
        return list(dict.fromkeys(chain(*self.roles.values(), self.aspects.values(), spare)))


def may_number_rows(ids: list[str]) -> bool:
    """Whether the column of ids is named as databases name their key."""
    return len(ids) == 1 and names.key(ids[0]) in ("id", "objectid")


def tell_choice(tell: Tell, role: str, found: list[str]) -> None:
    """Say which of several likely columns was taken."""
    if len(found) > 1 and names.key(found[0]) not in _BEYOND_DOUBT:
        others = listed(found[1:])
        tell("column", f"Took {found[0]!r} as the {role}, not {others}. To choose another, use --{role}.")


def choose(table: Table, options: Options, elsewhere: set[str], tell: Tell) -> Layout:
    """Give each role its columns. ``elsewhere`` has the roles that a file of labels can fill."""
    chooser = Chooser(table, options, tell)
    roles = chooser.position()
    for role in ("id", "time", "label", "group", "fold_column"):
        in_table = role != "label" and any(names.find(name, table.names) for name in options.named(role))
        if (role not in elsewhere or in_table) and (columns := chooser.columns(role)):
            roles[role] = columns
    if "segment" in table.roles:
        roles["segment"] = [table.roles["segment"]]
    aspects = {}
    for name, kind in options.aspects:
        if not _from_time(name, kind, table, roles.get("time", [])):
            aspects[name, kind] = names.require(name, table.names, table.name, "--aspect")
    if leaked := set(aspects.values()) & set(roles.get("label", [])):
        raise InputError(
            f"{listed(leaked)} is the label, so as an aspect it would give the answer away. Leave it out of "
            "--aspect, or name another column with --label."
        )
    layout = Layout(roles, aspects, options.crs if "x" in roles else None, chooser.other_ids)
    check_distinct(table, layout.wanted)
    if not layout.position and not options.aspects:
        raise InputError("Without positions there is nothing to go by. Name other columns with --aspect.")
    return layout


def check_distinct(table: Table, wanted: list[str]) -> None:
    for name in wanted:
        if table.names.count(name) > 1:
            raise InputError(f"{table.name} has several columns named {name!r}. Rename all but one.")


def _from_time(name: str, kind: str, table: Table, time: list[str]) -> bool:
    if kind not in ("weekday", "clock"):
        return False
    column = names.find(name, table.names)
    return column in time if column else names.key(name) in (*names.USUAL["time"], f"time{kind}")


class Chooser:
    """Finds a role's columns: those that are named, fixed by the format, remembered, or usual."""

    def __init__(self, table: Table, options: Options, tell: Tell) -> None:
        self.table, self.options, self.tell = table, options, tell
        self.taken = {names.find(name, table.names) for role in ROLES for name in options.named(role)}
        self.taken -= {names.find(options.group or "", table.names)}  # a track may be its own group
        self.other_ids: list[str] = []

    def columns(self, role: str) -> list[str]:
        table, options = self.table, self.options
        if getattr(options, role) is not None:
            flag = _FLAGS.get(role, f"--{role}")
            return [names.require(name, table.names, table.name, flag) for name in options.named(role)]
        remembered = [names.find(name, table.names) for name in options.suggested(role)]
        known = [name for name in remembered if name] if all(remembered) else []
        if role in table.roles and not (known and role in ("id", "x", "y")):
            return [table.roles[role]] if table.roles[role] else []
        if role == "time" and len(known) == 1 and options.remembered["dated"]:
            dates = [name for name in names.usual("date", table.names) if name not in known]
            return [*dates[:1], *known]  # this file may keep its dates apart
        if known:
            return known
        found = self._usual(role) if role in names.USUAL else []
        if remembered and role in ("id", "time") and not table.own_ids:
            instead = f"{listed(found)} is used instead" if found else f"name its {role} with --{role}"
            lacks = listed(options.suggested(role))
            self.tell(
                "column", f"The input lacks the column {lacks} that the model was trained with; {instead}."
            )
        return found

    def _usual(self, role: str) -> list[str]:
        free = [name for name in self.table.names if name not in self.taken]
        if role == "label":
            if self.options.suggested(role):
                return []  # another column would hold other classes
            aspects = {names.find(name, free) for name, _ in self.options.aspects}
            free = [name for name in free if name not in aspects | self.table.on_request]
        found = names.usual(role, free)
        if role in ("lon", "lat") and len(found) > 1 and names.key(found[0]) not in names.USUAL[role]:
            return []  # pickup and dropoff: neither is likelier
        if role == "id":
            self.other_ids = found[1:]  # the rows have the last word
        else:
            tell_choice(self.tell, role, found)
        dates = names.usual("date", free) if role == "time" else []
        if role == "time" and not (found or dates) and (hints := list(filter(names.hints_at_time, free))):
            self.tell(
                "column",
                f"Found no column of times, so points stay in file order. If {listed(hints[:1])} holds "
                "them, name it with --time.",
            )
        return [*dates[:1], *found[:1]]

    def position(self) -> dict[str, list[str]]:
        options = self.options
        if not options.position:
            return {}
        named = [pair for pair in _PAIRS if any(getattr(options, role) for role in pair)]
        projected = options.crs is not None and "lon" not in self.table.roles
        on_plane = projected or options.remembered.get("geographic") is False
        for pair in named or (_PAIRS[::-1] if on_plane else _PAIRS):
            found = {role: self.columns(role) for role in pair}
            if all(found.values()):
                if found[pair[0]] == found[pair[1]]:
                    raise InputError(f"--{pair[0]} and --{pair[1]} name the same column. Give each its own.")
                return found
        half = any(names.usual(role, self.table.names) for role in ("lon", "lat"))
        if options.aspects and not (named or half or options.remembered):
            return {}
        raise InputError(
            f"Found no pair of coordinate columns in {self.table.name}. Its columns are "
            f"{names.shown(self.table.names)}. Name them with --lon and --lat (degrees) or --x and --y (a "
            "plane). A table needs a header row."
        )
