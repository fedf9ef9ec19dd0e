import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets. Expected values that cannot be kept here lie beside it."""
    folder = os.environ.get("WAYPRINT_DATA")
    if not folder:
        pytest.skip("set WAYPRINT_DATA to the folder of public data sets")
    return Path(folder).resolve()
