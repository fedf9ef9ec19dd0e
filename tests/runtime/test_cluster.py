"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import socket
import time

import dask
import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import wayprint as wp
from wayprint.runtime.blocks import progress, run_blocks
from wayprint.runtime.cluster import Shared, sent


@pytest.fixture(scope="module")
def cluster():
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "10s"}),  # how long a dead worker is called
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=120)
        yield client


def tasks_run(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


class Counted:
    """Notes each process in which a copy of it arrives."""

    def __init__(self, log):
        self.log, self.ballast = log, np.arange(2_000_000)

    def __setstate__(self, state):
        vars(self).update(state)
        with self.log.open("a") as file:
            print(os.getpid(), file=file)


def slow_pid(block, data):
    time.sleep(0.05)
    return os.getpid()


def test_both_workers_work_and_the_data_reaches_each_once(client, tmp_path):
    log = tmp_path / "arrivals"
    with joblib.parallel_config(backend="dask"):
        used = set(run_blocks(slow_pid, range(60), task="t", data=Counted(log)))
    workers = set(client.run(os.getpid).values())
    assert used == workers
    assert sorted(pid for pid in map(int, log.read_text().split()) if pid in workers) == sorted(workers)


def test_idle_workers_keep_their_copy_until_the_run_ends(client):
    with sent(client, Shared({"numbers": np.arange(9)})) as future:
        time.sleep(0.5)
        client.amm.run_once()
        time.sleep(0.5)
        assert len(client.who_has([future])[future.key]) == 2


def routines(count=240):
    random = np.random.default_rng(0)
    labels = np.arange(count) % 6
    return wp.Trajectories.from_arrays([random.integers(9, size=(25, 2)) + c for c in labels], labels=labels)


def movelets():
    tracks = routines()
    features = wp.MoveletFeatures(search="exact").fit(tracks, tracks.labels).transform(tracks)
    return features.toarray() if hasattr(features, "toarray") else features


def voters():
    city = wp.datasets.make_city(60)
    model = wp.LandmarkClassifier(landmarks=5, selection="mistakes", voters=4, random_state=0)
    return model.fit(city[:40]).predict_proba(city[40:])


def folds():
    evaluation = wp.evaluate(wp.datasets.make_city(60), wp.AutoClassifier(effort="quick"))
    return evaluation.results[0].predictions.confidence


JOBS = {
    "features": lambda: wp.MotionFeatures().fit_transform(wp.datasets.make_city(1200)),
    "distances": lambda: wp.pairwise_distances(wp.datasets.make_city(250), metric="dtw"),
    "movelets": movelets,
    "voters": voters,
    "folds": folds,
}


@pytest.mark.parametrize("job", JOBS)
def test_results_equal_those_of_one_machine(client, job):
    expected, before = JOBS[job](), tasks_run(client)
    with joblib.parallel_config(backend="dask"):
        np.testing.assert_array_equal(JOBS[job](), expected)
    assert tasks_run(client) > before + 2


def slow_square(block, numbers):
    time.sleep(0.02)
    return numbers[block] ** 2


def refuse(block):
    raise wp.InputError(f"block {block} is bad")


def test_an_error_on_a_worker_is_the_same_error_here(client):
    with joblib.parallel_config(backend="dask"), pytest.raises(wp.InputError, match="is bad"):
        list(run_blocks(refuse, range(4), task="t"))


def test_losing_the_scheduler_is_an_error(client):
    with joblib.parallel_config(backend="dask"):
        results = run_blocks(slow_square, range(500), task="t", numbers=np.arange(500))
        next(results)
        client.loop.add_callback(client.scheduler_comm.comm.abort)
        with pytest.raises(wp.InputError, match="could not finish"):
            list(results)


def test_the_command_gives_the_same_rows_on_a_cluster(client, command, tmp_path):
    path = tmp_path / "trips.parquet"
    wp.datasets.make_city(1200).to_frame().to_parquet(path)
    expected, before = command("features", path).out, tasks_run(client)
    for scheduler in (client.scheduler.address, "local"):
        assert command("features", path, "--scheduler", scheduler, "--jobs", 2).out == expected
    assert tasks_run(client) > before + 2


def test_an_unreachable_scheduler_is_a_clear_error(command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = command("features", "trips.csv", "--scheduler", address)
    assert done.status == 2
    assert f"Could not reach a Dask scheduler at {address}" in done.err


# These come last, since they leave the cluster the worse.
@pytest.mark.parametrize("victims", [1, 2])
def test_killing_workers_changes_nothing(client, victims):
    pids = list(client.run(os.getpid).values())[:victims]

    def kill(task, done, total):
        for pid in pids if done == 5 else ():
            os.kill(pid, signal.SIGKILL)

    with joblib.parallel_config(backend="dask"), progress(kill):
        squares = list(run_blocks(slow_square, range(100), task="t", numbers=np.arange(100)))
    assert squares == [n * n for n in range(100)]
    assert not set(pids) & set(client.run(os.getpid).values())


def test_a_block_that_kills_every_worker_is_an_error(client):
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    with joblib.parallel_config(backend="dask"), pytest.raises(wp.InputError, match="KilledWorker"):
        list(run_blocks(os._exit, [1, 1], task="t"))
