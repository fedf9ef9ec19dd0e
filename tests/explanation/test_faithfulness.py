"""On real data, the model misses what was cited more than it misses anything else."""

import pytest

import wayprint as wp
from benchmarks.explanations import MODELS, SETS, falls, split


@pytest.mark.parametrize(
    ("name", "method"), [("car_bus", "auto"), ("car_bus", "landmarks"), ("foursquare", "movelets")]
)
def test_removing_cited_inputs_costs_more_than_removing_random_ones(data, name, method):
    tracks = wp.read(data / f"{name}.parquet", **SETS[name])
    few = sorted(set(tracks.labels))[:12]
    training, tracks = split(tracks[[label in few for label in tracks.labels]])
    cited, drawn = falls(MODELS[method]().fit(training), training, tracks)
    assert cited > max(1.5 * drawn, drawn + 0.05)
