"""Time and memory of the commands at ten times the size: python -m benchmarks.scale [train|predict]

The input is a CSV of the made-up city, repeated under new ids and moved a little each time. The largest
takes 6 GB of disk.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb

import wayprint as wp
from benchmarks.common import print_header, print_row
from benchmarks.processes import WAYPRINT, cost_of

MILLIONS = {"train": (1, 10), "predict": (10, 100)}


def write_points(count, path):
    million = wp.datasets.make_city(8500, seed=1).to_frame()[:1_000_000]
    with duckdb.connect() as database:
        database.register("million", million)
        database.execute("CREATE TABLE points AS FROM million")
        copies = " UNION ALL ".join(
            f"SELECT id || '-{k}' AS id, label, time, round(lon + {k} / 1e5, 6) AS lon, lat FROM points"
            for k in range(count)
        )
        database.sql(copies).write_csv(str(path))


def main(folder, commands):
    points, model = folder / "points.csv", folder / "model.wayprint"
    lines = {
        "train": (WAYPRINT, "train", points, "--output", folder / "large.wayprint"),
        "predict": (WAYPRINT, "predict", model, points, "--output", folder / "predictions.csv"),
    }
    wp.datasets.make_city().to_frame().to_csv(points, index=False)
    cost_of(WAYPRINT, "train", points, "--output", model)  # this also compiles
    print_header("command", "million points", "seconds", "CPU-seconds", "peak GB")
    for command in commands:
        for count in MILLIONS[command]:
            with ProcessPoolExecutor(1) as pool:  # a command's peak memory would count this process's too
                pool.submit(write_points, count, points).result()
            print_row(command, count, *cost_of(*lines[command]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:] or MILLIONS)
