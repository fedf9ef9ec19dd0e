"""What every command does around its work: guard the files, set the cores or the cluster, show progress."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from cyclopts import Group, Parameter

from wayprint.runtime.errors import InputError, check_count
from wayprint.runtime.files import check_destination

Output = Parameter(alias="-o")
Paths = Iterable[str | PathLike[str] | None]


@Parameter(name="*", group=Group("Running", sort_key=9))
@dataclass(frozen=True, kw_only=True)
class Running:
    """
    Parameters
    ----------
    seed
        Seeds every random choice.
    jobs
        How many cores to use; all by default. Results never depend on it.
    scheduler
        The address of a Dask scheduler, or "local" to start a cluster on this machine.
    quiet
        Show no progress. Notices are still shown.
    """

    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    quiet: bool = False

    @contextmanager
    def session(self, inputs: Paths = (), outputs: Paths = ()) -> Iterator[None]:
        """Check the outputs before any work is spent, then run the block."""
        _check_outputs([Path(p) for p in inputs if p], [Path(p) for p in outputs if p])
        check_count("--seed", self.seed, least=0)
        if self.jobs not in (None, -1):
            check_count("--jobs", self.jobs)

        from joblib import parallel_config

        from wayprint.cli.display import displaying
        from wayprint.runtime.blocks import worker_count
        from wayprint.runtime.cluster import connected

        cluster = connected(self.scheduler, worker_count(self.jobs)) if self.scheduler else nullcontext()
        with parallel_config(n_jobs=self.jobs), cluster, displaying(self.quiet):
            yield


def _check_outputs(inputs: list[Path], outputs: list[Path]) -> None:
    for number, output in enumerate(outputs):
        check_destination(output)
        if output.resolve() in [earlier.resolve() for earlier in outputs[:number]]:
            raise InputError(f"Two outputs would both be written to {output}. Give each its own file.")
        if not output.is_file():
            continue
        for given in filter(Path.exists, inputs):
            if output.samefile(given):
                raise InputError(f"Cannot write {output}: it is an input. Choose another name.")
            if output.resolve().is_relative_to(given.resolve()):
                raise InputError(f"Cannot write over {output}: it is in the input folder. Write elsewhere.")
