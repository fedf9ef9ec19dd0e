"""Movelet discovery on Dask beside threads, and an estimate for many workers: python -m benchmarks.cluster

The data is the training part of Gowalla's first fold. An optional argument keeps only so many of its users.
"""

import sys
import time

import joblib
import numpy as np
from distributed import Client, LocalCluster, get_task_stream

import wayprint as wp
from benchmarks.common import data_folder, print_header, print_row
from wayprint.runtime.blocks import run_blocks

ASPECTS = {"minute": "numeric", "day": "weekday", "poi": "nominal"}
WORKERS = 100
TRIALS, FEW = 3, 60  # so few blocks that each is a task


def seconds_to_discover(tracks):
    start = time.perf_counter()
    wp.MoveletFeatures(search="exact", n_jobs=2).fit(tracks, tracks.labels)
    return time.perf_counter() - start


def main(users):
    tracks = wp.read(data_folder() / "gowalla.parquet", x="lon", y="lat", aspects=ASPECTS, fold_column="fold")
    tracks = tracks[
        (tracks.columns["fold"] != "1") & np.isin(tracks.labels, np.unique(tracks.labels)[:users])
    ]
    seconds_to_discover(tracks[:60])
    totals = []
    with wp.progress(lambda task, done, total: totals.append(total)):
        threads = seconds_to_discover(tracks)
    blocks = max(totals)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        seconds_to_discover(tracks[:400])  # the workers import and load their kernels
        with get_task_stream() as stream:
            workers = seconds_to_discover(tracks)
        # The client and the scheduler share this process, and more workers relieve neither.
        busy = time.process_time()
        for _ in range(TRIALS):
            list(run_blocks(abs, range(FEW), task="Doing nothing"))
        overhead = (time.process_time() - busy) / (TRIALS * FEW)
    steps = [step for task in stream.data for step in task["startstops"] if step["action"] == "compute"]
    tasks = np.array([step["stop"] - step["start"] for step in steps])
    # With that many workers, each block is a task of its own.
    estimate = max(blocks * overhead, tasks.sum() / WORKERS) + tasks.max()

    print_header(f"{len(tracks):,} tracks", "measured")
    print_row("two threads", f"{threads:.1f} s")
    print_row("two workers", f"{workers:.1f} s ({workers / threads:.2f}x)")
    print_row("tasks", f"{len(tasks):,}; median {np.median(tasks):.2f} s, longest {tasks.max():.2f} s")
    print_row("all tasks together", f"{tasks.sum():.1f} s")
    print_row("blocks", f"{blocks:,}")
    print_row("client and scheduler, for each task", f"{1000 * overhead:.1f} ms")
    print(f"\nEstimate for {WORKERS} workers: {estimate:.1f} s, {tasks.sum() / estimate:.0f}x one worker.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else None)
