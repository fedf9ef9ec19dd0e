import os
from pathlib import Path
from types import SimpleNamespace

import pytest

import wayprint as wp
from wayprint import cli

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = os.environ.get("WAYPRINT_DATA")
    if not folder:
        pytest.skip("set WAYPRINT_DATA to the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference(data):
    """Independent expected values on those data sets."""
    if not (folder := data.parent / "reference").is_dir():
        pytest.skip("there are no expected values beside WAYPRINT_DATA")
    return folder


@pytest.fixture(scope="session")
def city():
    return wp.datasets.make_city(80)


@pytest.fixture
def command(capfd):
    """Run the command in this process."""

    def run(*arguments):
        capfd.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
