"""`Rack` says which tile stands in which slot of the player's two rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

Groups = Sequence[Sequence[str]]
_Slots = list[str | None]


class Piece(NamedTuple):
    """One physical tile. Twins differ by `copy`, so each keeps its own place and its own glide."""

    tile: str
    copy: int


class Mark(NamedTuple):
    """The green bar under touching tiles that count, and their value where that matters."""

    slots: list[int]
    value: int | None = None


@dataclass(frozen=True)
class Rack:
    """A rack never changes: each move returns a new one. The upper row's slots come first."""

    slots: tuple[Piece | None, ...]

    @classmethod
    def of(cls, tiles: Iterable[str | None]) -> "Rack":
        """Return a rack with these tiles, slot by slot."""
        slots: list[Piece | None] = []
        for tile in tiles:
            slots.append(None if tile is None else _new_piece(tile, slots))
        return cls(tuple(slots))

    @classmethod
    def laid_out(cls, groups: Groups, loose: Groups, columns: int) -> "Rack":
        """Return a rack with a gap after each group, none split, and then the loose tiles."""
        without_gaps: _Slots = [*chain(*groups), *chain(*loose)]
        slots = next(filter(None, _ever_tighter_rows(groups, loose, columns)), without_gaps)
        return cls.of(_padded(slots, 2 * columns))

    def arranged_like(self, model: "Rack") -> "Rack":
        """Return a rack on which these very pieces stand as the model's tiles do."""
        pieces = [piece for _, piece in self.placed()]
        slots: list[Piece | None] = []
        for tile in model.tiles:
            unused = (piece for piece in pieces if piece.tile == tile and piece not in slots)
            slots.append(next(unused, None))
        return Rack(tuple(slots))

    @property
    def columns(self) -> int:
        return len(self.slots) // 2

    @property
    def tiles(self) -> list[str | None]:
        return [piece.tile if piece else None for piece in self.slots]

    def placed(self) -> Iterator[tuple[int, Piece]]:
        """Yield each filled slot with its piece."""
        return ((slot, piece) for slot, piece in enumerate(self.slots) if piece)

    def slot_of(self, piece: Piece) -> int:
        return self.slots.index(piece)

    def pieces_at(self, slots: Iterable[int]) -> tuple[Piece, ...]:
        return tuple(filter(None, (self.slots[slot] for slot in slots)))

    def groups(self) -> Iterator[list[int]]:
        """Yield the slots of each stretch of touching tiles."""
        for row in (range(self.columns), range(self.columns, len(self.slots))):
            for is_filled, slots in groupby(row, lambda slot: self.slots[slot] is not None):
                if is_filled:
                    yield list(slots)

    def piece(self, tile: str) -> Piece:
        """Return a piece of this tile: of two twins the later one, since loose tiles stand last."""
        return [piece for _, piece in self.placed() if piece.tile == tile][-1]

    def pieces(self, tiles: Iterable[str]) -> list[Piece]:
        """Return a different piece for each of these tiles."""
        rest = self
        found = []
        for tile in tiles:
            piece = rest.piece(tile)
            found.append(piece)
            rest = rest.without(piece)
        return found

    def new_piece(self, tile: str) -> Piece:
        """Return a piece for a tile that comes to this rack, different from any twin on it."""
        return _new_piece(tile, self.slots)

    def without(self, piece: Piece) -> "Rack":
        return Rack(tuple(None if held == piece else held for held in self.slots))

    def with_piece(self, piece: Piece, slot: int | None = None) -> "Rack":
        """Return the rack with a piece added or moved to a slot, or to any free one.

        Neighbours give way toward the row's nearest gap. In a full row, the two tiles swap.
        """
        origin = self.slot_of(piece) if piece in self.slots else None
        rest = self.without(piece)
        slots = list(rest.slots)
        goal = rest._spare_slot() if slot is None else slot
        row_start = goal - goal % self.columns
        gaps = [gap for gap in range(row_start, row_start + self.columns) if slots[gap] is None]
        if gaps:
            # Of two gaps equally near, the piece's own is filled, or else the one on the right.
            nearest_gap = min(gaps, key=lambda gap: (abs(gap - goal), gap != origin, -gap))
            del slots[nearest_gap]
            slots.insert(goal, piece)
        else:
            slots[rest._spare_slot() if origin is None else origin] = slots[goal]
            slots[goal] = piece
        return Rack(tuple(slots))

    def _spare_slot(self) -> int:
        """Return the last free slot, if possible one that touches no tile and spoils no meld."""
        free = [slot for slot, piece in enumerate(self.slots) if piece is None]
        touching = {slot + side for slot, _ in self.placed() for side in (-1, 1)}
        return max(free, key=lambda slot: (slot not in touching, slot))


def _ever_tighter_rows(groups: Groups, loose: Groups, columns: int) -> Iterator[_Slots | None]:
    """Yield the slots for each way to lay out a rack, roomiest first, or None where it overflows.

    First the loose tiles close up, from the last group on. Then those that the lower row cannot
    hold follow the groups in the upper row.
    """
    for kept_apart in reversed(range(len(loose) + 1)):
        closed_up = list(chain(*loose[kept_apart:]))
        yield _in_rows(groups, [*loose[:kept_apart], closed_up], columns)
    loose_tiles = list(chain(*loose))
    for moved_up in range(1, len(loose_tiles) + 1):
        yield _in_rows([*groups, loose_tiles[:moved_up]], [loose_tiles[moved_up:]], columns)


def _in_rows(groups: Groups, loose: Groups, columns: int) -> _Slots | None:
    """Return both rows' slots with a gap after every group, or None if the rack is too short."""
    upper: _Slots = []
    lower: _Slots = []
    for group in groups:
        row = upper if len(upper) + len(group) <= columns else lower
        row += [*group, None]
    # Loose tiles get the lower row to themselves, unless it is too short for them.
    slots_needed = sum(len(group) + 1 for group in loose if group) - 1
    for group in filter(None, loose):
        moves_up = len(lower) + slots_needed > columns and len(upper) + len(group) <= columns
        row = upper if moves_up else lower
        row += [*group, None]
        slots_needed -= len(group) + 1
    if len(lower) > columns + 1:  # The gap after a row's last group needs no slot.
        return None
    return _padded(upper, columns)[:columns] + lower[:columns]


def _padded(slots: _Slots, length: int) -> _Slots:
    return slots + [None] * (length - len(slots))


def _new_piece(tile: str, present: Sequence[Piece | None]) -> Piece:
    return Piece(tile, 1 if Piece(tile, 0) in present else 0)
