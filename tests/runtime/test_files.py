import signal
import subprocess
import sys

import pytest

from wayprint.runtime.errors import InputError
from wayprint.runtime.files import writing


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "result.csv"
    path.write_text("earlier")
    return path


def write_then(path, error):
    with writing(path) as partial:
        partial.write_text("half")
        raise error


@pytest.mark.parametrize(
    ("error", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), InputError)]
)
def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(earlier, error, raised):
    with pytest.raises(raised):
        write_then(earlier, error)
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_a_kill_leaves_the_earlier_file(earlier):
    script = (
        "import os, sys; from wayprint.runtime.files import writing\n"
        "with writing(sys.argv[1]) as partial: partial.write_text('half'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, earlier]).returncode == -signal.SIGKILL
    assert earlier.read_text() == "earlier"


def test_permissions_and_links_survive(earlier):
    earlier.chmod(0o600)
    link = earlier.with_name("link.csv")
    link.symlink_to(earlier)
    with writing(link) as partial:
        partial.write_text("later")
    assert (link.is_symlink(), earlier.read_text(), earlier.stat().st_mode & 0o777) == (True, "later", 0o600)


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/such.csv", "does not exist")])
def test_an_impossible_destination_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_then(tmp_path / name, AssertionError())
