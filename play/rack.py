"""A two-tier rack: which tile stands in which slot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

COLUMNS = 14
SLOTS = 2 * COLUMNS


class Piece(NamedTuple):
    """One physical tile. Twins differ by `copy`, so each keeps its own place and its own glide."""

    tile: str
    copy: int


@dataclass(frozen=True)
class Rack:
    slots: tuple[Piece | None, ...]

    @classmethod
    def of(cls, tiles: Iterable[str | None]) -> "Rack":
        """A rack with these tiles, slot by slot."""
        slots: list[Piece | None] = []
        for tile in tiles:
            slots.append(None if tile is None else _new_piece(tile, slots))
        return cls(tuple(slots))

    @classmethod
    def laid_out(
        cls, groups: Sequence[Sequence[str]], loose: Sequence[str] = (), columns: int = COLUMNS
    ) -> "Rack":
        """Groups with a gap after each and none split across rows, then the loose tiles."""
        rows: tuple[list[str | None], ...] = ([], [])
        left_over: list[str] = []
        for group in groups:
            row = next((row for row in rows if len(row) + len(group) <= columns), None)
            if row is None:
                left_over += group
            else:
                row += [*group, None]
        top, bottom = rows[0][:columns], rows[1][:columns]
        left_over += loose
        slots = top + [None] * (columns - len(top)) + bottom
        if len(slots) + len(left_over) <= 2 * columns:
            slots += left_over
        elif not bottom and len(top) + len(left_over) <= 2 * columns:
            slots = top + list(left_over)
        else:  # Only a narrow rack is too tight for gaps.
            slots = [*(tile for group in groups for tile in group), *loose]
        return cls.of(slots + [None] * (2 * columns - len(slots)))

    @property
    def tiles(self) -> list[str | None]:
        return [piece and piece.tile for piece in self.slots]

    def placed(self) -> Iterator[tuple[int, Piece]]:
        return ((slot, piece) for slot, piece in enumerate(self.slots) if piece)

    def slot_of(self, piece: Piece) -> int:
        return self.slots.index(piece)

    def groups(self) -> Iterator[list[int]]:
        """The slots of each stretch of touching tiles."""
        for row in (range(COLUMNS), range(COLUMNS, SLOTS)):
            for filled, slots in groupby(row, lambda slot: self.slots[slot] is not None):
                if filled:
                    yield list(slots)

    def new_piece(self, tile: str) -> Piece:
        return _new_piece(tile, self.slots)

    def without(self, piece: Piece) -> "Rack":
        return Rack(tuple(None if held == piece else held for held in self.slots))

    def with_piece(self, piece: Piece, slot: int | None = None) -> "Rack":
        """Add or move a piece. Neighbours give way toward the row's nearest gap."""
        origin = self.slot_of(piece) if piece in self.slots else None
        rest = self.without(piece)
        slots = list(rest.slots)
        slot = rest._spare_slot() if slot is None else slot
        first = slot - slot % COLUMNS
        gaps = [gap for gap in range(first, first + COLUMNS) if slots[gap] is None]
        if gaps:
            del slots[min(gaps, key=lambda gap: (abs(gap - slot), gap != origin, -gap))]
            slots.insert(slot, piece)
        else:
            slots[rest._spare_slot() if origin is None else origin] = slots[slot]
            slots[slot] = piece
        return Rack(tuple(slots))

    def _spare_slot(self) -> int:
        """The last free slot, standing apart if it can, so that it spoils no meld."""
        free = [slot for slot, piece in enumerate(self.slots) if piece is None]
        touching = {slot + side for slot, _ in self.placed() for side in (-1, 1)}
        return max(free, key=lambda slot: (slot not in touching, slot))


def _new_piece(tile: str, present: Sequence[Piece | None]) -> Piece:
    return Piece(tile, int(Piece(tile, 0) in present))
