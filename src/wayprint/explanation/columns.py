"""What each column of features is about.

Columns that say much the same, such as a dozen summaries of speed, share a topic. A topic is weighed as a
whole, and one of its columns is quoted.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wayprint import features
from wayprint.features.base import numeric_aspects
from wayprint.landmarks import LandmarkFeatures

# The first pattern that a name holds gives its topic.
_MOTION_TOPICS = {
    "stop|still": "stops",
    "acceleration|jerk|surge|speeding|unsteadiness": "acceleration",
    "turn|reversal|straightness": "turning",
    "interval": "sampling",
    "speed|step": "speed",
    "duration|points": "duration",
    "": "size",
}
# The first pattern that a name holds says how readily a person would follow it.
_MOTION_APPEAL = {
    "jerk|^std|unsteadiness|net_turn|gyration|speeding|step": 0.4,
    r"_q(?!50)|^max|^points": 0.55,
    "": 1.0,
}
_COARSER_APPEAL = 0.75
OBSCURE = 0.01
_POSITION = re.compile(r"(start|end|mean|route|direction)_(x|lon|y|lat)(?:_(\d+))?")

NOUNS = {
    "acceleration": "changes of speed",
    "turning": "turns",
    "sampling": "sampling intervals",
    "speed": "speeds",
    "patterns": "short patterns of rise and fall",
}


class Column(NamedTuple):
    """Column ``number`` of a reader's features.

    Its ``style`` is "measure", "count" (of a value of an aspect), "landmark", or, for the x of a pair whose y
    lies ``partner`` columns on, "point" or "direction". ``way`` is how far along the track it is taken.
    """

    reader: Any
    number: int
    name: str
    topic: str
    kind: str
    appeal: float = 1.0
    style: str = "measure"
    partner: int = 0
    way: float | None = None


def columns_of(reader: Any) -> list[Column]:
    """The columns of fitted features. Those of an unknown kind are each a topic of their own."""
    names = [str(name) for name in reader.get_feature_names_out()]
    plain = [Column(reader, number, name, name, "feature") for number, name in enumerate(names)]
    match reader:
        case features.MotionFeatures():
            return [motion_column(column) for column in plain]
        case features.EndpointFeatures() | features.ExtentFeatures() | features.ShapeFeatures():
            return list(_of_geometry(plain))
        case features.PatternFeatures():
            return [column._replace(topic="patterns", kind="shape", appeal=OBSCURE) for column in plain]
        case features.AspectFeatures():
            return list(_of_aspects(plain, reader))
        case LandmarkFeatures():
            return [column._replace(topic="landmarks", kind="place", style="landmark") for column in plain]
    return plain


def motion_column(column: Column) -> Column:
    topic = next(topic for words, topic in _MOTION_TOPICS.items() if re.search(words, column.name))
    appeal = next(appeal for words, appeal in _MOTION_APPEAL.items() if re.search(words, column.name))
    if re.search(r"_x\d+$", column.name):
        appeal *= _COARSER_APPEAL
    return column._replace(topic=topic, kind="motion", appeal=appeal)


def _of_geometry(columns: list[Column]) -> Iterator[Column]:
    positions = {column.name: column.number for column in columns}
    for column in columns:
        what = column.name.partition("_")[0]
        if what in ("direction", "outline", "offset"):
            column = column._replace(topic="shape", kind="shape", appeal=OBSCURE)
        else:
            column = column._replace(topic="route", kind="place")
        if found := _POSITION.fullmatch(column.name):
            way = {"start": 0.0, "end": 1.0}.get(what)
            if found[3]:
                way = (int(found[3]) + 0.5 * (what == "direction")) / (column.reader.points - 1)
            topic = "start" if way == 0 else "end" if way == 1 else column.topic
            column = column._replace(topic=topic, appeal=0.0, way=way)
            if found[2] in ("x", "lon"):
                partner = positions[column.name.replace("_x", "_y").replace("_lon", "_lat")]
                style = "direction" if what == "direction" else "point"
                column = column._replace(appeal=1.0, style=style, partner=partner - column.number)
        yield column


def _of_aspects(columns: list[Column], reader: Any) -> Iterator[Column]:
    numeric, summaries = numeric_aspects(reader.schema_), len(columns) - len(reader.tokens_)
    for column in columns:
        if column.number < summaries:
            name = numeric[column.number * len(numeric) // summaries]
            appeal = 1.0 if column.name.removeprefix(name) in ("_mean", "_min", "_max") else 0.7
            yield column._replace(topic=f"aspect {name}", kind="aspect", appeal=appeal)
        else:
            yield column._replace(topic="values", kind="aspect", style="count")
