"""The command as a process: signals, pipes, full disks and installations."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wayprint as wp

WAYPRINT = [sys.executable, "-m", "wayprint"]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*WAYPRINT, *map(str, arguments)], **pipes | options)


def test_help_and_import_load_nothing_heavy():
    script = (
        "import sys, wayprint.cli as cli\n"
        "for name in cli.COMMANDS: cli.run([name, '--help'])\n"
        "assert not {'numpy', 'numba', 'sklearn', 'pandas', 'joblib', 'duckdb'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.DEVNULL).returncode == 0


def test_predict_imports_only_what_it_uses_and_spoils_nothing(model, trips):
    script = (
        "import sys, wayprint.cli as cli\n"
        "assert cli.run(['predict', *sys.argv[1:]]) == 0\n"
        "assert not {'pandas', 'scipy.stats', 'duckdb', 'matplotlib'} & set(sys.modules)\n"
        "import pandas, sklearn.neighbors\n"
        "table = pandas.DataFrame({'a': range(9)})\n"
        "assert sklearn.neighbors.KNeighborsClassifier(3, weights='uniform', algorithm='kd_tree')"
        ".fit(table, table.a > 4).predict(table).sum() == 4"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, model, trips], stdout=subprocess.DEVNULL).returncode
        == 0
    )


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_stops_long_work_and_leaves_the_earlier_file(tmp_path, sent, status):
    wp.datasets.make_city(2000).to_frame().to_parquet(tmp_path / "trips.parquet")
    output = tmp_path / "matrix.csv"
    output.write_text("earlier")
    with start(
        "distances", tmp_path / "trips.parquet", "--metric", "soft_dtw:gamma=1e6", "-o", output
    ) as process:
        assert any("s left" in line for line in process.stderr)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == status
    assert output.read_text() == "earlier"


def test_a_closed_pipe_is_quiet(trips):
    with start("features", trips, "--features", "endpoints") as process:
        process.stdout.close()
        assert "rror" not in process.stderr.read()
    assert process.returncode == 141


def test_a_full_disk_leaves_the_earlier_file(trips, tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    output = tmp_path / "rows.csv"
    output.write_text("earlier")
    process = start("features", trips, "--features", "endpoints", "-o", output, preexec_fn=small_disk)
    assert "File too large" in process.communicate()[1]
    assert process.returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


SPLIT = (
    "import wayprint as wp;"
    "tracks = wp.Trajectories.from_arrays([[(0, 0), (1, 0), (2, 0)]], times=[[0, 30, 60]]);"
    "print(wp.prepare.split_into_windows(tracks, 60).lengths, wp.__file__)"
)


def test_two_processes_can_compile_at_once(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for count in (2, 1):  # then a third uses what they left
        command = [sys.executable, "-c", SPLIT]
        processes = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(count)]
        assert all(process.communicate()[0].startswith(b"[2 1]") for process in processes)
    assert list(tmp_path.rglob("*.nbi"))


def test_an_installation_with_nowhere_to_cache_works(tmp_path):
    copy = tmp_path / "wayprint"
    shutil.copytree(Path(wp.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    # Permissions do not bind root, but a file in the place of each cache folder does.
    for folder in [path for path in copy.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
    environment = {"PYTHONPATH": str(tmp_path), "HOME": os.devnull}
    printed = subprocess.check_output([sys.executable, "-c", SPLIT], env=environment, text=True)
    assert printed.startswith(f"[2 1] {copy}")
