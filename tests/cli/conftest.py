import pytest

from wayprint import cli


@pytest.fixture(scope="session")
def trips(tmp_path_factory, city):
    path = tmp_path_factory.mktemp("trips") / "trips.csv"
    city.to_frame().to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def model(trips):
    path = trips.with_name("model.wayprint")
    assert cli.run(["train", str(trips), "--output", str(path), "--method", "auto:effort=quick"]) == 0
    return path
