"""A lock on a file. The system holds it, so one that a killed process leaves stops nobody."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def holding(lock_file: Path, seconds: float = 0.1) -> Iterator[bool]:
    """Yields whether the file system gave the lock: some network drives have none.

    Raises `BlockingIOError` if another holder keeps it for so long.
    """
    from filelock import FileLock, Timeout  # It takes longer to import than `--help` to print.

    lock_file.parent.stat()  # filelock would make a missing folder, and so hide a typing mistake.
    lock = FileLock(lock_file, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise BlockingIOError(errno.EAGAIN, "another command is writing it") from None
    except (OSError, NotImplementedError):
        pass
    try:
        yield lock.is_locked
    finally:
        # Removed while still held, so that it is never the next holder's file that goes. Windows
        # refuses that, and there filelock removes it.
        with suppress(OSError):
            lock_file.unlink()
        with suppress(OSError):
            lock.release()
