"""Plays chunks on a Dask cluster. Dask plays a lost worker's chunks again elsewhere."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from agents.benchmark.chunks import Chunk, ChunkResult
from agents.benchmark.workers import Executor, WorkerError, make_task, results_in_order
from okey_env import AgentError
from okey_env.util.errors import describe_exception, short_repr

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
LOST_WORKERS_SECONDS = 120
_RECOUNT_SECONDS = 1

# Given anything less, Dask would start a cluster of its own or guess at one.
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """Yield an executor whose workers are those of the Dask scheduler at this address."""
    with _connect(address) as client:
        yield partial(_play, client, address)


def _connect(address: str) -> Any:
    if not isinstance(address, str) or not _ADDRESS.fullmatch(address):
        raise ValueError(
            f"a cluster's address looks like tcp://HOST:8786, not {short_repr(address)}"
        )
    try:
        import distributed
    except ImportError:
        raise WorkerError('a cluster needs Dask: install Okey with its "cluster" extra') from None
    client_class: Any = distributed.Client
    try:
        return client_class(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise WorkerError(
            f"cannot reach a Dask scheduler at {address} ({describe_exception(error)})"
        ) from error


def _play(client: Any, address: str, chunks: Iterator[Chunk]) -> Iterator[ChunkResult]:
    from distributed.protocol.pickle import cloudpickle  # type: ignore[attr-defined]

    executor = client.get_executor(pure=False)
    try:
        yield from results_in_order(
            lambda chunk: executor.submit(make_task(chunk, cloudpickle.dumps)),
            _ThreadCounter(client, address),
            chunks,
        )
    except (AgentError, WorkerError, ValueError):
        raise
    except Exception as error:
        raise WorkerError(
            f"the cluster at {address} failed ({describe_exception(error)}). Its scheduler and "
            "workers must stay up, and each needs Okey installed, with no agents.py in its folder"
        ) from error


class _ThreadCounter:
    """Counts the cluster's threads, since workers come and go, and gives up if it stays empty."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._threads = 0
        self._counted_at = -inf
        self._deadline = monotonic() + FIRST_WORKER_SECONDS

    def __call__(self) -> int:
        if monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            self._recount()
        return self._threads

    def _recount(self) -> None:
        self._threads = sum(self._client.nthreads().values())
        self._counted_at = monotonic()
        if self._threads:
            self._deadline = self._counted_at + LOST_WORKERS_SECONDS
        elif self._counted_at > self._deadline:
            raise WorkerError(
                f"the cluster at {self._address} has no workers: start one with `dask worker`"
            )
