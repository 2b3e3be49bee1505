"""What one seat knows of a classic hand."""

from typing import Literal, NamedTuple

from okey_env.core.classic import api
from okey_env.core.classic.table import DECLARE
from okey_env.core.loops import Loops
from okey_env.core.turns import DRAW, SEATS, TAKE, TAKEN
from okey_env.rules.notation import kind_names
from okey_env.rules.view import BaseView

MOVE_NAMES = {DRAW: "draw", TAKE: "take", DECLARE: "declare"}


class Event(NamedTuple):
    """A public move. Nobody sees what is drawn, so a draw has no tile."""

    seat: int
    kind: Literal["draw", "take", "discard"]
    tile: str | None


class View(BaseView):
    """Everything that one seat knows at one moment, and nothing else."""

    rules, loops = api.NAME, Loops(api)

    __slots__ = ()

    @property
    def must_discard(self) -> bool:
        """Whether this seat is to discard or declare."""
        return self.to_move == self.seat and bool(self._number("holding_extra"))

    @property
    def last_discard(self) -> bool:
        """Whether the next discard ends the hand, whichever tile it is."""
        return self.to_move is not None and bool(self._number("last_discard"))

    @property
    def history(self) -> tuple[Event, ...]:
        """Every draw, take and discard so far."""
        names, discards, events = kind_names(self._number("indicator")), self._discards(), []
        for turn, entry in enumerate(discards, start=1):
            tile = names[entry % TAKEN]
            events.append(Event((turn - 1) % SEATS, "discard", tile))
            if entry >= TAKEN:
                events.append(Event(turn % SEATS, "take", tile))
            elif turn < len(discards) or self._number("holding_extra"):
                events.append(Event(turn % SEATS, "draw", None))
        return tuple(events)

    def _why_illegal(self, action: int) -> str:
        if self.to_move is None:
            reason = "the hand is over"
        elif not self.must_discard:
            reason = "it must draw or take first"
        elif action == DECLARE:
            reason = "no 14 of its tiles are all in melds or seven pairs"
        elif action in MOVE_NAMES:
            reason = "it holds 15 tiles, so it must discard or declare"
        else:
            reason = "it does not hold that tile"
        move = MOVE_NAMES.get(action) or f"discard {self.tile_of(action)}"
        return f"seat {self.seat} cannot {move}: {reason}"
