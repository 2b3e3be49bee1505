"""Finds the finish that is worth most in a turn, with moves of any shape.

Finishing is an exact cover problem: every tile but the discard goes into a meld or onto one. This
module lists the covers, from the highest factor down. `finish_order` then puts each cover in an
order that the rules allow, if there is one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, permutations, product

from agents.okey101.searches.finish_order import Finish, Mover, Part, play_in_order
from okey_env.engine.rules.notation import members
from okey_env.engine.tiles import COLOURS, FACES, NUMBERS, OKEY
from okey_env.okey101 import View, best_opening
from okey_env.okey101.kernels.board import ADDS, LAYS, SWAPS
from okey_env.okey101.kernels.melds import FOURTH, HIGH_END, LOW_END, MIN_MELD_SIZE
from okey_env.okey101.kernels.queries import Places, places_of

# Every run and group, with the longer ones first.
_RUNS = [
    Part(LAYS, tuple(range(start, start + length)))
    for length in range(NUMBERS, MIN_MELD_SIZE - 1, -1)
    for start in range(FACES)
    if start % NUMBERS + length <= NUMBERS
]
_GROUPS = [
    Part(LAYS, faces)
    for size in (COLOURS, MIN_MELD_SIZE)
    for number in range(NUMBERS)
    for faces in combinations(range(number, FACES, NUMBERS), size)
]

_Slot = tuple[int, int]  # A meld of the board, and a way in which it takes tiles.


def find_finish(view: View, form: str) -> Finish | None:
    """Return the best finish of a mover that has drawn, and is open or is to open in this form."""
    mover = Mover(view, form)
    if not _can_open(mover):
        return None
    places = [places_of(view.packed, meld) for meld in range(mover.meld_count)]
    may_be_elden = bool(view.packed["elden"][0]) or not any(view.opened)

    # An elden finish doubles the factor, and so does an okey as the discard.
    elden_choices = (True, False) if may_be_elden else (False,)
    for is_elden, discards_okey in product(elden_choices, (True, False)):
        usable_places = [] if is_elden else places  # An elden finish neither adds nor swaps.
        for swaps in _swap_choices(mover, usable_places):
            rack = _rack_after(mover.rack, swaps)
            if discards_okey:
                if not rack[OKEY]:
                    continue
                rack[OKEY] -= 1
            parts = [*_possible_lays(mover, rack), *_possible_adds(usable_places, swaps)]
            for cover in _ExactCover(+rack, parts).covers(needs_discard=not discards_okey):
                finish = play_in_order(mover, cover, swaps)
                if finish:
                    return finish
    return None


def _can_open(mover: Mover) -> bool:
    """Return whether the mover is open, or its rack is enough to open."""
    if mover.needed <= 0:
        return True
    best = best_opening(mover.view.hand, mover.view.indicator, keep_one=True)
    return (best.value if mover.form == "melds" else best.pairs) >= mover.needed


# Swaps, which are chosen first because they change the rack that has to be covered.


def _swap_choices(mover: Mover, places: Sequence[Places]) -> Iterator[list[Part]]:
    """Yield each list of moves by which the rack could win okeys, starting with the empty list."""
    by_meld = [_swap_choices_at(mover, meld, places[meld]) for meld in range(len(places))]
    for chosen in product(*by_meld):
        swaps = list(chain.from_iterable(chosen))
        if Counter(part.faces[0] for part in swaps) <= mover.rack:
            yield swaps


def _swap_choices_at(mover: Mover, meld: int, places: Places) -> list[list[Part]]:
    """Return each list of moves that wins none, some or all of the okeys in one meld."""
    okeys = int(mover.view.packed["okey_masks"][0, meld]).bit_count()
    fitting = places.fitting
    held = [face for face in members(fitting.swap | fitting.fourth) if mover.rack[face]]
    # A group of three may have to take a fourth tile before it gives up an okey.
    preparation = [] if fitting.swap else [ADDS]
    choices: list[list[Part]] = [[]]
    for okeys_won in range(1, okeys + 1):
        verbs = preparation + [SWAPS] * okeys_won
        for faces in permutations(held, len(verbs)):
            moves = zip(verbs, faces, strict=True)
            choices.append([Part(verb, (face,), meld) for verb, face in moves])
    return choices


def _rack_after(rack: Counter[int], swaps: Sequence[Part]) -> Counter[int]:
    rest = rack - Counter(part.faces[0] for part in swaps)
    rest[OKEY] += sum(part.verb == SWAPS for part in swaps)
    return rest


# The parts from which a cover is chosen. Whether the rack holds their tiles is checked later.


def _possible_lays(mover: Mover, rack: Counter[int]) -> Iterator[Part]:
    if mover.form == "melds":
        yield from _RUNS
        yield from _GROUPS
    if mover.form == "pairs" or "pairs" in mover.view.opened:
        for kind in rack:
            yield Part(LAYS, (kind, kind))


def _possible_adds(places: Sequence[Places], swaps: Sequence[Part]) -> Iterator[Part]:
    for meld, (fitting, low_room, high_room) in enumerate(places):
        for end in members(fitting.low):
            for length in range(1, min(low_room, end % NUMBERS + 1) + 1):
                yield Part(ADDS, tuple(range(end - length + 1, end + 1)), meld, LOW_END)
        for end in members(fitting.high):
            for length in range(1, min(high_room, NUMBERS - end % NUMBERS) + 1):
                yield Part(ADDS, tuple(range(end, end + length)), meld, HIGH_END)

        # The moves that win a group's okey may have filled the group, or used up a colour.
        given = [part for part in swaps if part.meld == meld]
        if all(part.verb == SWAPS for part in given):
            for face in members(fitting.fourth):
                if all(face not in part.faces for part in given):
                    yield Part(ADDS, (face,), meld, FOURTH)


class _ExactCover:
    """A backtracking search for the sets of parts that use up a rack. Okeys fill their gaps."""

    def __init__(self, rack: Counter[int], parts: Sequence[Part]) -> None:
        held = set(rack)
        usable = [part for part in parts if len(set(part.faces) - held) <= rack[OKEY]]
        self._parts_with = {
            kind: [part for part in usable if kind in part.faces or kind == OKEY] for kind in rack
        }
        self._tiles = tuple(sorted(rack.elements(), key=self._search_order))
        self._dead_ends: set[object] = set()

    def _search_order(self, kind: int) -> tuple[bool, int, int]:
        """Rank the tiles with the fewest parts first, which prunes soonest, and the okeys last."""
        return kind == OKEY, len(self._parts_with[kind]), kind

    def covers(self, needs_discard: bool) -> Iterator[list[Part]]:
        """Yield each cover. If `needs_discard`, a cover leaves exactly one tile."""
        return self._covers_of(self._tiles, frozenset(), needs_discard)

    def _covers_of(
        self, tiles: tuple[int, ...], used: frozenset[_Slot], needs_discard: bool
    ) -> Iterator[list[Part]]:
        """Yield the covers of some tiles that add nothing to the slots in `used`."""
        if not tiles:
            if not needs_discard:
                yield []
            return
        position = (tiles, used, needs_discard)
        if position in self._dead_ends:
            return

        is_dead_end = True
        for part in self._parts_with[tiles[0]]:
            slot = (part.meld, part.way)
            rest = None if slot in used else _without(tiles, part.faces)
            if rest is None:
                continue
            now_used = used | {slot} if part.verb == ADDS else used
            for others in self._covers_of(rest, now_used, needs_discard):
                is_dead_end = False
                yield [part, *others]
        if needs_discard:  # The first tile may also be the discard.
            for others in self._covers_of(tiles[1:], used, False):
                is_dead_end = False
                yield others
        if is_dead_end:
            self._dead_ends.add(position)


def _without(tiles: tuple[int, ...], faces: Sequence[int]) -> tuple[int, ...] | None:
    """Return the tiles less these faces, with okeys for any that lack, or None if they run out."""
    rest = list(tiles)
    for face in faces:
        if face in rest:
            rest.remove(face)
        elif rest and rest[-1] == OKEY:  # The okeys are sorted last.
            rest.pop()
        else:
            return None
    return tuple(rest)
