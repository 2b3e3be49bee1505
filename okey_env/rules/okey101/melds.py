"""Melds as people see them, and their translation to and from the core's faces and stars."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from okey_env.core.okey101.melds import SHORTEST
from okey_env.core.tiles import COLOURS, COLUMN, FACES, NUMBERS, OKEY, okey_face
from okey_env.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    kind_names,
    members,
    to_kinds,
)

STAR = "*"


class Piece(NamedTuple):
    """A tile in a meld: the face that it shows, and whether it is an okey."""

    face: int
    starred: bool

    @property
    def kind(self) -> int:
        return OKEY if self.starred else self.face

    def written(self, indicator: int) -> str:
        return STAR + FACE_NAMES[self.face] if self.starred else kind_names(indicator)[self.face]


class Shape(NamedTuple):
    """Tiles as the core holds them."""

    faces: int
    stars: int


@dataclass(frozen=True)
class Meld:
    """A run, group or pair. Iterating gives its `tiles`, and `str` its text in a move.

    Attributes:
        tiles: As a move writes them: an okey is a star and the face that it stands for.
        printed: The same tiles as a rack shows them: an okey by its printed face.
        faces: What each tile stands for.
        owner: The seat that laid it, if it is on a table.
    """

    kind: Literal["run", "group", "pair"]
    tiles: tuple[str, ...]
    printed: tuple[str, ...]
    faces: tuple[str, ...]
    value: int
    owner: int | None = None

    def __iter__(self) -> Iterator[str]:
        return iter(self.tiles)

    def __len__(self) -> int:
        return len(self.tiles)

    def __str__(self) -> str:
        return " ".join(self.tiles)


def piece_of(kind: int, starred: int, indicator: int) -> Piece:
    """The okeys of a pair of okeys are written as standing for their own face."""
    return Piece(okey_face(indicator), True) if kind == OKEY else Piece(kind, bool(starred))


def pieces_of(shape: Shape, indicator: int) -> list[Piece]:
    return [piece_of(kind, shape.stars >> kind & 1, indicator) for kind in members(shape.faces)]


@lru_cache(maxsize=4096)  # The same melds lie on a table move after move.
def meld_of(shape: Shape, indicator: int, owner: int | None = None) -> Meld:
    pieces = pieces_of(shape, indicator)
    if len(pieces) == 1:
        pieces = pieces_of(Shape(shape.faces, 0), indicator) + pieces
    step = pieces[1].face - pieces[0].face
    return Meld(
        "pair" if step == 0 else "run" if step == 1 else "group",
        tuple(piece.written(indicator) for piece in pieces),
        tuple(kind_names(indicator)[piece.kind] for piece in pieces),
        tuple(FACE_NAMES[piece.face] for piece in pieces),
        sum(piece.face % NUMBERS + 1 for piece in pieces),
        owner,
    )


def ascending(pieces: Sequence[Piece]) -> Shape | None:
    """The pieces as a stretch of a run, if they are one."""
    first, last = pieces[0].face, pieces[-1].face
    if [piece.face for piece in pieces] != list(range(first, last + 1)):
        return None
    if first < 0 or last >= FACES or first // NUMBERS != last // NUMBERS:
        return None
    stars = sum(1 << face for face, starred in pieces if starred)
    return Shape((2 << last) - (1 << first), stars)


def shape_of(pieces: Sequence[Piece]) -> Shape | None:
    """The meld that these pieces make, if any."""
    if len(pieces) >= SHORTEST:
        return ascending(pieces) or _group(pieces)
    if len(pieces) < 2 or pieces[0].face != pieces[1].face:
        return None
    okeys = pieces[0].starred + pieces[1].starred
    return (
        Shape(1 << OKEY, 0) if okeys == 2 else Shape(1 << pieces[0].face, okeys << pieces[0].face)
    )


def _group(pieces: Sequence[Piece]) -> Shape | None:
    column = members(COLUMN << pieces[0].face % NUMBERS)
    if len(pieces) > COLOURS or any(piece.face not in column for piece in pieces):
        return None
    faces = stars = 0
    for face, starred in sorted(pieces, key=lambda piece: piece.starred):
        if faces >> face & 1:
            if not starred:
                return None
            face = next(other for other in column if not faces >> other & 1)
        faces, stars = faces | 1 << face, stars | starred << face
    return Shape(faces, stars)


def _within_colour(run: list[Piece], colour: int) -> list[Piece]:
    """An okey that would fall off one end of an ascending run stands at its other end."""
    first, last = colour * NUMBERS, (colour + 1) * NUMBERS - 1
    while run[0].starred and run[0].face < first <= run[-1].face < last:
        run = [*run[1:], Piece(run[-1].face + 1, True)]
    while run[-1].starred and run[-1].face > last >= run[0].face > first:
        run = [Piece(run[0].face - 1, True), *run[:-1]]
    return run


def read_meld(tiles: Tiles, indicator: str) -> Meld | None:
    """The meld that tiles make as they stand on a rack, if any. An okey stands for its place.

    A run may stand in either direction. One tile with two okeys is read as the run upward or as
    the group, whichever is worth more.
    """
    shown = indicator_face(indicator)
    kinds = to_kinds(tiles, shown)
    real = [(index, kind) for index, kind in enumerate(kinds) if kind != OKEY]
    anchor, face = real[0] if real else (0, okey_face(shown))
    melds = []
    for step in (1, 0, -1) if len(real) > 1 else (1, 0):
        pieces = [
            Piece(face + step * (index - anchor), True) if kind == OKEY else Piece(kind, False)
            for index, kind in enumerate(kinds)
        ]
        if step and len(pieces) >= SHORTEST:
            pieces = _within_colour(pieces[::step], face // NUMBERS)
        if shape := shape_of(pieces):
            melds.append(meld_of(shape, shown))
    return max(melds, key=lambda meld: meld.value, default=None)
