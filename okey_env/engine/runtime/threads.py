"""Shares jobs among threads, in a way that survives copying, pickling and forking."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any


class Threads:
    """The caller's thread, and a pool for the rest that starts when it is first needed."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pools: dict[int, ThreadPoolExecutor] = {}  # By process: a fork inherits no threads.

    def run(self, job: Callable[..., None], parts: Sequence[tuple[Any, ...]]) -> None:
        """Call `job(*part)` for each part, and return when all are done."""

        def do_share(thread: int) -> None:
            for part in parts[thread :: self._count]:
                job(*part)

        if self._count == 1:
            do_share(0)
            return
        process = os.getpid()
        if process not in self._pools:
            self._pools = {process: ThreadPoolExecutor(self._count - 1)}
        shares = [self._pools[process].submit(do_share, n) for n in range(1, self._count)]
        try:
            do_share(0)
        finally:
            wait(shares)
        for share in shares:
            share.result()

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.shutdown()

    def __reduce__(self) -> tuple[Any, ...]:
        return Threads, (self._count,)
