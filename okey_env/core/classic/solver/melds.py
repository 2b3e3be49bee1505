"""What a meld is: the runs and groups that tiles may form."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

from okey_env.core.tiles import COLOURS, NUMBERS, OKEY

SHORTEST = 3
SPLIT_AT = 2 * SHORTEST  # A run this long is two shorter runs, so searches stop below it.
HAND_SIZE = 14
PAIRS_TO_WIN = HAND_SIZE // 2

Faces = tuple[int, ...]


def run_numbers(length: int) -> list[Faces]:
    """Every run of one length in the first colour. A 1 may follow 13, and ends the run."""
    line = (*range(NUMBERS), 0)
    return [line[start : start + length] for start in range(len(line) - length + 1)]


@cache
def shapes(length: int) -> list[Faces]:
    """Every meld of one length, as its faces in rack order."""
    if length < SHORTEST:
        return []
    runs = [
        tuple(NUMBERS * colour + number for number in run)
        for colour in range(COLOURS)
        for run in run_numbers(length)
    ]
    groups = [
        tuple(NUMBERS * colour + number for colour in colours)
        for number in range(NUMBERS)
        for colours in combinations(range(COLOURS), length)
    ]
    return runs + groups


def shape_of(kinds: Iterable[int]) -> Faces | None:
    """The faces of a meld that these tiles form, in any order, or None."""
    held = list(kinds)
    faces = [kind for kind in held if kind != OKEY]
    for shape in shapes(len(held)):
        if all(shape.count(face) >= faces.count(face) for face in faces):
            return shape
    return None
