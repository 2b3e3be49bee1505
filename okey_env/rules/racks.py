"""Racks that a researcher gives for sampled worlds, checked against the view."""

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.tiles import KINDS
from okey_env.core.turns import HAND, SEATS, UNSEEN
from okey_env.rules.packed import bag_counts, bags_from
from okey_env.rules.view import BaseView


def bags_of(racks: object, view: BaseView, count: int) -> Array:
    """(count, 4, 53) copies as the core's bags. A `ValueError` names the first that do not fit."""
    given, shape = np.asarray(racks), (int(count), SEATS, KINDS)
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
    known, bags = bag_counts(view.packed["taken"][0]), bag_counts(view.packed["bags"][0])
    known[view.seat] = bags[HAND]
    for world, seat in np.argwhere(counts.sum(axis=2) != view.rack_sizes)[:1]:
        raise ValueError(
            f"in world {world}, the rack of seat {seat} has {counts[world, seat].sum()} tiles, "
            f"not {view.rack_sizes[seat]}"
        )
    for world, seat, kind in np.argwhere(counts < known)[:1]:
        raise ValueError(
            f"in world {world}, the rack of seat {seat} lacks {view.tile_of(kind)}, "
            "which the view shows that it holds"
        )
    for world, kind in np.argwhere((counts - known).sum(axis=1) > bags[UNSEEN])[:1]:
        raise ValueError(
            f"in world {world}, the racks hide more copies of {view.tile_of(kind)} than the "
            f"{bags[UNSEEN, kind]} that are unseen"
        )
