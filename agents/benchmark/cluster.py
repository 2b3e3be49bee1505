"""Plays chunks on a Dask cluster. Dask plays a lost worker's chunks again elsewhere."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from agents.benchmark.chunks import Chunk, ChunkResult
from agents.benchmark.workers import Executor, WorkerError, in_order, make_task
from okey_env import AgentError
from okey_env.errors import brief, described

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
LOST_WORKERS_SECONDS = 120

# Given anything less, Dask would start a cluster of its own or guess at one.
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    with _connect(address) as client:
        yield partial(_play, client, address)


def _connect(address: str) -> Any:
    if not isinstance(address, str) or not _ADDRESS.fullmatch(address):
        raise ValueError(f"a cluster's address looks like tcp://HOST:8786, not {brief(address)}")
    try:
        import distributed
    except ImportError:
        raise WorkerError('a cluster needs Dask: install Okey with its "cluster" extra') from None
    client_class: Any = distributed.Client
    try:
        return client_class(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise WorkerError(
            f"cannot reach a Dask scheduler at {address} ({described(error)})"
        ) from error


def _play(client: Any, address: str, chunks: Iterator[Chunk]) -> Iterator[ChunkResult]:
    from distributed.protocol.pickle import cloudpickle  # type: ignore[attr-defined]

    executor = client.get_executor(pure=False)
    try:
        yield from in_order(
            lambda chunk: executor.submit(make_task(chunk, cloudpickle.dumps)),
            _ThreadCounter(client, address),
            chunks,
        )
    except (AgentError, WorkerError, ValueError):
        raise
    except Exception as error:
        raise WorkerError(
            f"the cluster at {address} failed ({described(error)}). Its scheduler and workers "
            "must stay up, and each needs Okey installed, with no agents.py in its folder"
        ) from error


class _ThreadCounter:
    """Counts the cluster's threads, since workers come and go, and gives up if it stays empty."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._threads, self._counted = 0, -inf
        self._deadline = monotonic() + FIRST_WORKER_SECONDS

    def __call__(self) -> int:
        if monotonic() - self._counted >= 1:
            self._threads, self._counted = sum(self._client.nthreads().values()), monotonic()
            if self._threads:
                self._deadline = self._counted + LOST_WORKERS_SECONDS
            elif self._counted > self._deadline:
                raise WorkerError(
                    f"the cluster at {self._address} has no workers: start one with `dask worker`"
                )
        return self._threads
