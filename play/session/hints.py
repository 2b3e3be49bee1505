"""İpucu: the coach's move for the player, worked out beside the event loop."""

from functools import partial

from agents.coach import Hint, hint
from agents.wording import say_hint
from play.buttons import Button
from play.jobs import Job
from play.session.hand_session import AnySession
from play.session.moves import Guide
from play.wording import Words


class Hints:
    def __init__(self, session: AnySession) -> None:
        self._session = session
        self._job: Job[Hint] | None = None
        self._guide: tuple[object, Guide] = None, Guide()
        self.hint: Hint | None = None

    def ask(self) -> None:
        self._session.require_turn()
        self._job = self._job or Job(partial(hint, self._session.view))

    def forget(self) -> None:
        self._job = self.hint = None

    def update(self) -> bool:
        """True when the answer has just come."""
        if self.hint or not (self._job and self._job.done):
            return False
        self.hint = self._job.result()
        return True

    @property
    def move(self) -> str | None:
        return self.hint.move if self.hint else None

    @property
    def guide(self) -> Guide:
        """What to point at, as the rack stands now."""
        session, move = self._session, self.move
        if self._guide[0] != (key := (move, session.position, session.rack)):
            self._guide = key, session.guide(move) if move else Guide()
        return self._guide[1]

    def follow(self) -> bool:
        """Make the hinted table move, if that is what the hint is."""
        guide, move = self.guide, self.move
        if not (move and guide.on_table):
            return False
        self._session.play(move, guide.pieces)
        return True

    def framed(self, button: Button) -> Button:
        """The button that a hint points at makes the hinted move, however the rack is arranged."""
        guide = self.guide
        if not (guide.on_table and button.name in guide.buttons):
            return button
        return button._replace(action=self.follow, enabled=True, counter=guide.counter)

    def line(self, words: Words) -> str:
        if self.hint:
            return say_hint(self.hint, words.language)
        return words("thinking") if self._job else ""
