"""Run one experiment: ``python -m benchmarks.paper grid --sets Car-Bus --splits 10``."""

import argparse
from pathlib import Path

import joblib

from benchmarks.paper import checks, experiments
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
    parser.add_argument("--sets", nargs="+", choices=SETS, metavar="SET", help=", ".join(SETS))
    parser.add_argument("--skip", metavar="PATTERN", help="leave out methods, such as 'Vote.*CNN'")
    parser.add_argument("--keep-together", choices=KEEP_TOGETHER, default="none", help="for the grids")
    parser.add_argument(
        "--pairs", type=int, default=0, help="random pairs for correlation; the paper has 100"
    )
    parser.add_argument("--figures", type=Path, default=Path("benchmarks/results"), help="where figures go")
    parser.add_argument("--jobs", type=int, default=-1, help="threads; all cores by default")
    options = parser.parse_args(arguments)
    options.figures.mkdir(parents=True, exist_ok=True)
    with joblib.parallel_config("threading", n_jobs=options.jobs):
        EXPERIMENTS[options.experiment](options)


if __name__ == "__main__":
    main()
