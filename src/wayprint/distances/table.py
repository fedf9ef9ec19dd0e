"""The one table of metrics. Dispatch, the command's help, the docs and the tests all follow it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from wayprint.distances import edits, fastdtw, frechet, polylines, sketches, soft, warping
from wayprint.distances import parameters as p
from wayprint.distances.custom import custom
from wayprint.distances.measure import Measure
from wayprint.runtime.errors import InputError, check_choice, listed, suggestion


@dataclass(frozen=True)
class Metric:
    """A row of the table.

    Attributes
    ----------
    symmetric
        d(a, b) = d(b, a), to the last bit.
    identity
        d(a, a) = 0.
    translation_invariant
        On a plane, moving both curves alike changes nothing, while the parameters stay as they are.
    """

    summary: str
    build: Callable[..., Measure]
    parameters: tuple[p.Parameter, ...] = ()
    symmetric: bool = True
    identity: bool = True
    translation_invariant: bool = True

    def missing(self, given: Mapping[str, Any]) -> list[p.Parameter]:
        """The parameters that are needed, have no default, and are not among those given."""
        unscaled = isinstance(kind := given.get("kind", p.KIND.default), str) and kind == "distance"
        needed = [one for one in self.parameters if one.default is None and not (one is p.SCALE and unscaled)]
        return [one for one in needed if one.name not in given]


METRICS = {
    "frechet": Metric("The shortest leash for walking both polylines forwards", frechet.frechet),
    "discrete_frechet": Metric("The same, hopping from waypoint to waypoint", warping.discrete_frechet),
    "hausdorff": Metric("The largest distance from a waypoint to the other polyline", polylines.hausdorff),
    "sspd": Metric("The mean distance from a waypoint to the other polyline, both ways", polylines.sspd),
    "dtw": Metric("The least total cost of coupling the waypoints in order", warping.dtw, (p.COST,)),
    "fastdtw": Metric(
        "DTW near the path found at half the resolution",
        fastdtw.fastdtw,
        (p.CORRIDOR, p.COST),
        symmetric=False,
    ),
    "soft_dtw": Metric(
        "A soft minimum over all couplings, with squared cost",
        soft.soft_dtw,
        (p.GAMMA, p.DEBIAS),
        identity=False,
    ),
    "lcss": Metric("The share of the shorter curve's points left unmatched", edits.lcss, (p.EPS,)),
    "edr": Metric("Edits to turn one into the other, per point of the longer", edits.edr, (p.EPS,)),
    "erp": Metric("Edit distance with real penalties", warping.erp, (p.GAP,), translation_invariant=False),
    "landmark": Metric(
        "d_Q: the root mean square difference of landmark features",
        sketches.landmark,
        (p.LANDMARKS, p.KIND, p.SCALE),
        translation_invariant=False,
    ),
    "nearest_point": Metric(
        "d_Q^π: the mean distance between the places nearest to each landmark",
        sketches.nearest_point,
        (p.LANDMARKS,),
        translation_invariant=False,
    ),
    "lsh": Metric(
        "The number of landmarks' discs that only one of the curves enters",
        sketches.lsh,
        (p.LANDMARKS, p.DISC),
        translation_invariant=False,
    ),
}


def look_up(metric: Any, given: Mapping[str, Any]) -> Metric:
    """The row of a metric, once it is known to have all the given parameters."""
    if not (isinstance(metric, str) and metric in METRICS):
        check_choice("metric", metric, METRICS)
    known = [parameter.name for parameter in METRICS[metric].parameters]
    for name in given:
        if name not in known:
            has = f"Its parameters are {listed(known)}." if known else "It has none."
            raise InputError(
                f"The metric {metric!r} has no parameter {name!r}. {has}{suggestion(name, known)}"
            )
    return METRICS[metric]


def make_measure(metric: Any, parameters: Mapping[str, Any], geographic: bool) -> Measure:
    """Check a metric's name and parameters, and set it up. ``None`` is the same as no value."""
    if callable(metric):
        return custom(partial(metric, **parameters))
    row = look_up(metric, parameters)
    given = {name: value for name, value in parameters.items() if value is not None}
    settings = {
        one.name: one.check(one.name, given[one.name], geographic) if one.name in given else one.default
        for one in row.parameters
    }
    for one in row.missing(given):
        raise InputError(
            f"The metric {metric!r} needs the parameter {one.name}: {one.meaning}. It has no default, since "
            f"that would make a value depend on the other tracks. Pass {one.name}=..., or to the command "
            f"--metric {metric}:{one.name}=..."
        )
    return row.build(**settings)
