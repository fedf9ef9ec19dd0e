"""Reading Geolife's labelled users beside trackintel, on one thread, each in a process of its own.

    python -m benchmarks.geolife_speed [--every N]

``WAYPRINT_GEOLIFE`` names the ``Data`` folder. Both sides read every N-th labelled user, and wayprint then
reads them all. wayprint also cuts the labelled trips and counts the dirt; trackintel only reads.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.common import print_header, print_row
from benchmarks.paper.sets import publishers_folder


def wayprint_reader():
    from wayprint.io import geolife

    return lambda folder: geolife.read(folder, n_jobs=1).remarks


def trackintel_reader():
    from trackintel.io import read_geolife

    return lambda folder: read_geolife(str(folder)) and ()


def measure(reader, users):
    """CPU-seconds, peak gigabytes and remarks. A first user pays for imports and compiling."""
    read = reader()
    for some in ([min(users, key=size)], users):
        with tempfile.TemporaryDirectory() as folder:
            for user in some:
                Path(folder, user.name).symlink_to(user)
            start = time.process_time()
            remarks = read(Path(folder))
            seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e9, remarks


def size(user):
    return sum(file.stat().st_size for file in user.glob("Trajectory/*.plt"))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--every", type=int, default=1, metavar="N")
    users = sorted(
        file.parent for file in publishers_folder("WAYPRINT_GEOLIFE").resolve().glob("*/labels.txt")
    )
    some = users[:: parser.parse_args().every]
    runs = [(trackintel_reader, some), (wayprint_reader, some), *[(wayprint_reader, users)] * (some != users)]
    print_header("reader", "users", "MB of logs", "CPU-seconds", "peak GB")
    for reader, chosen in runs:
        with ProcessPoolExecutor(1) as process:
            seconds, peak, remarks = process.submit(measure, reader, chosen).result()
        name = reader.__name__.removesuffix("_reader")
        print_row(name, len(chosen), round(sum(map(size, chosen)) / 1e6), seconds, peak)
    print("", *remarks, sep="\n")


if __name__ == "__main__":
    main()
