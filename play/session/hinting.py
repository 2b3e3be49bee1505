"""İpucu: the coach's move for the player, worked out beside the event loop."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any

from agents.coach import Hint, hint
from agents.wording import say_hint
from okey_env import TAKE
from play.buttons import Button
from play.geometry import Box
from play.jobs import Job
from play.session import laying
from play.session.compiling import Compiler
from play.session.sitting import Sitting
from play.table.arranging import finished_groups
from play.table.layout import LAYOUTS, SOURCE_PILE
from play.table.melds import meld_boxes
from play.table.rack import Piece
from play.table.views import SeatView
from play.wording import Words


class Hinting:
    def __init__(self, sitting: Sitting, compiler: Compiler) -> None:
        self._compiler = compiler
        self._sitting = sitting
        self._job: Job[Hint] | None = None
        self.hint: Hint | None = None

    def ask(self) -> None:
        self._sitting.require_turn()
        self._job = self._job or Job(partial(self._work, self._sitting.view))

    def _work(self, view: SeatView) -> Hint:
        self._compiler.wait_for(view.rules, "opponents")
        return hint(view)

    def forget(self) -> None:
        self._job = self.hint = None

    def update(self) -> bool:
        """True when the answer has just come."""
        if self.hint or not (self._job and self._job.done):
            return False
        self.hint = self._job.result()
        return True

    @property
    def pieces(self) -> list[Piece]:
        """The tiles to throw or to lay."""
        if self.hint is None or self.hint.action == TAKE:
            return []
        rack, found = self._sitting.rack, list[Piece]()
        marked = set(chain(*finished_groups(rack, self._sitting.view)))
        lays = self.hint.move.startswith("lay")
        for tile in self.hint.tiles:
            twins = [(s, p) for s, p in rack.placed() if p.tile == tile and p not in found]
            # Of two twins, the one whose going breaks up less of the player's arrangement.
            found.append(max(twins, key=lambda twin: ((twin[0] in marked) == lays, twin[0]))[1])
        return found

    def follow(self) -> bool:
        """Make the hinted table move of 101, if that is what the hint is."""
        if not (self.hint and self.hint.table and self.hint.action != TAKE):
            return False
        self._sitting.play(self.hint.move, self.pieces)
        return True

    def line(self, words: Words) -> str:
        if self.hint:
            return say_hint(self.hint, words.language)
        return words("thinking") if self._job else ""

    def pointers(
        self, tiles: Mapping[Any, Box], buttons: Callable[[], Iterable[Button]]
    ) -> list[Box]:
        """What to press, wherever it is just now."""
        if self.hint is None:
            return []
        view, (verb, *rest) = self._sitting.view, self.hint.move.split()
        boxes = [tiles[piece] for piece in self.pieces if piece in tiles]
        if verb == "take":
            return [LAYOUTS[view.rules].piles[SOURCE_PILE]]
        if verb in ("add", "swap"):
            return [*boxes, meld_boxes(view)[int(rest[0])].inset(3)]
        names = {"draw": ("draw", "put_back"), "declare": ("finish",)}.get(verb, ())
        if verb == "lay":
            count = laying.counts(self._sitting)[self.hint.pairs]
            names = (f"{'open' if count.enough else 'sort'}_{count.way}",)
        return boxes + [button.box for button in buttons() if button.name in names]
