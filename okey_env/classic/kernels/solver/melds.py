"""What a meld is: the runs and groups that tiles may form."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

from okey_env.classic.constants import HAND_SIZE as HAND_SIZE
from okey_env.classic.constants import MIN_MELD_SIZE
from okey_env.engine.tiles import COLOURS, NUMBERS, OKEY

# A longer run splits into two runs, so searches need only melds of these sizes.
SHORT_MELD_SIZES = range(MIN_MELD_SIZE, 2 * MIN_MELD_SIZE)

Faces = tuple[int, ...]


def run_numbers(length: int) -> list[Faces]:
    """Return every run of one length in the first colour. A 1 may follow 13, and ends the run."""
    longest_run = (*range(NUMBERS), 0)
    return [longest_run[start : start + length] for start in range(len(longest_run) - length + 1)]


@cache
def melds_of_size(size: int) -> list[Faces]:
    """Return every meld of one size, as its faces in rack order."""
    if size < MIN_MELD_SIZE:
        return []
    runs = [
        tuple(NUMBERS * colour + number for number in run)
        for colour in range(COLOURS)
        for run in run_numbers(size)
    ]
    groups = [
        tuple(NUMBERS * colour + number for colour in colours)
        for number in range(NUMBERS)
        for colours in combinations(range(COLOURS), size)
    ]
    return runs + groups


def meld_formed_by(kinds: Iterable[int]) -> Faces | None:
    """Return the faces of a meld that these tiles form, in any order, or None if they form none."""
    tiles = list(kinds)
    faces = [kind for kind in tiles if kind != OKEY]
    for meld in melds_of_size(len(tiles)):
        if all(meld.count(face) >= faces.count(face) for face in faces):
            return meld
    return None
