"""What the marks between tiles mean: ranges, notes and stars.

A *note* is a second name for the same tile, in brackets or quotes, as in "R9 (okey)".
"""

import re
from itertools import pairwise

from okey_env.engine.rules.grammar.colours import Tile
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.grammar.tokens import FALSE_JOKER, quoted, refused
from okey_env.engine.tiles import NUMBERS

_DOTS = re.compile(r"\.\s*\.")
# A dash that starts a line of a list, and so is no range.
_BULLET = re.compile(r"\n[ \t]*-[ \t]")
# A gap that leaves a bracket or a quote open, and a gap that closes one.
_OPENS = re.compile(r"(?:\([^)]*|(?:^|[\s,;])')\Z")
_CLOSES = re.compile(r"'|[^(]*\)")


def with_marks_read(tiles: list[Tile], okey: str | None) -> list[str]:
    """Return the tiles' names, with each range filled in and each note merged with its tile."""
    if not tiles:
        return []
    _check_stars(tiles)
    if _DOTS.search(tiles[0].first.before) or _has_dash(tiles[-1].last.after):
        raise refused("range", tiles[0].first, tiles[-1].last)
    dashes_separate = _dashes_separate(tiles)
    names = [tiles[0].name]
    noted = None  # The last tile's name, if it came with a note.
    marks = "".join(tile.first.before for tile in tiles) + tiles[-1].last.after
    balanced = marks.count("(") == marks.count(")")
    for before, tile in pairwise(tiles):
        gap = tile.first.before
        if ":" in gap:
            raise refused("mark", before.first, tile.last)
        if _DOTS.search(gap) or _has_dash(gap):
            names += _tiles_between(before, tile, okey, dashes_separate)
        bare = tile.first is tile.last and tile.numbered  # As in "kırmızı 7 okey 9".
        if _could_be_one_tile(before, tile, okey) and (bare or not balanced):
            raise refused("note", before.first, tile.last)
        noted = None if noted else _named_by_both(before, tile, okey)
        if noted:
            names.pop()
        names.append(noted or tile.name)
    return names


def _has_dash(gap: str) -> bool:
    return "-" in _BULLET.sub("", gap)


def _step(before: Tile, tile: Tile) -> int | None:
    """Return how far the second number is above the first, or None unless they share a colour."""
    if before.numbered and tile.numbered and before.name[0] == tile.name[0]:
        step = int(tile.name[1:]) - int(before.name[1:])
        return 1 if step == 1 - NUMBERS else step  # A 1 may follow 13.
    return None


def _dashes_separate(tiles: list[Tile]) -> bool:
    """Return whether this writer puts dashes between tiles, as in R1-2-3 or R7-B7."""
    for before, tile in pairwise(tiles):
        upwards = (_step(before, tile) or 0) > 0
        if tile.first.before == "-" and (tile.last.after == "-" or not upwards):
            return True
    return False


def _tiles_between(before: Tile, tile: Tile, okey: str | None, dashes_separate: bool) -> list[str]:
    """Return the tiles that a dash or a row of dots leaves unsaid."""
    gap = tile.first.before
    step = _step(before, tile)
    dots = bool(_DOTS.search(gap))
    if not dots and _could_be_one_tile(before, tile, okey):
        raise refused("note", before.first, tile.last)
    if step in (1, -1) or (not dots and not step):  # Neighbours, or a dash between two colours.
        return []
    is_range = not gap.strip(" ,.") if dots else gap == "-" and not dashes_separate
    if step is None or step < 1 or not is_range:
        raise refused("range", before.first, tile.last)
    return [f"{tile.name[0]}{int(before.name[1:]) + more}" for more in range(1, step)]


def _could_be_one_tile(one: Tile, other: Tile, okey: str | None) -> bool:
    """Return whether these could be two names for one tile, as R9 and okey are under R8."""
    same_face = {one.name, other.name} <= {okey, FALSE_JOKER}
    return same_face and one.numbered != other.numbered


def _bracketed(tile: Tile) -> bool:
    return bool(_OPENS.search(tile.first.before) and _CLOSES.match(tile.last.after))


def _named_by_both(before: Tile, tile: Tile, okey: str | None) -> str | None:
    """Return the tile that both name if the second is a note on the first, and otherwise None.

    Where a bracket could be either a note or a second tile, the text is refused.
    """
    if (before.numbered and tile.numbered) or _bracketed(before) == _bracketed(tile):
        return None
    gap = tile.first.before
    if _bracketed(tile) and (")" in gap or gap.count("'") > 1):
        return None  # One bracket follows another, as when each meld has its own.
    if _bracketed(tile) and gap.replace(" ", "") in ("(", "'"):
        if before.name == tile.name:
            return tile.name
        # The false joker is an ordinary tile with the okey's face.
        joker_first = before.name == FALSE_JOKER
        if _could_be_one_tile(before, tile, okey) and (joker_first or len(tile.first.word) > 1):
            return FALSE_JOKER
    elif not _could_be_one_tile(before, tile, okey) or (_OPENS.search(gap) and _bracketed(before)):
        return None
    raise refused("note", before.first, tile.last)


def _check_stars(tiles: list[Tile]) -> None:
    """Refuse a star that may be emphasis, a footnote, a times sign or a bullet.

    Any other star is a false joker.
    """
    pairs = list(pairwise(tiles))
    # Someone who writes R1R2R3 may well write R3★, but never means a tile by R3*.
    compact = any(one.numbered and two.numbered and not two.first.before for one, two in pairs)
    for one, two in pairs:
        words = {one.last.word, two.first.word}
        gap = two.first.before
        touches = not gap and len(words) > 1 and ("*" in words or ("★" in words and not compact))
        starts_line = "\n" in one.first.before or (one is tiles[0] and _has_lines(tiles))
        bullet = one.first.word == "*" and starts_line and not gap.strip(" \t")
        if touches or bullet:
            raise refusal("star", typed=quoted(one.first, two.last))


def _has_lines(tiles: list[Tile]) -> bool:
    return any("\n" in tile.first.before for tile in tiles[1:])
