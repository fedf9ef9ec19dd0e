"""Run one experiment: ``python -m benchmarks.paper grid --sets Car-Bus --splits 10``."""

import argparse
import math
from pathlib import Path

import joblib

from benchmarks.paper import checks, experiments
from benchmarks.paper.protocol import Study
from benchmarks.paper.sets import SETS
from wayprint.validation.units import KEEP_TOGETHER

EXPERIMENTS = {
    function.__name__: function
    for function in (
        experiments.best,
        experiments.grid,
        experiments.physical,
        experiments.modes,
        experiments.sweep,
        experiments.correlation,
        experiments.times,
        checks.defaults,
        checks.leaks,
        checks.differences,
    )
}


def main(arguments=None):
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.paper",
        epilog="\n".join(f"{name:12} {function.__doc__}" for name, function in EXPERIMENTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("--splits", type=int, default=50, help="the paper has 50")
    parser.add_argument(
        "--seconds", type=float, default=math.inf, help="a method gets no more splits after this CPU time"
    )
    parser.add_argument("--resume", action="store_true", help="build on the errors of earlier runs")
    parser.add_argument("--sets", nargs="+", choices=SETS, metavar="SET", help=", ".join(SETS))
    parser.add_argument("--skip", metavar="PATTERN", help="leave out methods, such as 'Vote.*CNN'")
    parser.add_argument("--keep-together", choices=KEEP_TOGETHER, default="none", help="for the grids")
    parser.add_argument(
        "--pairs", type=int, default=0, help="random pairs for correlation; the paper has 100"
    )
    parser.add_argument(
        "--output", type=Path, default=Path("benchmarks/results"), help="for figures and errors"
    )
    parser.add_argument("--jobs", type=int, default=-1, help="threads; all cores by default")
    options = parser.parse_args(arguments)
    options.output.mkdir(parents=True, exist_ok=True)
    study = Study(options.output / "errors.json", options.splits, options.seconds, options.resume)
    with joblib.parallel_config("threading", n_jobs=options.jobs):
        EXPERIMENTS[options.experiment](study, options)


if __name__ == "__main__":
    main()
