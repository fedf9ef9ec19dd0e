"""Running the command as a user does, in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

WAYPRINT = Path(sys.executable).with_name("wayprint")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def gigabytes(usage):
    """The peak memory of a process."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def cost_of(*command, **environment):
    """The time and the peak memory of a command, whose output is dropped."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(part) for part in command], env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, gigabytes(usage))
