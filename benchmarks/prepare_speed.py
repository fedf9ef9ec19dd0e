"""Each step of preparation beside its nearest match in movingpandas or trackintel, on one thread.

    python -m benchmarks.prepare_speed

Times are CPU nanoseconds a point, on made-up city trips. Peers get the small input only.
"""

import time
import warnings
from datetime import timedelta

import geopandas as gpd
import movingpandas as mpd
import numpy as np
import pandas as pd
import trackintel as ti

import wayprint as wp
from benchmarks.common import best_time, print_header, print_row
from wayprint import prepare
from wayprint.trajectories import Aspect, concatenate

SIZES = (1, 10, 100, 1000)


def days(repeats):
    """Tracks of ten trips with an hour between them, and each point's mode as an aspect."""
    trips = wp.datasets.make_city(40)
    steps = np.diff(trips.times, prepend=0)
    steps[trips.offsets[:-1]] = 3600
    modes, codes = np.unique(trips.labels, return_inverse=True)
    mode = Aspect("mode", "nominal", trips.per_point(codes).astype(float), tuple(modes))
    trips = trips.replace(times=1.7e9 + steps.cumsum(), aspects=(mode,))
    joined = concatenate([trips.gather(slice(4), slice(None), trips.offsets[::10])] * repeats)
    return joined.replace(ids=np.arange(len(joined)).astype(str).astype(object))


def diary(tracks):
    pieces = prepare.split_on_label(tracks, tracks.aspect("mode"))
    return pieces.ids, pieces.columns["start"], pieces.columns["end"], pieces.labels


def ours(tracks):
    intervals = diary(tracks)
    return {
        "split_at_gaps": lambda t: prepare.split_at_gaps(t, "20min"),
        "split_into_windows": lambda t: prepare.split_into_windows(t, "1h"),
        "split_on_label": lambda t: prepare.split_on_label(t, t.aspect("mode")),
        "label_by_intervals": lambda t: prepare.label_by_intervals(t, *intervals),
        "drop_stationary": lambda t: prepare.drop_stationary(t, "5m"),
        "drop_speed_outliers": lambda t: prepare.drop_speed_outliers(t, "60km/h"),
        "resample_by_time": lambda t: prepare.resample_by_time(t, "1min"),
        "resample_by_distance": lambda t: prepare.resample_by_distance(t, "100m"),
        "filter_by_length": lambda t: prepare.filter_by_length(t, min_distance="20km"),
        "add_noisy_copies": lambda t: prepare.add_noisy_copies(t, 1, "110m", "11m"),
    }


def peers(tracks):
    frame = gpd.GeoDataFrame(
        {
            "user_id": tracks.per_point(np.arange(len(tracks))),
            "tracked_at": pd.to_datetime(tracks.times, unit="s", utc=True),
            "mode": tracks.aspect("mode").values,
        },
        geometry=gpd.points_from_xy(tracks.x, tracks.y, crs=4326),
    )
    fixes = ti.Positionfixes(frame.assign(staypoint_id=pd.array([pd.NA] * len(frame), "Int64")))
    moving = mpd.TrajectoryCollection(frame, "user_id", t="tracked_at")
    return {
        "split_at_gaps": {
            "ObservationGapSplitter": lambda: mpd.ObservationGapSplitter(moving).split(
                gap=timedelta(minutes=20)
            ),
            "trackintel's generate_triplegs": lambda: fixes.generate_triplegs(gap_threshold=20),
        },
        "split_into_windows": {"TemporalSplitter": lambda: mpd.TemporalSplitter(moving).split(mode="hour")},
        "split_on_label": {
            "ValueChangeSplitter": lambda: mpd.ValueChangeSplitter(moving).split(col_name="mode")
        },
        "drop_stationary": {
            "MinDistanceGeneralizer": lambda: mpd.MinDistanceGeneralizer(moving).generalize(5)
        },
        "drop_speed_outliers": {
            "OutlierCleaner": lambda: mpd.OutlierCleaner(moving).clean(v_max=60, units=("km", "h"))
        },
        "resample_by_time": {
            "MinTimeDeltaGeneralizer": lambda: mpd.MinTimeDeltaGeneralizer(moving).generalize(
                timedelta(minutes=1)
            )
        },
    }


def a_point(call, tracks, repeats):
    return 1e9 * best_time(call, repeats, time.process_time) / tracks.n_points


def main():
    warnings.simplefilter("ignore")
    inputs = [days(size) for size in SIZES]
    steps, others = [ours(tracks) for tracks in inputs], peers(inputs[0])
    print_header(
        "step", *(f"{tracks.n_points:,} points" for tracks in inputs), "fastest peer", "its time", "ratio"
    )
    for name in steps[0]:
        # A fresh collection each time, so that none has its earth-centred points at hand.
        found = [
            a_point(lambda step=step[name], t=t: step(t.replace()), t, 2)
            for step, t in zip(steps, inputs, strict=True)
        ]
        timed = [(a_point(call, inputs[0], 2), peer) for peer, call in others.get(name, {}).items()]
        beside = [""] * 3
        if timed:
            took, peer = min(timed)
            beside = [peer, f"{took:,.0f}", f"{took / found[0]:,.0f}x"]
        print_row(name, *(f"{each:,.0f}" for each in found), *beside)


if __name__ == "__main__":
    main()
