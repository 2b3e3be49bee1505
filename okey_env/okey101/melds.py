"""Melds as people see them, and their translation to and from the sets of `kernels.melds`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from okey_env.engine.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    kind_names,
    members,
    to_kinds,
)
from okey_env.engine.tiles import COLOURS, FACES, NUMBERS, OKEY, okey_face
from okey_env.okey101.kernels.melds import MIN_MELD_SIZE

STAR = "*"  # In the text of a move, a star before a face marks an okey that stands for that face.
PAIR_SIZE = 2
# How the face changes from one tile of a meld to the next, as the tiles stand on a rack.
_UPWARD, _SAME, _DOWNWARD = 1, 0, -1

MeldKind = Literal["run", "group", "pair"]


class Piece(NamedTuple):
    """A tile in a meld: the face that it shows, and whether it is an okey."""

    face: int
    starred: bool

    @property
    def kind(self) -> int:
        """The kind that this tile is on a rack."""
        return OKEY if self.starred else self.face

    def to_text(self, indicator: int) -> str:
        return STAR + FACE_NAMES[self.face] if self.starred else kind_names(indicator)[self.face]


class Shape(NamedTuple):
    """Some tiles of a meld, as the two sets that the kernels hold."""

    faces: int
    okey_mask: int

    @property
    def is_pair(self) -> bool:
        """Whether this shape, which has to be a whole meld, is a pair."""
        return self.faces.bit_count() == 1


@dataclass(frozen=True)
class Meld:
    """A run, group or pair. Iterating gives its `tiles`, and `str` gives its text in a move.

    Attributes:
        tiles: The tiles as a move writes them: an okey is a star and the face that it stands for.
        printed: The same tiles as a rack shows them: an okey goes by its printed face.
        faces: What each tile stands for.
        owner: The seat that laid the meld, if it is on a table.
    """

    kind: MeldKind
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


# From sets to tiles


def piece_of(kind: int, is_okey: bool, indicator: int) -> Piece:
    """Return the piece that shows a kind. In a pair of okeys, each stands for its printed face."""
    if kind == OKEY:
        return Piece(okey_face(indicator), True)
    return Piece(kind, is_okey)


def pieces_of(shape: Shape, indicator: int) -> list[Piece]:
    """Return one piece for each face of a shape, in ascending order."""
    stand_ins = members(shape.okey_mask)
    return [piece_of(kind, kind in stand_ins, indicator) for kind in members(shape.faces)]


def pieces_of_meld(shape: Shape, indicator: int) -> list[Piece]:
    """Return the pieces of a whole meld. The one face of a pair makes two, the real tile first."""
    pieces = pieces_of(shape, indicator)
    if shape.is_pair:
        return pieces_of(shape._replace(okey_mask=0), indicator) + pieces
    return pieces


@lru_cache(maxsize=4096)  # The same melds lie on the board move after move.
def meld_of(shape: Shape, indicator: int, owner: int | None = None) -> Meld:
    pieces = pieces_of_meld(shape, indicator)
    return Meld(
        kind=_kind_of(pieces),
        tiles=tuple(piece.to_text(indicator) for piece in pieces),
        printed=tuple(kind_names(indicator)[piece.kind] for piece in pieces),
        faces=tuple(FACE_NAMES[piece.face] for piece in pieces),
        value=sum(piece.face % NUMBERS + 1 for piece in pieces),
        owner=owner,
    )


def _kind_of(pieces: Sequence[Piece]) -> MeldKind:
    if len(pieces) == PAIR_SIZE:
        return "pair"
    return "run" if pieces[1].face == pieces[0].face + 1 else "group"


# From tiles to sets


def shape_of(pieces: Sequence[Piece]) -> Shape | None:
    """Return the meld that these pieces make, or None if they make none."""
    if len(pieces) >= MIN_MELD_SIZE:
        return ascending_shape(pieces) or _group_of(pieces)
    if len(pieces) == PAIR_SIZE:
        return _pair_of(*pieces)
    return None


def as_shape(pieces: Sequence[Piece]) -> Shape:
    """Return the two sets of some pieces with different faces, whether or not they are a meld."""
    faces = sum(1 << piece.face for piece in pieces)
    okey_mask = sum(1 << piece.face for piece in pieces if piece.starred)
    return Shape(faces, okey_mask)


def ascending_shape(pieces: Sequence[Piece]) -> Shape | None:
    """Return the shape of pieces that go up by one within a colour, or None if they do not."""
    first = pieces[0].face
    last = pieces[-1].face
    if [piece.face for piece in pieces] != list(range(first, last + 1)):
        return None
    if first < 0 or last >= FACES or first // NUMBERS != last // NUMBERS:
        return None
    return as_shape(pieces)


def _pair_of(first: Piece, second: Piece) -> Shape | None:
    if first.face != second.face:
        return None
    if first.starred and second.starred:
        return Shape(1 << OKEY, 0)
    return as_shape([Piece(first.face, first.starred or second.starred)])


def _group_of(pieces: Sequence[Piece]) -> Shape | None:
    """Return the group that the pieces make. An okey whose colour is in use gets a free one."""
    free_faces = list(range(pieces[0].face % NUMBERS, FACES, NUMBERS))
    if len(pieces) > COLOURS or any(piece.face not in free_faces for piece in pieces):
        return None
    placed = []
    for piece in sorted(pieces, key=lambda piece: piece.starred):
        if piece.face in free_faces:
            face = piece.face
        elif piece.starred:
            face = free_faces[0]
        else:
            return None
        free_faces.remove(face)
        placed.append(Piece(face, piece.starred))
    return as_shape(placed)


# Reading a meld from a rack


def read_meld(tiles: Tiles, indicator: str) -> Meld | None:
    """Return the meld that tiles make as they stand on a rack, or None if they make none.

    An okey stands for its place, and a run may stand in either direction. One tile with two okeys
    is read as the run upward or as the group, whichever is worth more.
    """
    indicator_kind = indicator_face(indicator)
    kinds = to_kinds(tiles, indicator_kind)
    real_count = len(kinds) - kinds.count(OKEY)
    directions = (_UPWARD, _SAME, _DOWNWARD) if real_count > 1 else (_UPWARD, _SAME)
    melds = []
    for direction in directions:
        shape = shape_of(_read_in_direction(kinds, direction, indicator_kind))
        if shape:
            melds.append(meld_of(shape, indicator_kind))
    return max(melds, key=lambda meld: meld.value, default=None)


def _read_in_direction(kinds: Sequence[int], direction: int, indicator: int) -> list[Piece]:
    """Return the pieces with each okey's face counted on from the first real tile."""
    real_tiles = ((index, kind) for index, kind in enumerate(kinds) if kind != OKEY)
    anchor_index, anchor_face = next(real_tiles, (0, okey_face(indicator)))
    pieces = []
    for index, kind in enumerate(kinds):
        if kind == OKEY:
            pieces.append(Piece(anchor_face + direction * (index - anchor_index), True))
        else:
            pieces.append(Piece(kind, False))

    if direction == _SAME or len(pieces) < MIN_MELD_SIZE:
        return pieces
    if direction == _DOWNWARD:
        pieces.reverse()
    return _kept_within_colour(pieces, anchor_face // NUMBERS)


def _kept_within_colour(run: list[Piece], colour: int) -> list[Piece]:
    """Return an ascending run in which an okey that fell off one end stands at the other end."""
    one = colour * NUMBERS
    thirteen = one + NUMBERS - 1
    while run[0].starred and run[0].face < one and one <= run[-1].face < thirteen:
        run = [*run[1:], Piece(run[-1].face + 1, True)]
    while run[-1].starred and run[-1].face > thirteen and one < run[0].face <= thirteen:
        run = [Piece(run[0].face - 1, True), *run[:-1]]
    return run
