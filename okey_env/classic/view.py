"""What one seat knows of a classic hand."""

from typing import Literal, NamedTuple

from okey_env.classic.constants import DECLARE
from okey_env.classic.kernels import api
from okey_env.engine.kernels.loops import Loops
from okey_env.engine.rules.notation import kind_names
from okey_env.engine.rules.view import BaseView
from okey_env.engine.turns import DRAW, SEATS, TAKE, TAKEN

MOVE_NAMES = {DRAW: "draw", TAKE: "take", DECLARE: "declare"}


class Event(NamedTuple):
    """A public move. Nobody sees what is drawn, so a draw has no tile."""

    seat: int
    kind: Literal["draw", "take", "discard"]
    tile: str | None


class View(BaseView):
    """Everything that one seat knows at one moment, and nothing else."""

    game_name = api.NAME
    loops = Loops(api)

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
        names = kind_names(self._number("indicator"))
        discards = self._discards()
        events = []
        for turn, entry in enumerate(discards):
            tile = names[entry % TAKEN]
            next_seat = (turn + 1) % SEATS
            is_latest = turn == len(discards) - 1
            events.append(Event(turn % SEATS, "discard", tile))
            if entry >= TAKEN:
                events.append(Event(next_seat, "take", tile))
            elif not is_latest or self._number("holding_extra"):
                events.append(Event(next_seat, "draw", None))
        return tuple(events)

    def _why_illegal(self, action: int) -> str:
        """Return the message for an action that this seat may not play now."""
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
