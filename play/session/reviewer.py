"""`Reviewer` works out one hand's review on a thread, and only while the player is looking."""

import threading
from weakref import WeakKeyDictionary

from agents.beliefs import ASSUMED_LEVEL
from agents.review import Review, reviewing
from okey_env.engine.runtime.agent import LEVELS
from okey_env.engine.turns import SEATS
from play.session.hand_session import AnySession
from play.session.jobs import Job

MAX_MISTAKES = 3
_PLAYS_ON_FOR_PERSON = "hard"


def players_of(session: AnySession) -> list[str]:
    """Return, by seat, the level that plays for each seat in the review's rollouts.

    A level stands in for any other agent too, which might be far too slow for thousands of hands.
    """
    opponents = [spec if spec in LEVELS else ASSUMED_LEVEL for spec in session.opponents]
    by_chair = [_PLAYS_ON_FOR_PERSON, *opponents]
    return [by_chair[(seat - session.seat) % SEATS] for seat in range(SEATS)]


class Reviewer:
    """A review that can be paused and resumed. `latest` holds the verdicts found so far."""

    def __init__(self, session: AnySession) -> None:
        self.latest: Review | None = None
        self.error: Exception | None = None
        self._is_paused = True
        self._lock = threading.Lock()
        self._reviews = reviewing(
            session.finished_game, session.seat, MAX_MISTAKES, players=players_of(session)
        )

    def resume(self) -> Job[None]:
        self._is_paused = False
        return Job(self._judge_moves)

    def pause(self) -> None:
        """Stop after the verdict that is being worked out."""
        self._is_paused = True

    def _judge_moves(self) -> None:
        with self._lock:  # A job that was paused may still be working on its last verdict.
            try:
                while not self._is_paused:
                    review = next(self._reviews, None)
                    if review is None:
                        return
                    self.latest = review
            except Exception as error:
                self.error = error


_reviewers = WeakKeyDictionary[AnySession, Reviewer]()


def reviewer_of(session: AnySession) -> Reviewer:
    """Return the one reviewer of a finished hand, so that no page has to begin the review anew."""
    if session not in _reviewers:
        _reviewers[session] = Reviewer(session)
    return _reviewers[session]
