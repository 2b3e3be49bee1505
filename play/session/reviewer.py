"""One hand's review, worked out once, beside the event loop and only while it is wanted."""

import threading

from agents.review import Review, reviewing
from play.jobs import Job
from play.session.hand_session import AnySession


class Reviewer:
    def __init__(self, session: AnySession, most: int) -> None:
        self.latest: Review | None = None
        self.error: Exception | None = None
        self._wanted, self._lock = False, threading.Lock()
        self._reviews = reviewing(session.ended, session.seat, most)

    def go_on(self) -> Job[None]:
        self._wanted = True
        return Job(self._work)

    def pause(self) -> None:
        self._wanted = False

    def _work(self) -> None:
        with self._lock:  # A job that was paused may still be at its last verdict.
            try:
                while self._wanted and (found := next(self._reviews, None)):
                    self.latest = found
            except Exception as error:
                self.error = error
