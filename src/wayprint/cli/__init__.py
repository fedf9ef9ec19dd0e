"""The command. Each module here parses one subcommand, calls the library and prints."""

import gc
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

import wayprint
from wayprint.cli.interrupts import exit_on_interrupt
from wayprint.runtime.errors import InputError
from wayprint.runtime.text import printable

COMMANDS = {
    "demo": "Run the whole job on a made-up city, and write a report.",
    "inspect": "Show what was read, in what units, and what was dropped.",
    "evaluate": "Score methods on tracks that they have not seen.",
    "train": "Fit a model and save it.",
    "predict": "Label tracks with a saved model.",
    "explain": "Show the reasons for predictions, or what marks each class.",
    "features": "Turn each track into a row of named numbers.",
    "distances": "Measure the distance between every two tracks.",
}

BAD_INPUT = 2
CLOSED_PIPE = 141


def main() -> NoReturn:
    """Run the command in ``sys.argv``, and end the process."""
    # Imports make a million objects that live to the end. Searching them for garbage, as they arrive and
    # once more at exit, would take a third of a short command's time.
    gc.set_threshold(200_000)
    with exit_on_interrupt():
        stdout: Any = sys.stdout
        stdout.reconfigure(errors="backslashreplace")
        status = run(sys.argv[1:])
        if status:  # output that could not be written must not fail again as Python exits
            with suppress(OSError):
                stdout.flush()
            os.dup2(os.open(os.devnull, os.O_WRONLY), stdout.fileno())
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    from cyclopts import CycloptsError

    try:
        _app()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except BrokenPipeError:
        return CLOSED_PIPE
    except CycloptsError as error:
        command = f"wayprint {arguments[0]}" if arguments[0] in COMMANDS else "wayprint"
        return _fail(f"{error} See `{command} --help`.")
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    except MemoryError:
        return _fail("Out of memory. Use fewer tracks, fewer points (--resample), or fewer --jobs.")
    return 0


def _app() -> Any:
    from cyclopts import App, Parameter

    from wayprint.cli.help import TwoColumns

    app = App(
        name="wayprint",
        help=wayprint.__doc__,
        version=wayprint.__version__,
        help_format="plaintext",
        help_formatter=TwoColumns(),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"wayprint.cli.{name}:{name}", name=name, help=summary, sort_key=order)
    return app


def _fail(message: str) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return BAD_INPUT
