"""`best_opening`: the exact solver, for a typed rack."""

from dataclasses import dataclass

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.okey101.board import HAND_SIZE
from okey_env.core.okey101.openings import SPARE, solve
from okey_env.core.okey101.solver import LAYOUT, lookups
from okey_env.core.tiles import NO_TILE
from okey_env.errors import TileError, brief
from okey_env.rules.grammar.refusals import refusal
from okey_env.rules.notation import Tiles, bag_kinds, indicator_face, to_bag, to_kinds, to_names
from okey_env.rules.okey101.melds import Meld, Shape, meld_of

MOST_HELD = HAND_SIZE + 1


@dataclass(frozen=True)
class Opening:
    """The most that a rack can lay, whether or not that is enough to open.

    Attributes:
        value: The worth of `melds`, the most valuable runs and groups.
        loose: The tiles that those leave on the rack.
        pairs: The number of `pair_melds`, the most pairs that it could lay instead.
    """

    value: int
    melds: tuple[Meld, ...]
    loose: tuple[str, ...]
    pairs: int
    pair_melds: tuple[Meld, ...]


def best_opening(
    tiles: Tiles, indicator: str, including: str | None = None, keep_one: bool = False
) -> Opening:
    """The best opening of up to 22 tiles.

    A rack of 22 keeps a tile to discard, and with `keep_one` so does a smaller one. `including`
    names a tile of the rack that has to be laid, as a tile taken from a pile has to be.
    """
    shown = indicator_face(indicator)
    kinds = to_kinds(tiles, shown)
    if not 1 <= len(kinds) <= MOST_HELD:
        raise refusal("rack_size_101", most=MOST_HELD, count=len(kinds))
    owed = [NO_TILE] if including is None else to_kinds(including, shown)
    if including is not None and (len(owed) != 1 or owed[0] not in kinds):
        raise TileError(f"including must be one tile of the rack, not {brief(including)}")
    once, twice = to_bag(kinds)
    spare = 0 if keep_one or len(kinds) == MOST_HELD else SPARE
    layouts = np.zeros(2, LAYOUT)
    once, twice = solve(lookups(), once | spare, twice, owed[0], layouts)
    melds, pairs = (_melds_in(layout, shown) for layout in layouts)
    loose = to_names(bag_kinds((once & ~SPARE, twice)), shown)
    return Opening(int(layouts["value"][0]), melds, loose, len(pairs), pairs)


def _melds_in(layout: Array, indicator: int) -> tuple[Meld, ...]:
    shapes = list(map(Shape, layout["faces"].tolist(), layout["stars"].tolist()))
    return tuple(meld_of(shape, indicator) for shape in shapes[: layout["count"]])
