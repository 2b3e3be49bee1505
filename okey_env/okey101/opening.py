"""`best_opening`: the exact solver, for a typed rack."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.notation import (
    Tiles,
    bag_kinds,
    indicator_face,
    to_bag,
    to_kinds,
    to_names,
)
from okey_env.engine.tiles import NO_TILE
from okey_env.okey101.kernels.board import MAX_RACK_SIZE
from okey_env.okey101.kernels.openings import DUMMY_DISCARD, solve
from okey_env.okey101.kernels.solver import LAYOUT, lookups
from okey_env.okey101.melds import Meld, Shape, meld_of
from okey_env.util.arrays import Array
from okey_env.util.errors import TileError, short_repr


@dataclass(frozen=True)
class Opening:
    """The most that a rack can lay, whether or not that is enough to open.

    Attributes:
        value: The value of `melds`.
        melds: The most valuable runs and groups.
        loose: The tiles that `melds` leave on the rack.
        pairs: The number of `pair_melds`.
        pair_melds: The most pairs that the rack could lay instead.
    """

    value: int
    melds: tuple[Meld, ...]
    loose: tuple[str, ...]
    pairs: int
    pair_melds: tuple[Meld, ...]


def best_opening(
    tiles: Tiles, indicator: str, including: str | None = None, keep_one: bool = False
) -> Opening:
    """Return the best opening of up to 22 tiles.

    A rack of 22 keeps a tile to discard, and with `keep_one` so does a smaller one. `including`
    names a tile of the rack that has to be laid, as a tile taken from a pile has to be.
    """
    indicator_kind = indicator_face(indicator)
    kinds = to_kinds(tiles, indicator_kind)
    if not 1 <= len(kinds) <= MAX_RACK_SIZE:
        raise refusal("rack_size_101", most=MAX_RACK_SIZE, count=len(kinds))
    must_play = NO_TILE if including is None else _held_kind(including, kinds, indicator_kind)

    once, twice = to_bag(kinds)
    if not keep_one and len(kinds) < MAX_RACK_SIZE:
        once |= DUMMY_DISCARD  # The solver always keeps a tile, so it is given one to keep.
    melds = np.zeros(1, LAYOUT)
    pairs = np.zeros(1, LAYOUT)
    loose_once, loose_twice = solve(lookups(), (once, twice), must_play, melds, pairs)
    loose = bag_kinds((loose_once & ~DUMMY_DISCARD, loose_twice))
    return Opening(
        value=melds["value"].item(),
        melds=_melds_in(melds, indicator_kind),
        loose=to_names(loose, indicator_kind),
        pairs=pairs["count"].item(),
        pair_melds=_melds_in(pairs, indicator_kind),
    )


def _held_kind(tile: str, held: Sequence[int], indicator: int) -> int:
    kinds = to_kinds(tile, indicator)
    if len(kinds) != 1 or kinds[0] not in held:
        raise TileError(f"including must be one tile of the rack, not {short_repr(tile)}")
    return kinds[0]


def _melds_in(layout: Array, indicator: int) -> tuple[Meld, ...]:
    """Return the melds of a layout, which is an array of one record."""
    count = layout["count"].item()
    faces = layout["faces"][0, :count].tolist()
    okey_masks = layout["okey_masks"][0, :count].tolist()
    return tuple(meld_of(shape, indicator) for shape in map(Shape, faces, okey_masks))
