"""This module makes drops on the rack keep melds apart: what is in the way moves, with its gap."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from play.table.rack import Mark, Piece, Rack

FindMarks = Callable[[Rack], Sequence[Mark]]


class _Block(NamedTuple):
    """Some touching tiles, and the column at which they would like to begin."""

    column: int
    pieces: tuple[Piece, ...]
    needs_gaps: bool = True  # A meld needs a gap on both sides.

    @property
    def middle(self) -> float:
        return self.column + len(self.pieces) / 2


def drop_tile(rack: Rack, piece: Piece, slot: int, find_marks: FindMarks) -> Rack:
    """Return what `Rack.with_piece` does, unless that spoils a meld and another way melds more."""

    def melded_pieces(rack: Rack) -> set[Piece | None]:
        return {rack.slots[slot] for mark in find_marks(rack) for slot in mark.slots}

    rest = rack.without(piece)
    plain_drop = rack.with_piece(piece, slot)
    origin = rack.slot_of(piece) if piece in rack.slots else None
    stays_in_its_group = any(origin in slots and slot in slots for slots in rack.groups())
    if stays_in_its_group or melded_pieces(rest) <= melded_pieces(plain_drop):
        return plain_drop
    spaced_drops = filter(None, _ways_to_drop(rest, piece, slot, find_marks))
    return max([plain_drop, *spaced_drops], key=lambda way: len(melded_pieces(way)))


def drop_group(
    rack: Rack, pieces: Sequence[Piece], slot: int, find_marks: FindMarks
) -> Rack | None:
    """Return the rack with touching tiles moved to or near a slot, or None without room."""
    for piece in pieces:
        rack = rack.without(piece)
    row, column = divmod(slot, rack.columns)
    rows = _blocks_by_row(rack, find_marks)
    dropped = _Block(column, tuple(pieces))
    index = sum(1 for block in rows[row] if block.middle < dropped.middle)
    rows[row].insert(index, dropped)
    return _settled(rows, row, index, rack.columns)


def _blocks_by_row(rack: Rack, find_marks: FindMarks) -> list[list[_Block]]:
    rows: list[list[_Block]] = [[], []]
    marked_starts = {mark.slots[0] for mark in find_marks(rack)}
    for slots in rack.groups():
        row, column = divmod(slots[0], rack.columns)
        rows[row].append(_Block(column, rack.pieces_at(slots), slots[0] in marked_starts))
    return rows


def _ways_to_drop(
    rack: Rack, piece: Piece, slot: int, find_marks: FindMarks
) -> Iterator[Rack | None]:
    """Yield each rack that a drop on a block, or in the one gap between two blocks, could mean."""
    rows = _blocks_by_row(rack, find_marks)
    row, column = divmod(slot, rack.columns)
    blocks = rows[row]

    def with_block(block: _Block, index: int, replaced_count: int = 1) -> Rack | None:
        changed = list(rows)
        changed[row] = [*blocks[:index], block, *blocks[index + replaced_count :]]
        return _settled(changed, row, index, rack.columns)

    for index, (start, pieces, _) in enumerate(blocks):
        is_on_block = start <= column < start + len(pieces)
        is_in_gap_before = start == column + 1 and index > 0 and rack.slots[slot - 1] is not None
        if is_on_block:
            places = sorted(range(len(pieces) + 1), key=lambda place: abs(start + place - column))
            for place in places:
                yield with_block(_Block(start, (*pieces[:place], piece, *pieces[place:])), index)
        elif is_in_gap_before:
            left = blocks[index - 1]
            yield with_block(_Block(left.column, (*left.pieces, piece)), index - 1)
            yield with_block(_Block(column, (piece, *pieces)), index)
            yield with_block(_Block(column, (piece,), needs_gaps=False), index, replaced_count=0)


def _settled(rows: list[list[_Block]], row: int, anchor: int, columns: int) -> Rack | None:
    """Return a rack with these blocks, where block number `anchor` of `row` moves the least.

    A row that is too full gives one other block to the other row, the last that makes room.
    """
    blocks = rows[row]
    other_blocks = rows[1 - row]
    attempts = [(blocks, anchor, other_blocks)]
    for given in reversed(range(len(blocks))):
        if given != anchor:
            kept = [*blocks[:given], *blocks[given + 1 :]]
            kept_anchor = anchor - 1 if given < anchor else anchor
            attempts.append((kept, kept_anchor, sorted([*other_blocks, blocks[given]])))
    for kept, kept_anchor, others in attempts:
        slots = _row_slots(kept, kept_anchor, columns)
        other_slots = _row_slots(others, 0, columns)
        if slots and other_slots:
            return Rack((*slots, *other_slots) if row == 0 else (*other_slots, *slots))
    return None


def _row_slots(blocks: list[_Block], anchor: int, columns: int) -> list[Piece | None] | None:
    """Return a row's slots, or None if the blocks do not fit.

    Every gap stays where there is room, and otherwise only the gaps beside a meld.
    """
    widths = _widths(blocks, keeps_all_gaps=True)
    if sum(widths) > columns:
        widths = _widths(blocks, keeps_all_gaps=False)
    if sum(widths) > columns:
        return None
    slots: list[Piece | None] = [None] * columns
    for start, block in zip(_starts(blocks, widths, anchor, columns), blocks, strict=True):
        slots[start : start + len(block.pieces)] = block.pieces
    return slots


def _widths(blocks: list[_Block], keeps_all_gaps: bool) -> list[int]:
    """Return how many slots each block takes, with any gap that follows it."""
    widths = [len(block.pieces) for block in blocks]
    for index in range(len(blocks) - 1):
        if keeps_all_gaps or blocks[index].needs_gaps or blocks[index + 1].needs_gaps:
            widths[index] += 1
    return widths


def _starts(blocks: list[_Block], widths: list[int], anchor: int, columns: int) -> list[int]:
    """Return each block's first column. The anchor is placed first, and pushes the rest outward."""
    starts = []
    for index, block in enumerate(blocks):
        earliest = sum(widths[:index])
        latest = columns - sum(widths[index:])
        starts.append(max(earliest, min(block.column, latest)))
    for index in range(anchor + 1, len(blocks)):
        starts[index] = max(starts[index], starts[index - 1] + widths[index - 1])
    for index in reversed(range(anchor)):
        starts[index] = min(starts[index], starts[index + 1] - widths[index])
    return starts
