"""Progress and notices, on standard error."""

import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event
from rich import progress as bars
from rich.console import Console

from wayprint.runtime.blocks import progress
from wayprint.runtime.errors import Notice
from wayprint.runtime.text import printable

_SECONDS_BETWEEN_LINES = 3.0
# Input that is read in batches can raise the same kind of notice for each of them.
_MOST_OF_A_KIND = 12


@contextmanager
def displaying(quiet: bool) -> Iterator[None]:
    """Show notices, and unless ``quiet`` also progress: a bar on a terminal, and lines in a log."""
    bar = _Bar()
    with (
        _showing_notices(),
        progress(None if quiet else bar.update),
        event.install_listener("numba:compile", _Compiling(quiet)),
    ):
        try:
            yield
        finally:
            bar.close()


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def _showing_notices() -> Iterator[None]:
    said: set[str] = set()
    kinds: Counter[str] = Counter()

    def show(*arguments: Any, **_: Any) -> None:
        warning = arguments[0]
        if str(warning) not in said:
            said.add(str(warning))
            kinds[kind := getattr(warning, "code", type(warning).__name__)] += 1
            if kinds[kind] <= _MOST_OF_A_KIND:
                say(f"note: {warning}")

    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = show
        yield
    for kind, count in kinds.items():
        if count > _MOST_OF_A_KIND:
            say(f"note: {count - _MOST_OF_A_KIND:,} more of the kind {kind!r} were not shown.")


class _Bar:
    """A bar for each running task. They leave the screen as they end, so that results print cleanly."""

    def __init__(self) -> None:
        columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
        self._bars = bars.Progress(
            *columns,
            bars.TaskProgressColumn(),
            bars.TimeRemainingColumn(),
            "left",
            console=Console(stderr=True),
            transient=True,
            speed_estimate_period=3600,
            redirect_stdout=False,
        )
        self._running: dict[str, bars.TaskID] = {}
        self._last_line = time.monotonic()

    def update(self, task: str, done: int, total: int) -> None:
        if task not in self._running:
            self._running[task] = self._bars.add_task(printable(task))
        self._bars.update(self._running[task], completed=done, total=total)
        names = list(self._running)
        for ended in names[names.index(task) + (done < total) :]:  # a step ends the tasks within it
            self._bars.remove_task(self._running.pop(ended))
        if not self._running:
            self.close()
        elif self._bars.console.is_interactive:
            self._bars.start()
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._log()

    def _log(self) -> None:
        if task := next((task for task in self._bars.tasks if task.time_remaining), None):
            self._last_line = time.monotonic()
            say(f"{task.description}: {task.percentage:.0f}%, about {task.time_remaining:,.0f} s left")

    def close(self) -> None:
        self._bars.live.stop()


class _Compiling(event.Listener):
    def __init__(self, said: bool) -> None:
        self._said = said

    def on_start(self, _: Any) -> None:
        if not self._said:
            self._said = True
            say("Compiling for this processor. Later runs will start faster.")

    def on_end(self, _: Any) -> None:
        pass
