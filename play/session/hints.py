"""`Hints` asks the coach for the player's move on a thread, and says what to point at."""

from functools import partial

from agents.coach import Hint, hint
from agents.wording import say_hint
from play.assets.wording import Words
from play.session.hand_session import AnySession
from play.session.jobs import Job
from play.session.moves import Guide
from play.table.buttons import Button
from play.table.scene import Advice, open_face


class Hints:
    """The hint for the player's current decision. The screen calls `forget` after every move."""

    def __init__(self, session: AnySession) -> None:
        self.hint: Hint | None = None
        self._session = session
        self._job: Job[Hint] | None = None
        self._guide = Guide()
        self._guide_made_for: object = None

    def ask(self) -> None:
        self._session.require_turn()
        if self._job is None:
            self._job = Job(partial(hint, self._session.view))

    def forget(self) -> None:
        self._job = None
        self.hint = None

    def update(self) -> bool:
        """Collect the coach's answer. Return True if it has just arrived."""
        if self.hint or self._job is None or not self._job.done:
            return False
        self.hint = self._job.result()
        return True

    @property
    def move(self) -> str | None:
        return self.hint.move if self.hint else None

    @property
    def guide(self) -> Guide:
        """What to point at, as the rack stands now. Every frame asks, so the answer is cached."""
        move = self.move
        situation = (move, self._session.position, self._session.rack)
        if situation != self._guide_made_for:
            self._guide = self._session.guide(move) if move else Guide()
            self._guide_made_for = situation
        return self._guide

    def play_board_move(self) -> bool:
        """If the hint is to put tiles on the board, make that move and return True."""
        if self.move is None or not self.guide.is_board_move:
            return False
        self._session.play(self.move, self.guide.pieces)
        return True

    def applied_to(self, button: Button) -> Button:
        """Return the button, changed to make the hinted board move if the hint points at it.

        A framed button thus lays the hinted melds, however the rack is arranged.
        """
        guide = self.guide
        if not (guide.is_board_move and button.name in guide.buttons):
            return button
        return button._replace(action=self.play_board_move, enabled=True, counter=guide.counter)

    @property
    def is_thinking(self) -> bool:
        return self._job is not None and self.hint is None

    def advice(self, words: Words) -> Advice | None:
        """Return the hint in words, with the tiles that the rack waits for after its move."""
        if self.hint is None:
            return None
        view = self._session.view
        unseen = view.unseen
        useful = [tile for tile in self.hint.prospect.useful if unseen[tile] > 0]
        # The card may have room for only some tiles, so those that the words name come first.
        named = {tile for ground in self.hint.grounds for tile in ground.wanted}
        useful.sort(key=lambda tile: tile not in named)
        waiting_for = [(open_face(tile, view), unseen[tile]) for tile in useful]
        return Advice(say_hint(self.hint, words.language), waiting_for)
