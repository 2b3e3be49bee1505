"""Hands chunks to workers, and gives back what they played in the order of the chunks."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing import connection
from typing import Any

from agents.benchmark.chunks import Chunk, ChunkResult, play_chunk
from agents.benchmark.result import okey_version
from okey_env.errors import described

Executor = Callable[[Iterator[Chunk]], Iterator[ChunkResult]]

MOST_WORKERS = 256
_CHUNKS_A_WORKER = 4  # Under way at once: enough that none waits, and memory stays flat.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_playing = threading.Event()


class WorkerError(RuntimeError):
    """Workers could not be reached, could not load an agent, or died."""


def in_order(
    submit: Callable[[Chunk], Future[ChunkResult]],
    workers: Callable[[], int],
    chunks: Iterator[Chunk],
) -> Iterator[ChunkResult]:
    pending: deque[Future[ChunkResult]] = deque()
    while True:
        room = _CHUNKS_A_WORKER * max(1, workers()) - len(pending)
        pending.extend(map(submit, islice(chunks, max(0, room))))
        if not pending:
            return
        if wait([pending[0]], timeout=1).done:
            yield pending.popleft().result()


def make_task(chunk: Chunk, dumps: Callable[[object], bytes]) -> Callable[[], ChunkResult]:
    """A chunk as a call for a worker. It is pickled here so that failures are ours to explain."""
    try:
        return partial(_run_task, dumps(chunk), okey_version())
    except Exception as error:
        raise ValueError(
            f"{chunk.challenger.name} or {chunk.field.name} cannot be sent to a worker "
            f"({described(error)}): define it at the top of a module, or use one worker"
        ) from error


def _run_task(packed: bytes, version: str) -> ChunkResult:
    if version != okey_version():
        raise WorkerError(f"a worker has Okey {okey_version()}, but this run uses {version}")
    _playing.set()
    try:
        return play_chunk(_unpacked(packed))
    finally:
        _playing.clear()


def _unpacked(packed: bytes) -> Chunk:
    try:
        chunk: Chunk = pickle.loads(packed)  # Made by `make_task`, never read from a file.
        for entrant in (chunk.challenger, chunk.field):
            if entrant.custom:
                entrant.make()
    except Exception as error:
        raise WorkerError(
            f"a worker cannot load an agent ({described(error)}): its module must be "
            "importable on every worker"
        ) from error
    return chunk


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Workers on this machine. They end with the block, or with this process if it is killed."""
    if count == 1:
        yield partial(map, play_chunk)
        return
    context = multiprocessing.get_context("spawn")  # A fork would copy other threads' locks.
    parent_pipe, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, initializer=_start_worker, initargs=(parent_pipe,))

    def submit(chunk: Chunk) -> Future[ChunkResult]:
        call = make_task(chunk, pickle.dumps)
        with _one_thread_each(), _sigint_blocked():  # Submitting may start a worker.
            return pool.submit(call)

    try:
        with parent_pipe, pool, held:
            yield partial(in_order, submit, lambda: count)
    except BrokenProcessPool:
        raise WorkerError(
            "a worker process died: an agent crashed it, memory ran out, or the calling script "
            'lacks `if __name__ == "__main__":`'
        ) from None


def _start_worker(parent_pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # An agent's prints must not land in the results.
    threading.Thread(target=_exit_with_parent, args=(parent_pipe,), daemon=True).start()


def _exit_with_parent(parent_pipe: Any) -> None:
    connection.wait([parent_pipe])
    parent = multiprocessing.parent_process()
    # Not between chunks: half a result in the pipe would hang the parent.
    while parent and parent.is_alive() and not _playing.wait(0.1):
        pass
    os._exit(0)


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Workers that each run a matrix library on all cores are slower than one worker."""
    unset = [name for name in _THREAD_LIMITS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot reach it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    outer = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, outer)
