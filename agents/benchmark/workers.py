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

from agents.benchmark.chunks import Chunk, Played, play_chunk
from agents.benchmark.result import okey_version
from okey_env.errors import described

Player = Callable[[Iterator[Chunk]], Iterator[Played]]

MOST_WORKERS = 256
_CHUNKS_A_WORKER = 4  # Under way at once: enough that none waits, and memory stays flat.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_playing = threading.Event()


class WorkerError(RuntimeError):
    """Workers could not be reached, could not load an agent, or died."""


def in_order(
    submit: Callable[[Chunk], Future[Played]], workers: Callable[[], int], chunks: Iterator[Chunk]
) -> Iterator[Played]:
    under_way: deque[Future[Played]] = deque()
    while True:
        room = _CHUNKS_A_WORKER * max(1, workers()) - len(under_way)
        under_way.extend(map(submit, islice(chunks, max(0, room))))
        if not under_way:
            return
        if wait([under_way[0]], timeout=1).done:
            yield under_way.popleft().result()


def errand(chunk: Chunk, dumps: Callable[[object], bytes]) -> Callable[[], Played]:
    """A chunk as a call for a worker. It is pickled here so that failures are ours to explain."""
    try:
        return partial(_play_packed, dumps(chunk), okey_version())
    except Exception as error:
        raise ValueError(
            f"{chunk.challenger.name} or {chunk.field.name} cannot be sent to a worker "
            f"({described(error)}): define it at the top of a module, or use one worker"
        ) from error


def _play_packed(packed: bytes, version: str) -> Played:
    if version != okey_version():
        raise WorkerError(f"a worker has Okey {okey_version()}, but this run uses {version}")
    _playing.set()
    try:
        return play_chunk(_unpacked(packed))
    finally:
        _playing.clear()


def _unpacked(packed: bytes) -> Chunk:
    try:
        chunk: Chunk = pickle.loads(packed)  # Made by `errand`, never read from a file.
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
def processes(count: int) -> Iterator[Player]:
    """Workers on this machine. They end with the block, or with this process if it is killed."""
    if count == 1:
        yield partial(map, play_chunk)
        return
    context = multiprocessing.get_context("spawn")  # A fork would copy other threads' locks.
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, initializer=_start_worker, initargs=(lifeline,))

    def submit(chunk: Chunk) -> Future[Played]:
        call = errand(chunk, pickle.dumps)
        with _one_thread_each(), _interrupts_held():  # Submitting may start a worker.
            return pool.submit(call)

    try:
        with lifeline, pool, held:
            yield partial(in_order, submit, lambda: count)
    except BrokenProcessPool:
        raise WorkerError(
            "a worker process died: an agent crashed it, memory ran out, or the calling script "
            'lacks `if __name__ == "__main__":`'
        ) from None


def _start_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # An agent's prints must not land in the results.
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Any) -> None:
    connection.wait([lifeline])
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
def _interrupts_held() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot reach it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    outer = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, outer)
