"""Ctrl-C ends the command within a second, whatever it is doing."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from wayprint.runtime.files import UNFINISHED

INTERRUPTED = 130
_SECONDS_TO_UNWIND = 0.5


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """Let the work unwind if it can.

    Python cannot raise while the compiler or a library's own code runs, so a second thread hears the signal
    too, and ends the process if the first has not.
    """
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())
    threading.Thread(target=_watch, args=[heard], daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        _exit()


def _watch(heard: socket.socket) -> None:
    while heard.recv(1) != bytes([signal.SIGINT]):
        pass
    time.sleep(_SECONDS_TO_UNWIND)
    _exit()


def _exit() -> NoReturn:
    for path in list(UNFINISHED):
        path.unlink(missing_ok=True)
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # a progress bar hides the cursor
    os._exit(INTERRUPTED)
