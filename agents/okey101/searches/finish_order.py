"""Turns a cover of the rack into moves, in an order that the rules allow.

The first move is the hard one. It has to be the opening if the mover is closed, and to hold the
taken tile if there is one, all before any okey has been won by a swap. Each likely order is
rehearsed on a copy of the game, so the rules themselves have the last word.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from okey_env import IllegalMoveError
from okey_env.engine.rules.notation import indicator_face
from okey_env.engine.tiles import NUMBERS, OKEY
from okey_env.okey101 import Game, View
from okey_env.okey101.kernels.board import ADDS, LAYS, MELDS, PAIRS, SWAPS
from okey_env.okey101.kernels.legality import NO_MELD
from okey_env.okey101.kernels.melds import LOW_END, MIN_MELD_SIZE
from okey_env.okey101.kernels.queries import seat_minimum
from okey_env.okey101.melds import Piece, piece_of
from okey_env.okey101.moves import TableMove

_NO_WAY = -1

_Faces = tuple[int, ...]


class Part(NamedTuple):
    """Tiles that reach the board together, given by the faces that they show."""

    verb: int
    faces: _Faces
    meld: int = NO_MELD  # The meld that an add or a swap goes to.
    way: int = _NO_WAY  # Where an add goes: LOW_END, HIGH_END or FOURTH.


_Move = Sequence[Part]  # The melds of one lay, or one add, or one swap.


class Finish(NamedTuple):
    """The rest of a turn that ends the hand, and the factor that it earns."""

    factor: int
    moves: tuple[str, ...]  # The last move is the discard.


class Mover:
    """What the search needs to know of a mover that is open, or is to open, in one form."""

    def __init__(self, view: View, form: str) -> None:
        self.view = view
        self.form = form
        self.rack = Counter(map(view.discard_action, view.hand))
        self.must_play = None if view.owed is None else view.discard_action(view.owed)
        self.is_closed = not view.opened[view.seat]
        self.meld_count = len(view.melds)
        self.needed = 0  # The points or pairs that its opening still takes.
        if self.is_closed:
            # The rules may waive the minimum for a lay of the whole rack.
            tile_count = len(view.hand) - 1
            minimum = seat_minimum(view.packed, MELDS if form == "melds" else PAIRS, tile_count)
            self.needed = minimum - view.openings[view.seat]

    def has_enough_in(self, lays: Sequence[Part]) -> bool:
        """Return whether these melds reach what the mover's opening still takes."""
        if self.form == "pairs":
            return len(lays) >= self.needed
        return sum(face % NUMBERS + 1 for part in lays for face in part.faces) >= self.needed

    def holds(self, lays: Sequence[Part]) -> bool:
        """Return whether the rack can lay these melds before it has won any okey."""
        wanted = Counter(face for part in lays for face in part.faces if face != OKEY)
        return (wanted - self.rack).total() <= self.rack[OKEY]


def play_in_order(mover: Mover, cover: Sequence[Part], swaps: Sequence[Part]) -> Finish | None:
    """Return the finish that makes these swaps and plays this cover, or None if no order works."""
    lays = [part for part in cover if part.verb == LAYS]
    adds = [part for part in cover if part.verb == ADDS]
    if not mover.is_closed and mover.must_play is None:
        moves = [*_one_by_one(swaps), lays, *_one_by_one(adds)]
        return _rehearse(mover, moves[0], moves[1:], None)
    if not mover.has_enough_in(lays):
        return None

    for first, rest in _first_moves(mover, lays, adds, swaps):
        for displaced in _faces_to_displace(mover, first):
            finish = _rehearse(mover, first, _one_by_one(rest), displaced)
            if finish:
                return finish
    return None


def _one_by_one(parts: Sequence[Part]) -> list[_Move]:
    return [[part] for part in parts]


def _faces_to_displace(mover: Mover, first: _Move) -> list[int | None]:
    """Return the faces for which a taken okey could stand in, although the rack holds them.

    None comes first, and means that okeys stand only for what the rack lacks.
    """
    if mover.must_play != OKEY:
        return [None]
    return [None, *dict.fromkeys(face for part in first for face in part.faces)]


# Choosing the first move. The *core* of a part is as much of it as the first move plays.


def _first_moves(
    mover: Mover, lays: list[Part], adds: list[Part], swaps: Sequence[Part]
) -> Iterator[tuple[_Move, list[Part]]]:
    """Yield each move that might come first, with the parts that then follow in order."""
    yield from _first_lays(mover, lays, adds, swaps)
    if mover.is_closed:
        return
    for part in (*swaps, *adds):
        others = [other for other in (*swaps, *lays, *adds) if other is not part]
        for size in range(len(part.faces), 0, -1):
            core = part.faces[-size:] if part.way == LOW_END else part.faces[:size]
            yield [part._replace(faces=core)], others + _completing_adds(part, core, part.meld)


def _first_lays(
    mover: Mover, lays: list[Part], adds: list[Part], swaps: Sequence[Part]
) -> Iterator[tuple[_Move, list[Part]]]:
    """Yield each lay that might come first, with the parts that then follow in order."""
    wanted = Counter(face for part in (*lays, *adds, *swaps) for face in part.faces)
    lacking = wanted - mover.rack
    core_choices = []
    for part in lays:
        may_await_swap = bool(swaps) and any(face in lacking for face in part.faces)
        core_choices.append(_possible_cores(mover, part.faces, may_await_swap))

    for cores in product(*core_choices):
        first = [Part(LAYS, core) for core in cores if core]
        if not (first and mover.has_enough_in(first) and mover.holds(first)):
            continue
        completions = []
        later_lays = []
        next_meld = mover.meld_count
        for part, core in zip(lays, cores, strict=True):
            if core:
                completions += _completing_adds(part, core, next_meld)
                next_meld += 1
            else:
                later_lays.append(part)
        yield first, [*swaps, *completions, *later_lays, *adds]


def _possible_cores(mover: Mover, faces: _Faces, may_await_swap: bool) -> list[_Faces]:
    """Return what the first move could lay of a meld: all of it, a smaller meld, or nothing.

    A meld that needs an okey from the board can at first be laid only in part, or not at all.
    """
    is_pair = len(faces) < MIN_MELD_SIZE
    suits_opening = is_pair == (mover.form == "pairs")
    if mover.is_closed and not suits_opening:
        return [()]
    if not may_await_swap:
        return [faces]

    cores = [faces]
    is_run = faces[1] == faces[0] + 1
    for size in range(len(faces) - 1, MIN_MELD_SIZE - 1, -1):
        if is_run:
            cores += [faces[start : start + size] for start in range(len(faces) - size + 1)]
        else:
            cores += combinations(faces, size)
    return [*cores, ()]


def _completing_adds(whole: Part, core: _Faces, meld: int) -> list[Part]:
    """Return the adds that make a part whole once its core is on the board."""
    below = tuple(face for face in whole.faces if face < core[0] and face not in core)
    above = tuple(face for face in whole.faces if face > core[0] and face not in core)
    return [Part(ADDS, faces, meld) for faces in (below, above) if faces]


# Rehearsing


def _rehearse(
    mover: Mover, first: _Move, later: Sequence[_Move], displaced: int | None
) -> Finish | None:
    """Return the finish that these moves make, or None if the rules refuse them.

    In the first move an okey stands for the face `displaced`, even though the rack holds that face.
    """
    rehearsal = _Rehearsal(mover)
    try:
        rehearsal.play(first, displaced)
        if displaced is not None:
            rehearsal.swap_if_possible(displaced)
        for move in later:
            rehearsal.play(move, None)
        return rehearsal.discard_last_tile()
    except IllegalMoveError:
        return None


class _Rehearsal:
    """A copy of the mover's turn, with the text of each move that has been played in it."""

    def __init__(self, mover: Mover) -> None:
        self._game = Game.rehearsal(mover.view)
        self._seat = mover.view.seat
        self._indicator = indicator_face(mover.view.indicator)
        self._rack = mover.rack.copy()
        self._texts: list[str] = []

    def play(self, move: _Move, displaced: int | None) -> None:
        """Play a move, with okeys for the faces that the rack lacks and once for `displaced`."""
        if not move:
            return
        parts: list[list[Piece]] = []
        for part in move:
            parts.append([])
            for face in part.faces:
                is_okey = face == displaced or not self._rack[face]
                if face == displaced:
                    displaced = None
                self._rack[OKEY if is_okey else face] -= 1
                parts[-1].append(piece_of(face, is_okey, self._indicator))
        if move[0].verb == SWAPS:
            self._rack[OKEY] += 1
        text = TableMove(move[0].verb, move[0].meld, parts).to_text(self._indicator)
        self._game.play(text)
        self._texts.append(text)

    def swap_if_possible(self, face: int) -> None:
        """Win back the okey that has just stood in for a face, if the rules allow that."""
        view = self._game.view()
        fits = [fit for fit in view.fits(view.tile_of(face)) if fit.way == "swap"]
        if fits:
            self.play([Part(SWAPS, (face,), fits[-1].meld)], None)

    def discard_last_tile(self) -> Finish | None:
        """Return the finish, or None if more than one tile is left."""
        hand = self._game.view(self._seat).hand
        if len(hand) != 1:
            return None
        self._game.play(hand[0])
        outcome = self._game.outcome
        return Finish(outcome.factor, (*self._texts, hand[0])) if outcome else None
