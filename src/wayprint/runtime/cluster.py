"""What the block driver needs of a Dask cluster, beyond what joblib does."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

import joblib

import wayprint
from wayprint.runtime.errors import InputError

_SECONDS_TO_CONNECT = 5


class Shared:
    """The data of one run. Dask searches dicts and lists for futures, and leaves this alone."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values


@contextmanager
def sent(client: Any, shared: Shared) -> Iterator[Any]:
    """Put the data on every worker once, keep it there, and yield what stands for it in a task.

    It is the result of a task, so the scheduler can make it again. Scattered data dies with its workers.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        future = client.submit(_identity, shared, pure=False)
    if (error := future.exception()) is not None:
        raise lost(error)
    # Dask drops a spare copy unless a task waits for it. These wait for good, as no worker has the resource.
    keepers = client.map(_identity, [future] * len(client.nthreads()), pure=False, resources={"wayprint": 1})
    try:
        client.replicate(future)
        yield future
    finally:
        for keeper in keepers:
            keeper.release()


def reporting_failures(backend: Any) -> Any:
    """A backend like this one, which raises Dask's own failures. joblib would wait for them forever."""
    backend = type(backend)(client=backend.client, **backend.submit_kwargs)
    submit = backend.submit

    def watched(function: Any, callback: Callable[[Any], None]) -> Any:
        future = submit(function, callback)
        future.add_done_callback(lambda _: callback(lost(future.exception())) if future.exception() else None)
        return future

    backend.submit = watched
    return backend


def lost(error: BaseException) -> InputError:
    return InputError(
        f"The cluster could not finish the work ({type(error).__name__}: {str(error)[:200]}). Check the "
        "workers' logs and memory, and that the scheduler still runs."
    )


@contextmanager
def connected(address: str, workers: int) -> Iterator[None]:
    """Run blocks on the cluster at this address, or on a new one of so many workers if it is ``local``."""
    if find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask. Install wayprint with its extra: pip install '.[dask]'.")
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        target = address
        if address == "local":
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=None,
                silence_logs=logging.CRITICAL,
            )
            target = stack.enter_context(cluster)
        try:
            client = stack.enter_context(Client(target, timeout=_SECONDS_TO_CONNECT))
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(f"The scheduler at {address} has no workers. Start `dask worker`.") from None
        except (OSError, ValueError) as error:
            raise InputError(
                f"Could not reach a Dask scheduler at {address} ({error}). Check the address, such as "
                "tcp://host:8786, and that `dask scheduler` runs there; or use --scheduler local."
            ) from None
        _check_versions(client)
        with joblib.parallel_config(backend="dask", client=client):
            yield


def _check_versions(client: Any) -> None:
    for worker, found in client.get_versions(packages=["wayprint"])["workers"].items():
        if (version := found["packages"].get("wayprint")) != wayprint.__version__:
            raise InputError(
                f"The worker {worker} has {f'wayprint {version}' if version else 'no wayprint'}. Install "
                f"wayprint {wayprint.__version__} on every machine of the cluster."
            )


def _identity(value: Any) -> Any:
    return value
