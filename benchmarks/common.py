"""What the benchmarks share: the data folder, a stopwatch and Markdown tables."""

import os
import sys
import time
from pathlib import Path


def data_folder():
    if "WAYPRINT_DATA" not in os.environ:
        sys.exit("Set WAYPRINT_DATA to the folder of public data sets; see docs/datasets.md.")
    return Path(os.environ["WAYPRINT_DATA"])


def best_time(call, repeats=3, clock=time.perf_counter):
    """The shortest of several runs, in seconds. The first run pays for compiling, so use two or more."""
    times = []
    for _ in range(repeats):
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def print_header(*names):
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells):
    print("| " + " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)
