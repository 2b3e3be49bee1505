"""İpucu: the coach's move for the player, worked out beside the event loop."""

from collections.abc import Sequence
from functools import partial

from agents.coach import Hint, hint
from agents.wording import say_hint
from okey_env import DECLARE, DRAW, TAKE
from play import layout
from play.geometry import Box
from play.jobs import Job
from play.motion import Sprite
from play.sitting import Sitting
from play.wording import Words


class Hinting:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._job: Job[Hint] | None = None
        self.hint: Hint | None = None

    def ask(self) -> None:
        self._sitting.require_turn()
        self._job = self._job or Job(partial(hint, self._sitting.view))

    def forget(self) -> None:
        self._job = self.hint = None

    def update(self) -> bool:
        """True when the answer has just come."""
        if self.hint is None and self._job and self._job.done:
            self.hint = self._job.result()
            return True
        return False

    def line(self, words: Words) -> str:
        if self.hint:
            return say_hint(self.hint, words.language)
        return words("thinking") if self._job else ""

    def pointers(self, sprites: Sequence[Sprite]) -> list[Box]:
        """What to press, wherever it is just now."""
        if self.hint is None:
            return []
        fixed = {
            DRAW: layout.MAIN_BUTTON,
            TAKE: layout.PILES[layout.SOURCE_PILE],
            DECLARE: layout.FINISH_BUTTON,
        }
        if self.hint.action in fixed:
            return [fixed[self.hint.action]]
        rack = self._sitting.rack
        twins = [(slot, piece) for slot, piece in rack.placed() if piece.tile == self.hint.tile]
        # Of two twins, the one whose going breaks up less of the player's arrangement.
        touching = {slot: len(group) for group in rack.groups() for slot in group}
        _, piece = min(twins, key=lambda twin: (touching[twin[0]], -twin[0]))
        return [sprite.pose.box for sprite in sprites if sprite.key == (0, piece)]
