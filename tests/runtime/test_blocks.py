import threading

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from wayprint.runtime.blas import serial_blas
from wayprint.runtime.blocks import progress, run_blocks, spans, worker_count
from wayprint.runtime.errors import InputError


def thread_of(block):
    return threading.get_ident()


@pytest.mark.parametrize("n_jobs", [1, 2, None])
def test_results_come_in_order_and_progress_counts_finished_blocks(n_jobs):
    seen = []
    with progress(lambda *step: seen.append(step)):
        assert list(run_blocks(pow, range(30), task="t", n_jobs=n_jobs, exp=2)) == [n * n for n in range(30)]
    assert seen == [("t", done, 30) for done in range(31)]


def test_two_jobs_run_at_once():
    both = threading.Barrier(2, timeout=30)
    assert sorted(run_blocks(lambda _: both.wait(), range(2), task="t", n_jobs=2)) == [0, 1]


def test_an_inner_run_stays_on_its_thread_and_reports_nothing():
    def outer(block):
        return set(run_blocks(thread_of, range(5), task="inner", n_jobs=2)) == {threading.get_ident()}

    tasks = set()
    with progress(lambda task, *_: tasks.add(task)):
        assert all(list(run_blocks(outer, range(4), task="outer", n_jobs=2)))
    assert tasks == {"outer"}


def test_a_failure_reaches_the_caller_and_stops_the_other_blocks():
    running, ended = threading.Event(), threading.Event()

    def block(number):
        if number == 0:
            running.wait(30)
            raise InputError("bad block")
        try:
            for _ in run_blocks(lambda _: running.set(), range(10**9), task="endless"):
                pass
        finally:
            ended.set()

    with pytest.raises(InputError, match="bad block"):
        list(run_blocks(block, range(2), task="t", n_jobs=2))
    assert ended.wait(30)


def test_leaving_early_is_quiet(recwarn):
    results = run_blocks(pow, range(1000), task="t", n_jobs=2, exp=2)
    assert next(results) == 0
    results.close()
    assert not recwarn


def test_the_number_of_jobs_follows_joblib():
    assert worker_count(None) == joblib.cpu_count()
    with joblib.parallel_config(n_jobs=3):
        assert (worker_count(None), worker_count(2)) == (3, 2)
    for wrong in (0, 1.5, "all"):
        with pytest.raises(InputError, match="n_jobs"):
            worker_count(wrong)


@pytest.mark.parametrize("seed", range(5))
def test_spans_cover_everything_once_and_keep_near_the_budget(seed):
    costs = np.random.default_rng(seed).exponential(10, 500)
    cut = spans(costs, budget=100)
    assert [item for span in cut for item in range(*span)] == list(range(500))
    assert all(costs[start + 1 : stop].sum() <= 100 for start, stop in cut)


def test_linear_algebra_gets_its_threads_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        before = threads()
        with serial_blas():
            with serial_blas():
                assert threads() == {1}
            assert threads() == {1}
        assert threads() == before
