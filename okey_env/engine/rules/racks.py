"""Racks that a researcher gives for sampled worlds, checked against the view."""

import numpy as np

from okey_env.engine.rules.packed import bag_counts, bags_from
from okey_env.engine.rules.view import BaseView
from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import HAND, SEATS, UNSEEN
from okey_env.util.arrays import Array


def bags_of(racks: object, view: BaseView, count: int) -> Array:
    """Turn counts of shape (count, 4, 53) into bags, or raise `ValueError` if any does not fit."""
    given = np.asarray(racks)
    shape = (int(count), SEATS, KINDS)
    if given.shape != shape or given.dtype.kind not in "iubf":
        raise ValueError(
            f"racks must be counts of shape {shape}, not {given.dtype} of shape {given.shape}"
        )
    if not np.isin(given, (0, 1, 2)).all():
        world, seat, kind = np.argwhere(~np.isin(given, (0, 1, 2)))[0]
        raise ValueError(
            f"in world {world}, seat {seat} has {given[world, seat, kind]} of "
            f"{view.tile_of(kind)}: racks must hold 0, 1 or 2 copies of each tile"
        )
    counts = given.astype(np.int8)
    _check_fit(counts, view)
    return bags_from(counts)


def _check_fit(counts: Array, view: BaseView) -> None:
    """Refuse racks of the wrong size, without a known tile, or with a tile that is not unseen."""
    bags = bag_counts(view.packed["bags"][0])
    known = bag_counts(view.packed["taken"][0])
    known[view.seat] = bags[HAND]
    faults = np.argwhere(counts.sum(axis=2) != view.rack_sizes)
    if len(faults):
        world, seat = faults[0]
        raise ValueError(
            f"in world {world}, the rack of seat {seat} has {counts[world, seat].sum()} tiles, "
            f"not {view.rack_sizes[seat]}"
        )
    faults = np.argwhere(counts < known)
    if len(faults):
        world, seat, kind = faults[0]
        raise ValueError(
            f"in world {world}, the rack of seat {seat} lacks {view.tile_of(kind)}, "
            "which the view shows that it holds"
        )
    faults = np.argwhere((counts - known).sum(axis=1) > bags[UNSEEN])
    if len(faults):
        world, kind = faults[0]
        raise ValueError(
            f"in world {world}, the racks hide more copies of {view.tile_of(kind)} than the "
            f"{bags[UNSEEN, kind]} that are unseen"
        )
