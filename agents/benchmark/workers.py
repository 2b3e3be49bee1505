"""Hands chunks to worker processes, and gives back their results in the order of the chunks."""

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
from okey_env.util.errors import describe_exception
from okey_env.util.files.streams import outliving_reader

# A function that plays chunks, and yields their results in the same order.
Executor = Callable[[Iterator[Chunk]], Iterator[ChunkResult]]

MAX_WORKERS = 256
_CHUNKS_PER_WORKER = 4  # With so many under way, no worker waits and memory stays flat.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

# A terminal sends these to the workers too, but only the parent may decide when they end.
if sys.platform == "win32":
    _TERMINAL_SIGNALS = {signal.SIGINT}
else:
    _TERMINAL_SIGNALS = {signal.SIGINT, signal.SIGHUP}

_is_playing = threading.Event()  # In a worker, it is set while a chunk is being played.


class WorkerError(RuntimeError):
    """Workers could not be reached, could not load an agent, or died."""


def results_in_order(
    submit: Callable[[Chunk], Future[ChunkResult]],
    count_workers: Callable[[], int],
    chunks: Iterator[Chunk],
) -> Iterator[ChunkResult]:
    """Keep a few chunks under way for each worker, and yield the results in the chunks' order."""
    pending: deque[Future[ChunkResult]] = deque()
    while True:
        room = _CHUNKS_PER_WORKER * max(1, count_workers()) - len(pending)
        pending.extend(submit(chunk) for chunk in islice(chunks, max(0, room)))
        if not pending:
            return
        # The wait is short, so that workers who have joined or left are noticed.
        if wait([pending[0]], timeout=1).done:
            yield pending.popleft().result()


def make_task(chunk: Chunk, dumps: Callable[[object], bytes]) -> Callable[[], ChunkResult]:
    """Return a call that plays a chunk. The chunk is pickled here, where a failure is explained."""
    try:
        return partial(_run_task, dumps(chunk), okey_version())
    except Exception as error:
        names = " or ".join(entrant.name for entrant in chunk.pairing.entrants)
        raise ValueError(
            f"{names} cannot be sent to a worker "
            f"({describe_exception(error)}): define it at the top of a module, or use one worker"
        ) from error


def _run_task(pickled_chunk: bytes, version: str) -> ChunkResult:
    if version != okey_version():
        raise WorkerError(f"a worker has Okey {okey_version()}, but this run uses {version}")
    _is_playing.set()
    try:
        return play_chunk(_unpickled(pickled_chunk))
    finally:
        _is_playing.clear()


def _unpickled(pickled_chunk: bytes) -> Chunk:
    """Return the chunk, once this worker is known to be able to load its agents."""
    try:
        chunk: Chunk = pickle.loads(pickled_chunk)  # Made by `make_task`, never read from a file.
        for entrant in chunk.pairing.entrants:
            if entrant.is_custom:
                entrant.make()
    except Exception as error:
        raise WorkerError(
            f"a worker cannot load an agent ({describe_exception(error)}): its module must be "
            "importable on every worker"
        ) from error
    return chunk


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Yield an executor on this machine. Its workers end with the block, or with this process."""
    if count == 1:
        yield partial(map, play_chunk)
        return
    context = multiprocessing.get_context("spawn")  # A fork would copy other threads' locks.
    # Nothing is sent through this pipe. The workers end when they see that it has been closed.
    workers_end, parents_end = context.Pipe(duplex=False)
    with (
        _terminal_signals_blocked()
    ):  # A pool starts a helper process, which must outlive them too.
        pool = ProcessPoolExecutor(count, context, _start_worker, (workers_end,))

    def submit(chunk: Chunk) -> Future[ChunkResult]:
        call = make_task(chunk, pickle.dumps)
        with _one_thread_each(), _terminal_signals_blocked():  # Submitting may start a worker.
            return pool.submit(call)

    try:
        with workers_end, pool, parents_end:
            yield partial(results_in_order, submit, lambda: count)
    except BrokenProcessPool:
        raise WorkerError(
            "a worker process died: an agent crashed it, memory ran out, or the calling script "
            'lacks `if __name__ == "__main__":`'
        ) from None


def _start_worker(parent_pipe: Any) -> None:
    for number in _TERMINAL_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.stdout = outliving_reader(sys.stderr)  # An agent's prints must not land in the results.
    threading.Thread(target=_exit_with_parent, args=(parent_pipe,), daemon=True).start()


def _exit_with_parent(parent_pipe: Any) -> None:
    """End this worker once the parent has closed its end of the pipe, or has died."""
    connection.wait([parent_pipe])
    parent = multiprocessing.parent_process()
    # Between chunks a result may be on its way, and half a result would hang a living parent.
    while parent and parent.is_alive() and not _is_playing.wait(0.1):
        pass
    os._exit(0)


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Limit new processes to one thread. Workers that each use all cores are slower than one."""
    unset = [name for name in _THREAD_LIMITS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Block the signals. A new process inherits that, so they cannot kill it while it imports."""
    if sys.platform == "win32":
        yield
        return
    outer = signal.pthread_sigmask(signal.SIG_BLOCK, _TERMINAL_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, outer)
