"""İpucu: the coach's move for the player, worked out beside the event loop."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from agents.coach import Hint, hint
from agents.wording import say_hint
from okey_env import DECLARE, DRAW, TAKE
from play.geometry import Box
from play.jobs import Job
from play.session.sitting import Sitting
from play.table import layout
from play.table.arranging import finished_groups
from play.table.motion import Sprite
from play.table.rack import Piece
from play.wording import Words

_CONTROLS = {
    DRAW: layout.MAIN_BUTTON,
    TAKE: layout.PILES[layout.SOURCE_PILE],
    DECLARE: layout.FINISH_BUTTON,
}


class Hinting:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._job: Job[Hint] | None = None
        self.hint: Hint | None = None
        self.piece: Piece | None = None  # The one to throw.

    def ask(self) -> None:
        self._sitting.require_turn()
        self._job = self._job or Job(partial(hint, self._sitting.view))

    def forget(self) -> None:
        self._job = self.hint = self.piece = None

    def update(self) -> bool:
        """True when the answer has just come."""
        if self.hint or not (self._job and self._job.done):
            return False
        self.hint = self._job.result()
        if self.hint.action not in _CONTROLS:
            rack = self._sitting.rack
            twins = [(slot, piece) for slot, piece in rack.placed() if piece.tile == self.hint.tile]
            # Of two twins, the one whose going breaks up less of the player's arrangement.
            marked = set(chain(*finished_groups(rack, self._sitting.view.indicator)))
            _, self.piece = max(twins, key=lambda twin: (twin[0] not in marked, twin[0]))
        return True

    def line(self, words: Words) -> str:
        if self.hint:
            return say_hint(self.hint, words.language)
        return words("thinking") if self._job else ""

    def pointers(self, sprites: Sequence[Sprite]) -> list[Box]:
        """What to press, wherever it is just now."""
        if self.hint and self.hint.action in _CONTROLS:
            return [_CONTROLS[self.hint.action]]
        return [sprite.pose.box for sprite in sprites if sprite.key == (0, self.piece)]
