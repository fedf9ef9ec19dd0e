"""What a user waits for before anything happens: python -m benchmarks.startup"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import wayprint as wp
from benchmarks.common import data_folder, print_header, print_row
from benchmarks.processes import WAYPRINT, cost_of


def median_seconds(*command, runs=5, **environment):
    return statistics.median(cost_of(*command, **environment).seconds for _ in range(runs))


def one_track(folder):
    """The median and the longest time for a single track, over all the tracks of Vehicles."""
    vehicles = wp.read(data_folder() / "vehicles.parquet")
    wp.save(wp.AutoClassifier(random_state=0).fit(vehicles), folder / "vehicles.wayprint")
    model, times = wp.load(folder / "vehicles.wayprint"), []
    model.predict(vehicles[0])
    for track in vehicles:
        start = time.perf_counter()
        model.predict(track)
        times.append(time.perf_counter() - start)
    return statistics.median(times), max(times)


def main(folder):
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    demo = (WAYPRINT, "demo", "--output", folder)
    predict = (WAYPRINT, "predict", folder / "made-up.wayprint", folder / "made-up-new.csv")
    print_header("what", "seconds")
    print_row(
        "`import wayprint`, with Python's start", median_seconds(sys.executable, "-c", "import wayprint")
    )
    print_row("`wayprint --help`", median_seconds(WAYPRINT, "--help"))
    print_row("`wayprint demo`, compiling", median_seconds(*demo, runs=1, **cache))
    print_row("`wayprint demo` again", median_seconds(*demo, runs=1, **cache))
    print_row("`wayprint predict`, 20 tracks", median_seconds(*predict, runs=3, **cache))
    median, longest = one_track(folder)
    print_row("one track through the loaded Vehicles model", f"{median:.4f} (longest {longest:.4f})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
