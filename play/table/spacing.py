"""Drops on the rack that keep melds apart: what is in the way moves along, with its gap."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from play.table.rack import Mark, Piece, Rack

Marks = Callable[[Rack], Sequence[Mark]]


class _Block(NamedTuple):
    """Touching tiles, and the column at which they would like to begin."""

    column: int
    pieces: tuple[Piece, ...]
    apart: bool = True  # It needs a gap on both sides.


def drop_tile(rack: Rack, piece: Piece, slot: int, marks: Marks) -> Rack:
    """As `Rack.with_piece`, unless that spoils a meld and another way lets more tiles count."""

    def counted(rack: Rack) -> set[Piece | None]:
        return {rack.slots[slot] for mark in marks(rack) for slot in mark.slots}

    rest, plain = rack.without(piece), rack.with_piece(piece, slot)
    origin = rack.slot_of(piece) if piece in rack.slots else None
    reorders = any(origin in slots and slot in slots for slots in rack.groups())
    if reorders or counted(rest) <= counted(plain):
        return plain
    spaced = filter(None, _ways_to_drop(rest, piece, slot, marks))
    return max([plain, *spaced], key=lambda way: len(counted(way)))


def drop_group(rack: Rack, pieces: Sequence[Piece], slot: int, marks: Marks) -> Rack | None:
    """Move touching tiles so that they begin at a slot, or near it. None if there is no room."""
    for piece in pieces:
        rack = rack.without(piece)
    row, column = divmod(slot, rack.columns)
    rows, middle = _blocks(rack, marks), column + len(pieces) / 2
    before = [block for block in rows[row] if block.column + len(block.pieces) / 2 < middle]
    rows[row].insert(len(before), _Block(column, tuple(pieces)))
    return _settled(rows, row, len(before), rack.columns)


def _blocks(rack: Rack, marks: Marks) -> list[list[_Block]]:
    rows: list[list[_Block]] = [[], []]
    marked = {mark.slots[0] for mark in marks(rack)}
    for slots in rack.groups():
        row, column = divmod(slots[0], rack.columns)
        rows[row].append(_Block(column, rack.at(slots), slots[0] in marked))
    return rows


def _ways_to_drop(rest: Rack, piece: Piece, slot: int, marks: Marks) -> Iterator[Rack | None]:
    rows, (row, column) = _blocks(rest, marks), divmod(slot, rest.columns)
    own = rows[row]

    def replacing(first: int, stop: int, block: _Block) -> Rack | None:
        changed = [*own[:first], block, *own[stop:]]
        return _settled([rows[0], changed] if row else [changed, rows[1]], row, first, rest.columns)

    for number, (start, pieces, _) in enumerate(own):
        if start <= column < start + len(pieces):
            for place in sorted(range(len(pieces) + 1), key=lambda p: abs(start + p - column)):
                joined = _Block(start, (*pieces[:place], piece, *pieces[place:]))
                yield replacing(number, number + 1, joined)
        elif start == column + 1 and number and rest.slots[slot - 1]:  # Between two blocks.
            left = own[number - 1]
            yield replacing(number - 1, number, _Block(left.column, (*left.pieces, piece)))
            yield replacing(number, number + 1, _Block(column, (piece, *pieces)))
            yield replacing(number, number, _Block(column, (piece,), apart=False))


def _settled(rows: list[list[_Block]], row: int, anchor: int, columns: int) -> Rack | None:
    """The anchor stays if it can. A row that is too full gives one block to the other row."""
    own, other = rows[row], rows[1 - row]
    ways = [(own, anchor, other)] + [
        ([*own[:gone], *own[gone + 1 :]], anchor - (gone < anchor), sorted([*other, own[gone]]))
        for gone in reversed(range(len(own)))
        if gone != anchor
    ]
    for blocks, fixed, others in ways:
        first, second = _row(blocks, fixed, columns), _row(others, 0, columns)
        if first and second:
            return Rack((*second, *first) if row else (*first, *second))
    return None


def _row(blocks: list[_Block], anchor: int, columns: int) -> list[Piece | None] | None:
    """Every gap stays where there is room, and otherwise only those beside a meld."""
    slots: list[Piece | None] = [None] * columns
    for roomy in (True, False):
        steps = [
            len(block.pieces) + (after is not None and (roomy or block.apart or after.apart))
            for block, after in zip(blocks, [*blocks[1:], None], strict=False)
        ]
        if sum(steps) <= columns:
            break
    else:
        return None
    starts = [block.column for block in blocks]
    if blocks:
        starts[anchor] = max(
            sum(steps[:anchor]), min(starts[anchor], columns - sum(steps[anchor:]))
        )
    for i in range(anchor + 1, len(blocks)):
        starts[i] = max(starts[i - 1] + steps[i - 1], min(starts[i], columns - sum(steps[i:])))
    for i in reversed(range(anchor)):
        starts[i] = min(starts[i + 1] - steps[i], max(starts[i], sum(steps[:i])))
    for start, block in zip(starts, blocks, strict=True):
        slots[start : start + len(block.pieces)] = block.pieces
    return slots
