"""The neighbours of faces in runs and groups, for a whole set of faces at once.

A set has one bit a face, as `tiles` describes. Here a run never turns the corner from 13 to 1.
"""

from okey_env.engine.jit import inline
from okey_env.engine.tiles import ALL_FACES, COLOURS, COLUMN, NUMBERS

ONES = COLUMN
THIRTEENS = COLUMN << (NUMBERS - 1)


@inline
def one_higher(faces: int) -> int:
    """Return the next number of each face, in its colour. Nothing follows a 13."""
    return (faces & ALL_FACES & ~THIRTEENS) << 1


@inline
def one_lower(faces: int) -> int:
    """Return the previous number of each face, in its colour. Nothing precedes a 1."""
    return (faces & ALL_FACES & ~ONES) >> 1


@inline
def recoloured(faces: int, steps: int) -> int:
    """Return the same numbers, with each colour moved on by so many, round in a circle."""
    return ((faces << (NUMBERS * steps)) & ALL_FACES) | (faces >> (NUMBERS * (COLOURS - steps)))


@inline
def same_numbers(faces: int) -> int:
    """Return the faces that have the number of one of these, in another colour."""
    return recoloured(faces, 1) | recoloured(faces, 2) | recoloured(faces, 3)


@inline
def near_faces(kinds: int) -> int:
    """Return the faces that are beside one of these in a run, or share its number."""
    faces = kinds & ALL_FACES
    return one_higher(faces) | one_lower(faces) | same_numbers(faces)


@inline
def completing_faces(held: int) -> int:
    """Return the faces that make a run or a group of three with two of the held faces."""
    after = one_higher(held)
    before = one_lower(held)
    runs = (after & one_higher(after)) | (after & before) | (before & one_lower(before))
    first, second, third = recoloured(held, 1), recoloured(held, 2), recoloured(held, 3)
    return runs | (first & second) | (first & third) | (second & third)
