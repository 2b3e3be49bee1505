"""A lock between processes. The system holds it, so it ends even with a process that is killed."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def file_lock(lock_file: Path, seconds: float = 0.1) -> Iterator[None]:
    """Hold a lock for the block, or raise `BlockingIOError` if it is not free within `seconds`.

    Some network drives have no locks. There the block runs without one.
    """
    # filelock takes longer to import than `--help` takes to print.
    from filelock import FileLock, Timeout

    lock_file.parent.stat()  # filelock would make a missing folder, and so hide a typing mistake.
    lock = FileLock(lock_file, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise BlockingIOError(errno.EAGAIN, "another command is writing it") from None
    except (OSError, NotImplementedError):
        pass
    try:
        yield
    finally:
        # The file is removed before the release, or the next holder's file might be removed.
        # Windows refuses that, and there filelock removes the file itself.
        with suppress(OSError):
            lock_file.unlink()
        with suppress(OSError):
            lock.release()
