"""Times that are plain numbers: seconds, epochs in any unit, spreadsheet days, or digits such as 20240131."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io import names
from wayprint.io.dates import DATE, DAY, OTHER, Dates
from wayprint.io.layout import Tell
from wayprint.io.options import Options
from wayprint.runtime.errors import InputError

_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
_SECONDS = {"min": 60.0, "h": 3600.0, "d": float(DAY)}
# From 1973 to 2286. The four units' ranges do not overlap.
_EARLIEST, _LATEST = 1e8, 1e10
_SPREADSHEET_1970 = 25569
_SAMPLE = 2000


class Epochs:
    """Watches numbers go by, and then decides their unit from an even sample of each chunk."""

    def __init__(self, options: Options) -> None:
        self.options, self.unit = options, options.time_unit
        self.dated = self.local = False
        self._samples: list[NDArray[np.float64]] = []
        self._name, self._digits, self._evident = "", 0, False

    def watch(self, values: NDArray[np.float64], name: str) -> None:
        known = values[np.isfinite(values)]
        self._samples.append(known[:: 1 + len(known) // _SAMPLE].copy())
        self._name = name

    def settle(self, example: str, tell: Tell) -> dict[str, str]:
        """Decide, and return the options that were guessed."""
        sample = np.concatenate(self._samples)
        if self.unit is None:
            self._guess(sample, example)
        self.local = self.unit == "excel" or self._digits > 0
        self.dated = self.local or bool(_epoch(self.seconds(sample)).mean() > 0.9)
        if self.options.time_unit or self.unit is None:
            return {}
        if self._evident and self.unit != "s":
            tell("time-unit", f"Times were read as {self.unit} since 1970. If not, use --time-unit.")
        return {"time_unit": self.unit}

    def _guess(self, sample: NDArray[np.float64], example: str) -> None:
        named_date = "date" in names.key(self._name)
        for digits in (14, 12, 8) if named_date else (14, 12):
            if np.isfinite(_compact(sample, digits)).all():
                self._digits = digits
                return
        shares = {unit: _epoch(sample / scale).mean() for unit, scale in _PER_SECOND.items()}
        stated = names.time_unit_in(self._name)
        self._evident = stated is None and sum(shares.values()) > 0.9
        likeliest = max(shares, key=lambda unit: shares[unit])
        self.unit = likeliest if self._evident else stated or self.options.remembered.get("time_unit")
        if self.unit is None and _like_spreadsheet_days(sample, named_date):
            raise InputError(
                f"Times such as {example} look like a spreadsheet's day numbers. If they are, use "
                "--time-unit excel; if they are seconds, --time-unit s."
            )

    def seconds(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        if self._digits:
            return _compact(values, self._digits)
        if self.unit == "excel":
            return np.round((values - _SPREADSHEET_1970) * DAY, 3)
        if self.unit in _SECONDS:
            return values * _SECONDS[self.unit]
        seconds = values / _PER_SECOND[self.unit or "s"]
        if self._evident and len(strays := np.flatnonzero(~_epoch(seconds))):  # as from another device
            for scale in _PER_SECOND.values():
                rows = strays[_epoch(values[strays] / scale)]
                seconds[rows] = values[rows] / scale
        return seconds


def compact_days(values: NDArray[np.float64]) -> Dates:
    """Numbers such as 20240131 as dates."""
    seconds = _compact(values, 8)
    kinds = np.where(np.isnan(values), 0, np.where(np.isnan(seconds), OTHER, DATE))
    return Dates(seconds, seconds, kinds.astype(np.uint8))


def _epoch(seconds: Any) -> Any:
    return (seconds >= _EARLIEST) & (seconds < _LATEST)


def _compact(values: NDArray[np.float64], digits: int) -> NDArray[np.float64]:
    """The first digits of YYYYMMDDhhmmss as seconds, NaN where they are no date."""
    scale = 10 ** (14 - digits)
    valid = (values >= 1900e10 / scale) & (values < 2100e10 / scale) & (values == np.floor(values))
    whole = np.where(valid, values, 0).astype(np.int64) * scale
    month, day, hour, minute, second = (whole // 10**place % 100 for place in (8, 6, 4, 2, 0))
    months = ((whole // 10**10 - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1).astype("m8[D]")
    valid &= (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months)
    valid &= (hour < 24) & (minute < 60) & (second < 60)
    return np.where(valid, days.astype(np.int64) * DAY + hour * 3600 + minute * 60 + second, np.nan)


def _like_spreadsheet_days(sample: NDArray[np.float64], named_date: bool) -> bool:
    """Days from 1954 to 2091, whose long fractions come to whole seconds."""
    if not ((sample > 20_000) & (sample < 70_000)).all():
        return False
    seconds, thousandths = sample * DAY, sample * 1000
    long = np.abs(thousandths - np.round(thousandths)) > 1e-4
    return named_date or bool(long.mean() > 0.5 and (np.abs(seconds - np.round(seconds)) < 0.05).all())
