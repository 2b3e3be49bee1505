"""Melds as two sets of kinds: the *faces* that a meld shows, and the *stars*, where okeys stand in.

The faces tell the three forms apart. A run's are neighbours, a group's lie a colour apart, and a
pair has one. A pair of okeys is a pair of the kind `OKEY`, with no star.
"""

from okey_env.core.jit import inline, lowest, popcount
from okey_env.core.tiles import (
    ALL_FACES,
    COLOURS,
    COLUMN,
    FACES,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    count,
    count_among,
    subtract,
)

SHORTEST = 3
LONGEST_NEEDED = 5  # A longer run splits into runs of 3 to 5, which are worth the same.
OKEY_IN_RACK = 101  # What an okey counts when it is left on a rack.
SWAPS_FULL, SWAPS_ANY, SWAPS_NONE = range(3)  # The house rule `swaps`, in the order of its values.
ONES, THIRTEENS = COLUMN, COLUMN << NUMBERS - 1
_ONE, _TWO, _FOUR, _EIGHT = (
    sum(1 << face for face in range(FACES) if (face % NUMBERS + 1) & digit)
    for digit in (1, 2, 4, 8)
)


@inline
def is_pair(faces: int) -> bool:
    return faces & faces - 1 == 0


@inline
def is_run(faces: int) -> bool:
    return faces & faces >> 1 != 0


@inline
def run_from(face: int, length: int) -> int:
    return (1 << length) - 1 << face


@inline
def column_of(face: int) -> int:
    """The four faces of this one's number."""
    return COLUMN << face % NUMBERS


@inline
def one_higher(faces: int) -> int:
    """Each face's next number. Nothing follows a 13."""
    return (faces & ALL_FACES & ~THIRTEENS) << 1


@inline
def one_lower(faces: int) -> int:
    return (faces & ALL_FACES & ~ONES) >> 1


@inline
def recoloured(faces: int, steps: int) -> int:
    """The same numbers, so many colours on."""
    return (faces << NUMBERS * steps & ALL_FACES) | faces >> NUMBERS * (COLOURS - steps)


@inline
def same_numbers(faces: int) -> int:
    """In each of the other colours."""
    return recoloured(faces, 1) | recoloured(faces, 2) | recoloured(faces, 3)


@inline
def value_of(faces: int) -> int:
    """The sum of a set's numbers, added one binary digit at a time."""
    low = popcount(faces & _ONE) + 2 * popcount(faces & _TWO)
    return low + 4 * popcount(faces & _FOUR) + 8 * popcount(faces & _EIGHT)


@inline
def size_of(bag: Bag) -> int:
    return count_among(bag, -1)


@inline
def rack_value(rack: Bag) -> int:
    return value_of(rack[0]) + value_of(rack[1]) + OKEY_IN_RACK * count(rack, OKEY)


@inline
def without(rack: Bag, faces: int, stars: int) -> Bag:
    """What is left of a rack once it has given these faces, with okeys for the stars."""
    okeys = popcount(stars)
    return subtract(rack, (faces & ~stars | (okeys > 0) << OKEY, (okeys > 1) << OKEY))


@inline
def without_meld(rack: Bag, faces: int, stars: int) -> Bag:
    rest = without(rack, faces, stars)
    return without(rest, faces, 0) if is_pair(faces) else rest


@inline
def most_pairs(rack: Bag) -> int:
    """The most pairs that a rack can lay and still keep a tile."""
    okeys, singles = count(rack, OKEY), popcount(rack[0] & ~rack[1] & ALL_FACES)
    with_okeys = min(okeys, singles) + max(0, okeys - singles) // 2
    return min(popcount(rack[1] & ALL_FACES) + with_okeys, max(0, size_of(rack) - 1) // 2)


@inline
def _tally(lacking: tuple[int, int, int], held: int) -> tuple[int, int, int]:
    """Melds that lack at most 0, 1 and 2 tiles, after one more of their tiles is looked for."""
    return lacking[0] & held, lacking[1] & held | lacking[0], lacking[2] & held | lacking[1]


@inline
def _pick(lacking: tuple[int, int, int], okeys: int) -> int:
    return lacking[0] if okeys == 0 else lacking[1] if okeys == 1 else lacking[2]


@inline
def runs_in(held: int, okeys: int, length: int) -> int:
    """The lowest face of each run of this length that the faces and so many okeys can make."""
    starts = COLUMN * (ROW >> length - 1)
    lacking = (starts, starts, starts)
    for step in range(length):
        lacking = _tally(lacking, held >> step)
    return _pick(lacking, okeys)


@inline
def groups_in(held: int, okeys: int) -> tuple[int, int]:
    """Groups of three, each by the face that it leaves out; groups of four, by their red face."""
    lacking = (ALL_FACES, ALL_FACES, ALL_FACES)
    for steps in range(1, COLOURS):
        lacking = _tally(lacking, recoloured(held & ALL_FACES, steps))
    return _pick(lacking, okeys), _pick(_tally(lacking, held), okeys) & ROW


@inline
def completing(held: int, okeys: int) -> int:
    """The faces that would be in some meld of three with the held faces and so many okeys."""
    after, before = one_higher(held), one_lower(held)
    if okeys == 0:
        runs = after & one_higher(after) | after & before | before & one_lower(before)
    else:
        runs = after | one_higher(after) | before | one_lower(before)
    return runs | groups_in(held, okeys + 1)[0]  # It needs only two of the three other colours.


@inline
def places_on(faces: int, stars: int, swaps: int) -> tuple[int, int, int, int]:
    """The faces that a laid meld takes: at its low end, at its high end, as a fourth, in a swap."""
    low = high = fourth = 0
    for_okey, is_full = stars, False
    if is_run(faces):
        low, high, is_full = one_lower(faces) & ~faces, one_higher(faces) & ~faces, True
    elif not is_pair(faces):
        lacking, is_full = column_of(lowest(faces)) & ~(faces & ~stars), popcount(faces) > SHORTEST
        fourth, for_okey = 0 if is_full else lacking, lacking if stars else 0
    may_swap = swaps == SWAPS_ANY or (swaps == SWAPS_FULL and is_full)
    return low, high, fourth, for_okey if may_swap else 0
