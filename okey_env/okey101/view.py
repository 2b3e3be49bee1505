"""What one seat knows of a hand of Okey 101."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from okey_env.engine.kernels.loops import Loops
from okey_env.engine.rules.notation import bag_kinds, kind_names, members
from okey_env.engine.rules.view import BaseView
from okey_env.engine.tiles import NO_TILE, OKEY
from okey_env.engine.turns import DRAW, HAND, SEATS, TAKE, TAKEN
from okey_env.okey101.checks import checked_shapes, refusal_of_action
from okey_env.okey101.kernels import api
from okey_env.okey101.kernels.actions import ACTIONS, FIRST_TABLE_MOVE
from okey_env.okey101.kernels.board import ADDS, CLOSED, MELDS, PAIRS, PENALTY, SWAPS
from okey_env.okey101.kernels.melds import FOR_OKEY, FOURTH, HIGH_END, LOW_END
from okey_env.okey101.kernels.queries import bridge_to, costly_in, places_of, seat_minimum
from okey_env.okey101.melds import Meld, Piece, Shape, meld_of, pieces_of
from okey_env.okey101.moves import VERB_NAMES, TableMove, logged_moves, logged_steps, move_of_action
from okey_env.okey101.refusals import RefusedMove
from okey_env.util.arrays import Array
from okey_env.util.errors import checked_integer

Form = Literal["melds", "pairs"]
FORM_NAMES: dict[int, Form | None] = {CLOSED: None, MELDS: "melds", PAIRS: "pairs"}
ACTION_NAMES = {DRAW: "draw", TAKE: "take"}
_WAY_NAMES = {LOW_END: "low", HIGH_END: "high", FOURTH: "group", FOR_OKEY: "swap"}


class Event(NamedTuple):
    """A move, as every seat sees it."""

    seat: int
    kind: str  # "draw", "take", "discard", "lay", "add" or "swap".
    tile: str | None  # The tile that was taken or discarded.
    text: str  # The move as the transcript writes it.
    tiles: tuple[str, ...] = ()  # What a table move took from the rack, an okey by its own face.
    melds: tuple[int, ...] = ()  # The numbers of the melds that a table move laid or changed.
    penalty: int = 0


class Minimum(NamedTuple):
    """What an opening must reach: a value in runs and groups, or a number of pairs."""

    value: int
    pairs: int


class Fit(NamedTuple):
    """One way to put a tile on a meld."""

    meld: int
    move: str
    way: str  # The "low" or "high" end of a run, "group", or "swap".


def fined_turns(fined: Array) -> list[int]:
    """Return the turns whose discard cost a penalty, from one board's field `fined`."""
    return members(int.from_bytes(fined.tobytes(), "little"))


def feeding_fines_in(penalties: Sequence[int], fined_seats: list[int]) -> tuple[int, ...]:
    """Return each seat's feeding fines: its penalties less those for its fined discards."""
    return tuple(total - PENALTY * fined_seats.count(seat) for seat, total in enumerate(penalties))


class View(BaseView):
    """Everything that one seat knows at one moment, and nothing else."""

    game_name = api.NAME
    loops = Loops(api)

    __slots__ = ()

    def _by_seat(self, field: str) -> tuple[int, ...]:
        return tuple(self.packed[field][0].tolist())

    # The turn

    @property
    def rising(self) -> bool:
        return bool(self._number("rising"))

    @property
    def must_discard(self) -> bool:
        """Whether this seat has its tile for the turn, and so makes table moves or discards."""
        return self.to_move == self.seat and bool(self._number("holding_extra"))

    @property
    def last_discard(self) -> bool:
        """Whether the next discard ends the hand, whichever tile it is."""
        return self.to_move is not None and self.stock_size == 0

    @property
    def owed(self) -> str | None:
        """The tile that the mover has taken and must put on the table next."""
        kind = self._number("must_play")
        return None if kind == NO_TILE else self.tile_of(kind)

    @property
    def has_played_to_table(self) -> bool:
        steps = logged_steps(self.packed)
        return bool(steps) and steps[-1].turn == self._number("discards")

    # Openings

    @property
    def opened(self) -> tuple[Form | None, ...]:
        """For each seat, the form in which it has opened, or None."""
        return tuple(FORM_NAMES[form] for form in self._by_seat("opened"))

    @property
    def openings(self) -> tuple[int, ...]:
        """For each seat, the points or pairs that it laid in its opening turn."""
        return self._by_seat("openings")

    @property
    def laying(self) -> Form | None:
        """The form of an opening that the mover has begun by actions, and that is still short."""
        return FORM_NAMES[self._number("laying")]

    @property
    def minimum(self) -> Minimum:
        """What this seat's opening would have to reach now."""
        return Minimum(seat_minimum(self.packed, MELDS), seat_minimum(self.packed, PAIRS))

    # Penalties

    @property
    def penalties(self) -> tuple[int, ...]:
        """For each seat, its penalties so far in points."""
        return self._by_seat("penalties")

    @property
    def feeding_fines(self) -> tuple[int, ...]:
        """For each seat, the part of its penalties for a discard that opened the next seat."""
        fined_seats = [turn % SEATS for turn in fined_turns(self.packed["fined"])]
        return feeding_fines_in(self.penalties, fined_seats)

    @property
    def costly(self) -> tuple[str, ...]:
        """The tiles of this rack whose discard would cost a penalty."""
        held = bag_kinds(self.packed["bags"][0, HAND])
        if len(held) <= 1:
            return ()  # A finishing discard is free.
        return self._names([kind for kind in members(costly_in(self.packed)) if kind in held])

    # The melds on the board

    @property
    def melds(self) -> tuple[Meld, ...]:
        """The melds on the table, in the order of their numbers."""
        owners: dict[int, int] = {}
        for step in logged_steps(self.packed):
            owners.setdefault(step.meld, step.turn % SEATS)  # Its first tile is its owner's.
        faces = self.packed["faces"][0].tolist()
        okey_masks = self.packed["okey_masks"][0].tolist()
        indicator = self._number("indicator")
        return tuple(
            meld_of(Shape(faces[meld], okey_masks[meld]), indicator, owner)
            for meld, owner in owners.items()
        )

    def fits(self, tile: str) -> tuple[Fit, ...]:
        """Return every way in which an open player could add or swap this one tile."""
        kind = self.discard_action(tile)
        melds = range(self._number("meld_count"))
        return tuple(fit for meld in melds for fit in self._fits_on(meld, kind))

    def _fits_on(self, meld: int, kind: int) -> Iterator[Fit]:
        places = places_of(self.packed, meld)
        room = {LOW_END: places.low_room, HIGH_END: places.high_room}
        for way, fitting in enumerate(places.fitting):
            if not fitting or room.get(way) == 0:
                continue
            faces = members(fitting)
            if kind == OKEY and way != FOR_OKEY:
                piece = Piece(faces[-1], True)
            elif kind in faces:
                piece = Piece(kind, False)
            else:
                continue
            move = TableMove(SWAPS if way == FOR_OKEY else ADDS, meld, [[piece]])
            yield Fit(meld, move.to_text(self._number("indicator")), _WAY_NAMES[way])

    def bridges(self) -> tuple[tuple[Fit, tuple[str, ...]], ...]:
        """Return each legal add that brings the taken tile to a run by way of other tiles.

        Each add comes with the tiles that it takes from the rack.
        """
        if not (self.must_discard and self.owed):
            return ()
        indicator = self._number("indicator")
        found = []
        for meld, way in product(range(self._number("meld_count")), (LOW_END, HIGH_END)):
            pieces = pieces_of(Shape(*bridge_to(self.packed, meld, way)), indicator)
            move = TableMove(ADDS, meld, [pieces])
            if len(pieces) > 1 and self._is_legal(move):
                fit = Fit(meld, move.to_text(indicator), _WAY_NAMES[way])
                found.append((fit, self._names(move.kinds)))
        return tuple(found)

    def _is_legal(self, move: TableMove) -> bool:
        try:
            checked_shapes(self.packed, move)
        except RefusedMove:
            return False
        return True

    # Moves as text

    @property
    def history(self) -> tuple[Event, ...]:
        """Every move so far. An opening by actions counts as a move once it is complete."""
        events = tuple(self._events())
        return events[:-1] if self.laying else events

    def _events(self) -> Iterator[Event]:
        indicator = self._number("indicator")
        names = kind_names(indicator)
        discards = self._discards()
        table_moves = logged_moves(self.packed)
        fined = fined_turns(self.packed["fined"])
        turns_begun = len(discards) + 1 if self._number("holding_extra") else len(discards)
        for turn in range(turns_begun):
            seat = turn % SEATS
            if turn > 0 and discards[turn - 1] >= TAKEN:
                yield Event(seat, "take", names[discards[turn - 1] - TAKEN], "take")
            elif turn > 0:
                yield Event(seat, "draw", None, "draw")
            for move in table_moves[turn]:
                tiles = tuple(names[kind] for kind in move.kinds)
                melds = tuple(range(move.meld, move.meld + len(move.parts)))
                yield Event(
                    seat, VERB_NAMES[move.verb], None, move.to_text(indicator), tiles, melds
                )
            if turn < len(discards):
                tile = names[discards[turn] % TAKEN]
                yield Event(seat, "discard", tile, tile, penalty=PENALTY if turn in fined else 0)

    def text_of(self, action: int) -> str:
        """Return an action as a move's text. One meld of an opening is written as its own lay."""
        number = checked_integer("the action", action, 0, ACTIONS - 1)
        if number < FIRST_TABLE_MOVE:
            return ACTION_NAMES.get(number) or self.tile_of(number)
        move = move_of_action(self.packed, number)
        return move.to_text(self._number("indicator")) if move else f"action {number}"

    def _why_illegal(self, action: int) -> str:
        reason = refusal_of_action(self.packed, action)
        return f"seat {self.seat} cannot play {self.text_of(action)}: {reason}"

    def as_text(self) -> str:
        lines = [f"Meld {number}: {meld}\n" for number, meld in enumerate(self.melds)]
        return super().as_text() + "".join(lines)

    def _facts_of(self, seat: int) -> list[str]:
        form = self.opened[seat]
        opening = f"opened with {form} ({self.openings[seat]})" if form else "not open"
        facts = [*super()._facts_of(seat), opening]
        if self.penalties[seat]:
            facts.append(f"penalties {self.penalties[seat]}")
        return facts
