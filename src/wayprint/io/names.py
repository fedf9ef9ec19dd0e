"""The usual names of columns, and the matching of a header against them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from wayprint.io.options import ROLES, Options
from wayprint.runtime.errors import InputError, listed, suggestion

MOST_TITLE_ROWS = 100

# In order of preference, and reduced to letters and digits.
_USUAL = {
    "id": "tid trajectoryid trajid trackid tripid triplegid trajectory traj track trip tracknumber "
    "tripnumber trackno tripno trackfid trackname journeyid rideid flightid voyageid routeid sequenceid "
    "seriesid individuallocalidentifier taglocalidentifier mmsi icao24 id objectid vehicleid vesselid shipid "
    "taxiid animalid individualid individual stormid deviceid tagid agentid personid userid uid user",
    "label": "label class classlabel mode transportmode transportationmode travelmode modeoftransport "
    "target species individualtaxoncanonicalname vesseltype shiptype vehicletype activity activitytype "
    "category type",
    "time": "time timestamp datetime t basedatetime trackedat recordedat aispostimestamp datetimes gpstime "
    "fixtime eventtime localtime isotime unixtime unixtimestamp epoch epochtime ts timeofday seconds "
    "elapsedtime elapsed zeit uhrzeit zeitstempel heure hora startedat",
    "date": "date gpsdate localdate datum fecha",
    "lon": "lon longitude lng long locationlong locationlon gpslon gpslongitude positionlong längengrad "
    "longitud",
    "lat": "lat latitude locationlat gpslat gpslatitude positionlat breitengrad latitud",
    "x": "x easting utmx utmeasting xcoord xcoordinate coordx posx xpos positionx pointx",
    "y": "y northing utmy utmnorthing ycoord ycoordinate coordy posy ypos positiony pointy",
    "start": "start starttime startedat startdate startdatetime starttimestamp begin begintime from tstart",
    "end": "end endtime finishedat endedat enddate enddatetime endtimestamp stop stoptime finish to tend",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
_ALL = {name for names in USUAL.values() for name in names}
# A last word that still tells the role, as in "pickup_latitude".
_ENDINGS = {"lon": ("longitude", "lon", "lng"), "lat": ("latitude", "lat"), "time": ("timestamp", "datetime")}

_TIME_UNITS = {
    word: unit
    for unit, words in {
        "ns": "ns nanos nanoseconds",
        "us": "us μs micros microseconds",
        "ms": "ms msec millis milliseconds",
        "s": "s sec secs seconds",
        "min": "min mins minutes",
        "h": "h hr hrs hours",
        "d": "days",
    }.items()
    for word in words.split()
}
_UNITS = {
    *_TIME_UNITS,
    "utc",
    "gmt",
    "local",
    "deg",
    "degree",
    "degrees",
    "dd",
    "wgs84",
    "m",
    "km",
    "ft",
    "px",
}
_TIME_WORDS = re.compile(r"time|date|stamp|zeit|\b(year|hour|utc|when|frame|at)\b")
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The words of a name in lower case, however they were joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=4096)
def stem(name: str) -> tuple[str, ...]:
    """The words of a name without its unit: "Time (UTC)" and "time_ms" are both "time"."""
    words = words_of(_BRACKETS.sub(" ", name[:200]))
    while len(words) > 1 and words[-1] in _UNITS:
        words = words[:-1]
    return words


def key(name: str) -> str:
    """What is left of a name without case, punctuation and unit."""
    return "".join(stem(name))


def time_unit_in(name: str) -> str | None:
    """The unit that a header states, as in "time (ms)"."""
    return next((_TIME_UNITS[word] for word in words_of(name)[1:] if word in _TIME_UNITS), None)


def hints_at_time(name: str) -> bool:
    """Whether a name that is not a usual one may still be that of the times, as "fix_date" may."""
    return bool(_TIME_WORDS.search(" ".join(words_of(name))))


def usual(role: str, names: Sequence[str]) -> list[str]:
    """The columns that could have this role, the likeliest first."""
    ranks = USUAL[role]
    found = sorted((name for name in names if key(name) in ranks), key=lambda name: ranks.index(key(name)))
    return found or [name for name in names if stem(name) and stem(name)[-1] in _ENDINGS.get(role, ())]


def find(wanted: str, names: Sequence[str]) -> str | None:
    """The column of this name: as it stands, or else whatever its case, its punctuation and its unit."""
    for reduce in (str, lambda name: "".join(words_of(name)), key):
        if reduce(wanted) and len(same := {name for name in names if reduce(name) == reduce(wanted)}) == 1:
            return same.pop()
    return None


def require(wanted: str, names: Sequence[str], source: str, flag: str) -> str:
    """The column of this name, or an error that lists those there are."""
    if (name := find(wanted, names)) is None:
        raise InputError(
            f"{source} has no column {wanted!r}.{suggestion(wanted, names)} Its columns are "
            f"{shown(names)}. Name the right one with {flag}."
        )
    return name


def shown(names: Iterable[str]) -> str:
    """Column names, for a message."""
    return listed((name[:40] for name in names), most=30)


def header_score(cells: Sequence[str], options: Options) -> int:
    """How many cells of a row are names that we know. The header is the row with the most."""
    given = {key(name) for role in ROLES for name in (*options.named(role), *options.suggested(role))}
    given |= {key(name) for name, _ in options.aspects}
    return sum(name in _ALL or name in given for name in {key(cell) for cell in cells} - {""})
