"""`Job` runs work beside the event loop, so that the window never waits for it."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
_THREAD_NAME = "okey-job"


class Job(Generic[T]):
    """A function call that starts at once, on a thread of its own.

    The thread is a daemon, unlike a pool's, so an outside agent that hangs cannot block quitting.
    """

    def __init__(self, work: Callable[[], T]) -> None:
        self.error: BaseException | None = None
        self._thread = threading.Thread(
            target=self._run, args=(work,), name=_THREAD_NAME, daemon=True
        )
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._value = work()
        except BaseException as error:  # Outside code may even call sys.exit().
            self.error = error

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> T:
        """Wait for the work, and return its value or raise its error."""
        self._thread.join()
        if self.error is not None:
            raise self.error
        return self._value


def running_jobs() -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
