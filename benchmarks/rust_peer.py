# /// script
# requires-python = "<3.14"
# dependencies = ["numpy", "traj-dist-rs>=1.0.0rc5"]
# ///
"""traj-dist-rs, in a process of its own: it has no build for our Python. Only its own time is counted."""

import pickle
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np

_UV = Path(__file__).parents[1] / ".tools" / "bin" / "uv"
_in_transit = 0.0


def clock():
    """Wall time that stands still while a question or its answer is on the way."""
    return time.perf_counter() - _in_transit


def all_pairs(metric, arguments, tracks):
    global _in_transit
    start = time.perf_counter()
    _send((metric, arguments, [track.tolist() for track in tracks]), _process().stdin)
    seconds = pickle.load(_process().stdout)
    _in_transit += time.perf_counter() - start - seconds


@cache
def _process():
    command = [_UV, "run", "--quiet", "--script", __file__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _send(message, pipe):
    pickle.dump(message, pipe)
    pipe.flush()


def _serve():
    import traj_dist_rs as rs

    while sys.stdin.buffer.peek():
        name, arguments, points = pickle.load(sys.stdin.buffer)
        metric, tracks = getattr(rs.Metric, name)(*arguments), [np.array(track) for track in points]
        start = time.perf_counter()
        rs.pdist(tracks, metric=metric, parallel=False)
        _send(time.perf_counter() - start, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
