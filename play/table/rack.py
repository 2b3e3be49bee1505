"""A two-tier rack: which tile stands in which slot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

Groups = Sequence[Sequence[str]]


class Piece(NamedTuple):
    """One physical tile. Twins differ by `copy`, so each keeps its own place and its own glide."""

    tile: str
    copy: int


class Mark(NamedTuple):
    """The green bar under touching tiles that count, and their worth where that matters."""

    slots: list[int]
    value: int | None = None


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
    def laid_out(cls, groups: Groups, loose: Groups, columns: int) -> "Rack":
        """Groups with a gap after each and none split across rows, then the loose tiles.

        Where there is no room for it all, the loose tiles close up first, from the last on.
        """
        packed = list(chain(*loose))
        # Loose tiles that the lower row cannot hold follow the groups in the upper one.
        closed_up = (
            _in_rows([*groups, packed[:above]] if above else groups, [packed[above:]], columns)
            for above in range(len(packed) + 1)
        )
        spaced = (
            _in_rows(groups, [*loose[:apart], list(chain(*loose[apart:]))], columns)
            for apart in range(len(loose), -1, -1)
        )
        slots = next(filter(None, chain(spaced, closed_up)), [*chain(*groups), *packed])
        return cls.of([*slots, *[None] * (2 * columns - len(slots))])

    def copying(self, layout: "Rack") -> "Rack":
        """These very pieces, standing as the other rack's do."""
        spare = [piece for _, piece in self.placed()]
        slots: list[Piece | None] = []
        for tile in layout.tiles:
            slots.append(next((p for p in spare if p.tile == tile and p not in slots), None))
        return Rack(tuple(slots))

    @property
    def columns(self) -> int:
        return len(self.slots) // 2

    @property
    def tiles(self) -> list[str | None]:
        return [piece and piece.tile for piece in self.slots]

    def placed(self) -> Iterator[tuple[int, Piece]]:
        return ((slot, piece) for slot, piece in enumerate(self.slots) if piece)

    def slot_of(self, piece: Piece) -> int:
        return self.slots.index(piece)

    def at(self, slots: Iterable[int]) -> tuple[Piece, ...]:
        return tuple(filter(None, (self.slots[slot] for slot in slots)))

    def groups(self) -> Iterator[list[int]]:
        """The slots of each stretch of touching tiles."""
        for row in (range(self.columns), range(self.columns, len(self.slots))):
            for filled, slots in groupby(row, lambda slot: self.slots[slot] is not None):
                if filled:
                    yield list(slots)

    def piece(self, tile: str) -> Piece:
        """Of two twins, the later one, since loose tiles stand last."""
        return [piece for _, piece in self.placed() if piece.tile == tile][-1]

    def pieces(self, tiles: Iterable[str]) -> list[Piece]:
        """A piece of its own for each tile."""
        rest, found = self, []
        for tile in tiles:
            found.append(rest.piece(tile))
            rest = rest.without(found[-1])
        return found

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
        first = slot - slot % self.columns
        gaps = [gap for gap in range(first, first + self.columns) if slots[gap] is None]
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


def _in_rows(groups: Groups, loose: Groups, columns: int) -> list[str | None] | None:
    top: list[str | None] = []
    bottom: list[str | None] = []
    for group in groups:
        row = top if len(top) + len(group) <= columns else bottom
        row += [*group, None]
    # Loose tiles get the lower row to themselves, unless it is too short for them.
    needed = sum(len(group) + 1 for group in loose if group) - 1
    for group in filter(None, loose):
        spills = len(bottom) + needed > columns and len(top) + len(group) <= columns
        (top if spills else bottom).extend([*group, None])
        needed -= len(group) + 1
    if len(bottom) > columns + 1:
        return None
    return (top + [None] * columns)[:columns] + bottom[:columns]


def _new_piece(tile: str, present: Sequence[Piece | None]) -> Piece:
    return Piece(tile, int(Piece(tile, 0) in present))
