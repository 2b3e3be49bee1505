"""What one seat knows of a hand of Okey 101."""

from collections import defaultdict
from contextlib import suppress
from itertools import product
from typing import Literal, NamedTuple

from okey_env.core.loops import Loops
from okey_env.core.okey101 import api
from okey_env.core.okey101.actions import ACTIONS, ADD_HIGH, ADD_LOW, FIRST_TABLE_MOVE, PAIR, SWAP
from okey_env.core.okey101.board import (
    ADDS,
    CLOSED,
    GOES_ON,
    HIGH_END,
    LAYS,
    LOW_END,
    MELDS,
    PAIRS,
    PENALTY,
    SWAPS,
    read_step,
)
from okey_env.core.okey101.queries import bridge_to, costly_in, places_of, resolve, terms_for
from okey_env.core.tiles import KINDS, NO_TILE, OKEY
from okey_env.core.turns import DRAW, HAND, SEATS, TAKE, TAKEN
from okey_env.errors import checked_integer
from okey_env.rules.notation import kind_names, members
from okey_env.rules.okey101.checks import checked_shapes, turn_refusal
from okey_env.rules.okey101.melds import Meld, Piece, Shape, meld_of, piece_of, pieces_of
from okey_env.rules.okey101.moves import VERBS, TableMove
from okey_env.rules.okey101.refusals import RefusedMove, refused
from okey_env.rules.view import BaseView

Form = Literal["melds", "pairs"]
FORMS: dict[int, Form | None] = {CLOSED: None, MELDS: "melds", PAIRS: "pairs"}
MOVE_NAMES = {DRAW: "draw", TAKE: "take"}
_WAYS = ("low", "high", "group", "swap")


class Event(NamedTuple):
    """A public move."""

    seat: int
    kind: str  # "draw", "take", "discard", "lay", "add" or "swap".
    tile: str | None  # What was taken or discarded.
    text: str  # As in the transcript.
    tiles: tuple[str, ...] = ()  # What a table move took from the rack, an okey by its own face.
    melds: tuple[int, ...] = ()  # The numbers of the melds that it laid or changed.
    penalty: int = 0


class Minimum(NamedTuple):
    """What an opening must reach."""

    value: int
    pairs: int


class Fit(NamedTuple):
    """One way to put a tile on a meld."""

    meld: int
    move: str
    way: str  # "low" or "high" end of a run, "group", or "swap".


def beyond_discards(penalties: tuple[int, ...], fined_seats: list[int]) -> tuple[int, ...]:
    return tuple(total - PENALTY * fined_seats.count(seat) for seat, total in enumerate(penalties))


class View(BaseView):
    """Everything that one seat knows at one moment, and nothing else."""

    rules, loops = api.NAME, Loops(api)

    __slots__ = ()

    def _by_seat(self, field: str) -> tuple[int, ...]:
        return tuple(self.packed[field][0].tolist())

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
    def opened(self) -> tuple[Form | None, ...]:
        return tuple(FORMS[form] for form in self._by_seat("opened"))

    @property
    def openings(self) -> tuple[int, ...]:
        """By seat, the points or pairs laid in its opening turn."""
        return self._by_seat("openings")

    @property
    def laying(self) -> Form | None:
        """The form of an opening that the mover has begun by actions, and that is still short."""
        return FORMS[self._number("laying")]

    @property
    def has_played_to_table(self) -> bool:
        return any(turn == self._number("discards") for turn, *_ in self._steps()[-1:])

    @property
    def minimum(self) -> Minimum:
        """For this seat, as the table stands."""
        return Minimum(*(terms_for(self.packed, form, 0)[1] for form in (MELDS, PAIRS)))

    @property
    def penalties(self) -> tuple[int, ...]:
        """By seat, in points."""
        return self._by_seat("penalties")

    @property
    def feeding_fines(self) -> tuple[int, ...]:
        """By seat, the part of its penalties that is for a discard which opened the next seat."""
        fined = members(int.from_bytes(self.packed["fined"].tobytes(), "little"))
        return beyond_discards(self.penalties, [turn % SEATS for turn in fined])

    @property
    def owed(self) -> str | None:
        """The tile that the mover has taken and must put on the table next."""
        kind = self._number("owed")
        return None if kind == NO_TILE else self.tile_of(kind)

    @property
    def costly(self) -> tuple[str, ...]:
        """The tiles of this rack whose discard would cost a penalty. A last tile finishes free."""
        held = int(self.packed["bags"][0, HAND, 0]) if self.rack_sizes[self.seat] > 1 else 0
        return self._names(members(held & costly_in(self.packed)))

    @property
    def melds(self) -> tuple[Meld, ...]:
        """The melds on the table, by number."""
        view = self.packed[0]
        owners: dict[int, int] = {}
        for turn, _, meld, _, _ in self._steps():
            owners.setdefault(meld, turn % SEATS)
        shapes = map(Shape, view.faces.tolist(), view.stars.tolist())
        indicator = self._number("indicator")
        return tuple(map(meld_of, shapes, [indicator] * len(owners), owners.values()))

    def fits(self, tile: str) -> tuple[Fit, ...]:
        """Everywhere that an open player could add or swap this one tile."""
        kind, indicator, fits = self.discard_action(tile), self._number("indicator"), []
        for meld in range(self._number("meld_count")):
            places, room = places_of(self.packed, meld)
            for way, faces, left in zip(_WAYS, places, (*room, 1, 1), strict=True):
                if not left:
                    continue
                if faces >> kind & 1 or (kind == OKEY and faces and way != "swap"):
                    piece = Piece(members(faces)[-1], True) if kind == OKEY else Piece(kind, False)
                    move = TableMove(SWAPS if way == "swap" else ADDS, meld, [[piece]])
                    fits.append(Fit(meld, move.written(indicator), way))
        return tuple(fits)

    def bridges(self) -> tuple[tuple[Fit, tuple[str, ...]], ...]:
        """The legal adds that take the owed tile to a run by way of others, and their tiles."""
        indicator, found = self._number("indicator"), []
        melds = self._number("meld_count") if self.must_discard and self.owed else 0
        for meld, way in product(range(melds), (LOW_END, HIGH_END)):
            pieces = pieces_of(Shape(*bridge_to(self.packed, meld, way)), indicator)
            if len(pieces) > 1:
                move = TableMove(ADDS, meld, [pieces])
                with suppress(RefusedMove):
                    checked_shapes(self.packed, move)
                    fit = Fit(meld, move.written(indicator), _WAYS[way])
                    found.append((fit, self._names([piece.kind for piece in pieces])))
        return tuple(found)

    @property
    def history(self) -> tuple[Event, ...]:
        """Every move so far. An opening counts once it is complete."""
        indicator, discards = self._number("indicator"), self._discards()
        names, moves, events = kind_names(indicator), self._table_moves(), []
        fined = int.from_bytes(self.packed["fined"].tobytes(), "little")
        for turn in range(len(discards) + self._number("holding_extra")):
            seat = turn % SEATS
            if turn and discards[turn - 1] >= TAKEN:
                events.append(Event(seat, "take", names[discards[turn - 1] - TAKEN], "take"))
            elif turn:
                events.append(Event(seat, "draw", None, "draw"))
            for move in moves[turn]:
                tiles = tuple(names[piece.kind] for part in move.parts for piece in part)
                melds = tuple(range(move.meld, move.meld + len(move.parts)))
                text = move.written(indicator)
                events.append(Event(seat, VERBS[move.verb], None, text, tiles, melds))
            if turn < len(discards):
                tile, penalty = names[discards[turn] % TAKEN], PENALTY * (fined >> turn & 1)
                events.append(Event(seat, "discard", tile, tile, penalty=penalty))
        return tuple(events[:-1] if self.laying else events)

    def _steps(self) -> list[tuple[int, int, int, int, int]]:
        return list(map(read_step, self.packed["steps"][0, : self._number("step_count")].tolist()))

    def _table_moves(self) -> dict[int, list[TableMove]]:
        """By turn."""
        moves: dict[int, list[TableMove]] = defaultdict(list)
        indicator = self._number("indicator")
        for turn, verb, meld, kind, starred in self._steps():
            if verb != GOES_ON:
                moves[turn].append(TableMove(verb, meld, []))
            move = moves[turn][-1]
            if meld == move.meld + len(move.parts):
                move.parts.append([])
            move.parts[-1].append(piece_of(kind, starred, indicator))
        return moves

    def text_of(self, action: int) -> str:
        """An action as a move's text. One meld of an opening is written as a lay of its own."""
        number = checked_integer("the action", action, 0, ACTIONS - 1)
        if number < FIRST_TABLE_MOVE:
            return MOVE_NAMES.get(number) or self.tile_of(number)
        move = self._move_of(number)
        return move.written(self._number("indicator")) if move else f"action {number}"

    def _move_of(self, action: int) -> TableMove | None:
        meld, faces, stars = resolve(api.lookups(), self.packed, action)
        row, indicator = (action - FIRST_TABLE_MOVE) // KINDS, self._number("indicator")
        if not faces:
            return None
        pieces = pieces_of(Shape(faces, stars), indicator)
        if row > PAIR:
            return TableMove(SWAPS if row == SWAP else ADDS, meld, [pieces])
        twin = pieces_of(Shape(faces, 0), indicator) if row == PAIR else []
        return TableMove(LAYS, self._number("meld_count"), [twin + pieces])

    def refusal(self, action: int) -> RefusedMove:
        """Why the mover, whose view this is, cannot play an action that is masked."""
        if error := turn_refusal(self.packed, action):
            return error
        if not (move := self._move_of(action)):
            if (action - FIRST_TABLE_MOVE) // KINDS <= PAIR:
                return refused("cannot_make")
            return self._why_unplaced(*divmod(action - FIRST_TABLE_MOVE, KINDS))
        try:
            checked_shapes(self.packed, move)
        except RefusedMove as error:
            if error.cause not in ("few_points", "few_pairs"):
                return error
            return refused("dead_end")
        return refused("fits_nowhere")

    def _why_unplaced(self, row: int, kind: int) -> RefusedMove:
        variant, fitting = self.variant, self._by_seat("fitting")[row - ADD_LOW]
        if not self.opened[self.seat]:
            return refused("closed")
        if row == SWAP and variant.swaps == "none":
            return refused("no_swap", "no_swaps")
        holds = self.tile_of(kind) in self.hand and len(self.hand) > 1
        if variant.add_limit and row <= ADD_HIGH and fitting >> kind & 1 and holds:
            return refused("add_limit", limit=variant.add_limit)
        return refused("fits_nowhere")

    def _why_illegal(self, action: int) -> str:
        return f"seat {self.seat} cannot play {self.text_of(action)}: {self.refusal(action)}"

    def as_text(self) -> str:
        lines = [f"Meld {number}: {meld}\n" for number, meld in enumerate(self.melds)]
        return super().as_text() + "".join(lines)
