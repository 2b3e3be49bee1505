"""Finds the finish that is worth most in a turn of 101, with moves of any shape.

It is an exact cover: every tile but the discard goes into a meld or onto one. Each cover is then
put in an order that the rules might allow, and rehearsed, so the engine has the last word.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, permutations, product
from typing import NamedTuple

from okey_env import TAKE, IllegalMoveError
from okey_env.constants import COLOURS, FACES, NUMBERS, OKEY
from okey_env.core.okey101.board import ADDS, LAYS, MELDS, PAIRS, SWAPS
from okey_env.core.okey101.melds import SHORTEST
from okey_env.core.okey101.queries import places_of, terms_for
from okey_env.okey101 import Game, View, best_opening
from okey_env.rules.notation import indicator_face, members
from okey_env.rules.okey101.melds import Piece, piece_of
from okey_env.rules.okey101.moves import TableMove

_MOST_POSITIONS = 300  # That are tried for a finish by actions, so that a hint is never slow.


class Part(NamedTuple):
    """Tiles that reach the table together, by the faces that they show."""

    verb: int
    faces: tuple[int, ...]
    meld: int = -1  # Of an add or a swap.
    way: int = -1  # Of an add: the low end, the high end, or as a fourth. Each is used once.


class Finish(NamedTuple):
    factor: int
    moves: tuple[str, ...]  # The last is the discard.


def finishing_turn(view: View) -> tuple[str, ...] | None:
    """The moves with which the mover can finish in this turn without a draw, or None."""
    finish = best_finish(view)
    return finish and finish.moves


@lru_cache(maxsize=1024)
def best_finish(view: View) -> Finish | None:
    if view.offered:
        finish = best_finish(_after(view, TAKE).view())
        return finish and Finish(finish.factor, ("take", *finish.moves))
    if not view.must_discard:
        return None
    own = view.opened[view.seat] or view.laying
    found = (_Search(view, form).best() for form in ("melds", "pairs") if own in (None, form))
    return max(filter(None, found), key=lambda finish: finish.factor, default=None)


def finishing_actions(view: View, factor: int) -> list[int] | None:
    """Actions that finish for at least this factor, if the mask allows any such."""
    tried: set[object] = set()

    def search(now: View) -> list[int] | None:
        if len(now.hand) == 1 and now.must_discard and not now.offered:
            return [now.discard_action(now.hand[0])] if reaches(now) else None
        for action in (action for action in now.legal_actions if action >= TAKE):
            after = _after(now, action).view(view.seat)
            key = after.hand, frozenset(Counter(after.melds).items()), after.opened
            if key not in tried and len(tried) < _MOST_POSITIONS:
                tried.add(key)
                if reaches(after) and (rest := search(after)):
                    return [action, *rest]
        return None

    def reaches(now: View) -> bool:
        return (finish := best_finish(now)) is not None and finish.factor >= factor

    return search(view)


def _after(view: View, action: int) -> Game:
    game = Game.rehearsal(view)
    game.play(action)
    return game


class _Search:
    """For a mover that has opened, or is to open, in one form."""

    def __init__(self, view: View, form: str) -> None:
        self.view, self.form, self.indicator = view, form, indicator_face(view.indicator)
        self.rack = Counter(map(view.discard_action, view.hand))
        self.owed = None if view.owed is None else view.discard_action(view.owed)
        self.is_closed, self.count = not view.opened[view.seat], len(view.melds)
        self.places = [places_of(view.packed, meld) for meld in range(self.count)]
        code, self.may_double = MELDS if form == "melds" else PAIRS, bool(view.packed["elden"][0])
        self.may_double |= not any(view.opened)
        # The rules may waive the minimum for a lay of the whole rack.
        least = terms_for(view.packed, code, len(view.hand) - 1)[1] - view.openings[view.seat]
        self.needed = least if self.is_closed else 0

    def best(self) -> Finish | None:
        if self.needed > 0:
            most = best_opening(self.view.hand, self.view.indicator, keep_one=True)
            if (most.value if self.form == "melds" else most.pairs) < self.needed:
                return None
        # An elden finish, and an okey as the discard, each double it.
        goals = list(product((True, False)[not self.may_double :], (True, False)))
        for by_laying, keeps_okey in goals:
            for swaps in [()] if by_laying else self._swaps():
                rack = self.rack - Counter(part.faces[0] for part in swaps)
                rack[OKEY] += sum(part.verb == SWAPS for part in swaps) - keeps_okey
                if rack[OKEY] < 0:
                    continue
                parts = [*self._lays(rack), *([] if by_laying else self._adds(swaps))]
                for cover in _covers(+rack, parts, spare=not keeps_okey):
                    if finish := self._ordered(cover, swaps):
                        return finish
        return None

    def _lays(self, rack: Counter[int]) -> Iterator[Part]:
        if self.form == "melds":
            yield from _MELDS
        if self.form == "pairs" or "pairs" in self.view.opened:
            yield from (Part(LAYS, (kind, kind)) for kind in rack)

    def _adds(self, swaps: Sequence[Part]) -> Iterator[Part]:
        for meld, ((low, high, fourth, _), room) in enumerate(self.places):
            for end, length in product(members(low), range(1, room[0] + 1)):
                if length <= end % NUMBERS + 1:
                    yield Part(ADDS, tuple(range(end - length + 1, end + 1)), meld, 0)
            for end, length in product(members(high), range(1, room[1] + 1)):
                if length <= NUMBERS - end % NUMBERS:
                    yield Part(ADDS, tuple(range(end, end + length)), meld, 1)
            given = [part for part in swaps if part.meld == meld]
            if all(part.verb == SWAPS for part in given):
                faces = set(members(fourth)) - {part.faces[0] for part in given}
                yield from (Part(ADDS, (face,), meld, 2) for face in sorted(faces))

    def _swaps(self) -> Iterator[tuple[Part, ...]]:
        """Each way to free okeys. A group of three may have to take a fourth tile first."""
        ways = []
        for meld, ((_, _, fourth, for_okey), _) in enumerate(self.places):
            okeys = int(self.view.packed["stars"][0, meld]).bit_count()
            held = [face for face in members(for_okey | fourth) if self.rack[face]]
            verbs = [ADDS] * (not for_okey) + [SWAPS] * okeys
            sizes = range(len(verbs) - okeys + 1, len(verbs) + 1)
            orders = [(), *(faces for size in sizes for faces in permutations(held, size))]
            steps = (zip(verbs, faces, strict=False) for faces in orders)
            ways.append([[Part(verb, (face,), meld) for verb, face in each] for each in steps])
        for chosen in product(*ways):
            swaps = tuple(chain(*chosen))
            if not Counter(part.faces[0] for part in swaps) - self.rack:
                yield swaps

    def _ordered(self, cover: Sequence[Part], swaps: Sequence[Part]) -> Finish | None:
        """A first move, which must open or hold the owed tile, then the swaps, then the rest."""
        lays = [part for part in cover if part.verb == LAYS]
        adds = [part for part in cover if part.verb == ADDS]
        if not self.is_closed and self.owed is None:
            return self._rehearsed([[part] for part in swaps] + [lays] + [[part] for part in adds])
        if self._size(lays) < self.needed:
            return None
        for first, rest in self._first_moves(lays, adds, swaps):
            for star in self._faces_for_owed_okey(first):
                if finish := self._rehearsed([first, *([part] for part in rest)], star):
                    return finish
        return None

    def _first_moves(
        self, lays: list[Part], adds: list[Part], swaps: Sequence[Part]
    ) -> Iterator[tuple[list[Part], list[Part]]]:
        # A meld that needs an okey from the table can be laid only in part, or later.
        wanted = Counter(face for part in (*lays, *adds, *swaps) for face in part.faces)
        lacking = (wanted - self.rack).keys()
        choices = [
            list(self._cores(part, bool(swaps) and not lacking.isdisjoint(part.faces)))
            for part in lays
        ]
        for cores in product(*choices):
            first = [Part(LAYS, core) for core in cores if core]
            if first and self._size(first) >= self.needed and self._holds(first):
                laid = (part for part, core in zip(lays, cores, strict=True) if core)
                rest = [
                    add
                    for at, (whole, core) in enumerate(zip(laid, first, strict=True))
                    for add in _remainder(whole, core.faces, self.count + at)
                ]
                later = [part for part, core in zip(lays, cores, strict=True) if not core]
                yield first, [*swaps, *rest, *later, *adds]
        for part in () if self.is_closed else (*swaps, *adds):
            others = [other for other in (*swaps, *lays, *adds) if other is not part]
            for size in range(len(part.faces), 0, -1):
                core = part.faces[-size:] if part.way == 0 else part.faces[:size]
                yield [part._replace(faces=core)], others + _remainder(part, core, part.meld)

    def _size(self, lays: Sequence[Part]) -> int:
        if self.form == "pairs":
            return len(lays)
        return sum(face % NUMBERS + 1 for part in lays for face in part.faces)

    def _holds(self, lays: Sequence[Part]) -> bool:
        """Whether the rack can lay these before it has won any okey."""
        faces = [face for part in lays for face in part.faces if face != OKEY]
        lacking = sum(max(0, faces.count(face) - self.rack[face]) for face in set(faces))
        return lacking <= self.rack[OKEY]

    def _cores(self, part: Part, may_wait: bool) -> Iterator[tuple[int, ...]]:
        """What of a meld could be in the first move: all of it, a smaller meld, or nothing."""
        faces, is_pair = part.faces, len(part.faces) < SHORTEST
        if not self.is_closed or is_pair == (self.form == "pairs"):
            yield faces
        elif not may_wait:
            yield ()
        if may_wait:
            for size in range(len(faces) - 1, SHORTEST - 1, -1):
                stretches = (faces[at : at + size] for at in range(len(faces) - size + 1))
                yield from stretches if faces[1] == faces[0] + 1 else combinations(faces, size)
            yield ()

    def _faces_for_owed_okey(self, first: Sequence[Part]) -> list[int | None]:
        """A taken okey may have to stand for a tile that the rack holds."""
        faces = [face for part in first for face in part.faces]
        return [None, *dict.fromkeys(faces if self.owed == OKEY else ())]

    def _rehearsed(self, moves: Iterable[Sequence[Part]], star: int | None = None) -> Finish | None:
        game, rack, texts = Game.rehearsal(self.view), self.rack.copy(), list[str]()

        def play(parts: Sequence[Part]) -> None:
            pieces: list[list[Piece]] = [[] for _ in parts]
            nonlocal star
            for part, listed in zip(parts, pieces, strict=True):
                for face in part.faces:
                    starred = face == star or not rack[face]
                    star = None if face == star else star
                    rack[OKEY if starred else face] -= 1
                    listed.append(piece_of(face, starred, self.indicator))
            rack[OKEY] += parts[0].verb == SWAPS
            texts.append(TableMove(parts[0].verb, parts[0].meld, pieces).written(self.indicator))
            game.play(texts[-1])

        listed, freed = [parts for parts in moves if parts], star
        try:
            for at, parts in enumerate(listed):
                play(parts)
                if at == 0 and freed is not None:  # Win the okey back, where the rules allow.
                    view = game.view()
                    fits = [fit for fit in view.fits(view.tile_of(freed)) if fit.way == "swap"]
                    if fits:
                        play([Part(SWAPS, (freed,), fits[-1].meld)])
            if len(hand := game.view(self.view.seat).hand) != 1:
                return None
            game.play(hand[0])
        except IllegalMoveError:
            return None
        return Finish(game.outcome.factor, (*texts, hand[0])) if game.outcome else None


def _remainder(whole: Part, core: tuple[int, ...], meld: int) -> list[Part]:
    """The adds that make a part whole once its core is on the table."""
    below = tuple(face for face in whole.faces if face < core[0] and face not in core)
    above = tuple(face for face in whole.faces if face > core[0] and face not in core)
    return [Part(ADDS, faces, meld) for faces in (below, above) if faces]


def _covers(rack: Counter[int], parts: Sequence[Part], spare: bool) -> Iterator[list[Part]]:
    """Each set of parts that takes all of a rack but, if `spare`, one tile. Okeys fill the gaps."""
    held = set(rack)
    usable = [part for part in parts if len(set(part.faces) - held) <= rack[OKEY]]
    by_kind = {kind: [p for p in usable if kind in p.faces or kind == OKEY] for kind in rack}
    dead_ends: set[object] = set()

    def cover(left: tuple[int, ...], used: frozenset[object], spare: bool) -> Iterator[list[Part]]:
        if not left:
            yield from [] if spare else [[]]
            return
        if (left, used, spare) in dead_ends:
            return
        found = False
        for part in by_kind[left[0]]:
            rest = None if part[2:] in used else _without(left, part.faces)
            if rest is not None:
                taken = used | {part[2:]} if part.verb == ADDS else used
                for others in cover(rest, taken, spare):
                    found = True
                    yield [part, *others]
        for others in cover(left[1:], used, False) if spare else ():
            found = True
            yield others
        if not found:
            dead_ends.add((left, used, spare))

    # The tiles with the fewest places go first, and the okeys last.
    order = sorted(rack.elements(), key=lambda kind: (kind == OKEY, len(by_kind[kind]), kind))
    return cover(tuple(order), frozenset(), spare)


def _without(tiles: tuple[int, ...], faces: Sequence[int]) -> tuple[int, ...] | None:
    rest = list(tiles)
    for face in faces:
        if face in rest:
            rest.remove(face)
        elif rest and rest[-1] == OKEY:
            rest.pop()
        else:
            return None
    return tuple(rest)


_MELDS = [
    Part(LAYS, tuple(range(start, start + length)))
    for length in range(NUMBERS, SHORTEST - 1, -1)
    for start in range(FACES)
    if start % NUMBERS + length <= NUMBERS
] + [
    Part(LAYS, faces)
    for size in (COLOURS, SHORTEST)
    for number in range(NUMBERS)
    for faces in combinations(range(number, FACES, NUMBERS), size)
]
