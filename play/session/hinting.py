"""İpucu: the coach's move for the player, worked out beside the event loop."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain

from agents.coach import Hint, hint
from agents.wording import say_hint
from okey_env import DECLARE, DRAW, TAKE
from play.buttons import Button
from play.geometry import Box
from play.jobs import Job
from play.session.sitting import Sitting
from play.table.arranging import finished_groups
from play.table.layout import LAYOUTS, SOURCE_PILE
from play.table.rack import Piece
from play.wording import Words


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
        if self.hint.action not in (DRAW, TAKE, DECLARE):
            rack = self._sitting.rack
            twins = [(slot, piece) for slot, piece in rack.placed() if piece.tile == self.hint.tile]
            # Of two twins, the one whose going breaks up less of the player's arrangement.
            marked = set(chain(*finished_groups(rack, self._sitting.view)))
            _, self.piece = max(twins, key=lambda twin: (twin[0] not in marked, twin[0]))
        return True

    def line(self, words: Words) -> str:
        if self.hint:
            return say_hint(self.hint, words.language)
        return words("thinking") if self._job else ""

    def pointers(
        self, tiles: Mapping[object, Box], buttons: Callable[[], Iterable[Button]]
    ) -> list[Box]:
        """What to press, wherever it is just now."""
        if self.hint is None:
            return []
        if self.hint.action == TAKE:
            return [LAYOUTS[self._sitting.rules].piles[SOURCE_PILE]]
        names = {DRAW: ("draw", "put_back"), DECLARE: ("finish",)}.get(self.hint.action, ())
        pressed = [button.box for button in buttons() if button.name in names]
        return pressed + ([tiles[self.piece]] if self.piece in tiles else [])
