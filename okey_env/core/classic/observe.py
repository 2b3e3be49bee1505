"""Encodes a view as an observation. It is given a `PackedView`, so it cannot leak a hidden tile."""

from math import sqrt

import numpy as np

from okey_env.core.classic.table import MOST_DISCARDS, SEATS, STOCK_SIZE, TAKEN, bag_at
from okey_env.core.classic.view import HAND, UNSEEN, PackedView
from okey_env.core.jit import Array, helper, inline, kernel, scratch
from okey_env.core.solver.lookup import Lookup
from okey_env.core.solver.melds import HAND_SIZE, PAIRS_TO_WIN
from okey_env.core.solver.neighbours import HIGHEST_SCORE, neighbour_score
from okey_env.core.solver.survey import SURVEY, Survey, best_finish, is_finished, survey
from okey_env.core.tiles import (
    ALL_FACES,
    KINDS,
    NO_TILE,
    OKEY,
    TILES,
    Bag,
    add,
    count,
    count_among,
    pop,
    remove,
)

FARTHEST = PAIRS_TO_WIN + 1  # Distances are divided by this.
MOST_HELD = HAND_SIZE + 1


def lay_out(**widths: int) -> dict[str, slice]:
    """Named slices, one after another."""
    slices, start = {}, 0
    for name, width in widths.items():
        slices[name] = slice(start, start + width)
        start += width
    return slices


ANALYSIS_SLICES = lay_out(
    hand=KINDS,
    unseen=KINDS,
    offered=KINDS,
    indicator=KINDS,
    piles=SEATS * KINDS,
    shown=(SEATS - 1) * KINDS,
    seat=SEATS,
    must_discard=1,
    stock_size=1,
    discards_made=1,
    # The `tiles` observation ends here.
    distance=1,
    distance_by_melds=1,
    distance_by_pairs=1,
    useful_count=1,
    take_distance=1,
    take_useful_count=1,
    useful=KINDS,
    discard_keeps=KINDS,
    discard_distance=KINDS,
    discard_useful_count=KINDS,
    discard_neighbours=KINDS,
    discard_useful=MOST_HELD * KINDS,
    recency=SEATS * KINDS,
)
(
    _HAND, _UNSEEN, _OFFERED, _INDICATOR, _PILES, _SHOWN, _SEAT, _MUST_DISCARD, _STOCK_SIZE,
    _DISCARDS_MADE, _DISTANCE, _BY_MELDS, _BY_PAIRS, _USEFUL_COUNT, _TAKE_DISTANCE, _TAKE_COUNT,
    _USEFUL, _DISCARD_KEEPS, _DISCARD_DISTANCE, _DISCARD_COUNT, _NEIGHBOURS, _DISCARD_USEFUL,
    _RECENCY,
) = (part.start for part in ANALYSIS_SLICES.values())  # fmt: skip
TILES_WIDTH = _DISTANCE
ANALYSIS_WIDTH = ANALYSIS_SLICES["recency"].stop


@inline
def write_bag(out: Array, start: int, bag: Bag) -> None:
    """Over zeros, half of each count, so that every value lies in [0, 1]."""
    if bag[0]:
        counts = out[start : start + KINDS]  # Indices that cannot be negative let it vectorise.
        for kind in range(KINDS):
            counts[kind] = np.float32(0.5) * np.float32(np.int32(count(bag, kind)))


@inline
def write_set(out: Array, start: int, kinds: int) -> None:
    while kinds:
        kind, kinds = pop(kinds)
        out[start + kind] = 1


@helper
def encode(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Fill a row whose width says which observation it is."""
    for index in range(len(out)):
        out[index] = 0
    write_bag(out, _HAND, bag_at(view.bags, HAND))
    write_bag(out, _UNSEEN, bag_at(view.bags, UNSEEN))
    if view.offered != NO_TILE:
        out[_OFFERED + int(view.offered)] = 1
    out[_INDICATOR + int(view.indicator)] = 1
    for turn in range(view.discards):
        entry = int(view.history[turn])
        if entry < TAKEN:
            out[_PILES + (turn - int(view.seat)) % SEATS * KINDS + entry] += 0.5
    for place in range(1, SEATS):
        shown = bag_at(view.shown, (view.seat + place) % SEATS)
        write_bag(out, _SHOWN + (place - 1) * KINDS, shown)
    out[_SEAT + int(view.seat)] = 1
    out[_MUST_DISCARD] = view.holding_extra if view.legal else 0
    out[_STOCK_SIZE] = view.stock_size / STOCK_SIZE
    out[_DISCARDS_MADE] = view.discards / MOST_DISCARDS
    if len(out) == ANALYSIS_WIDTH:
        _encode_analysis(lookup, view, out)


@helper
def _encode_analysis(lookup: Lookup, view: PackedView, out: Array) -> None:
    hand, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    for turn in range(view.discards):
        place, later = (turn - int(view.seat)) % SEATS, (view.discards - 1 - turn) // SEATS
        out[_RECENCY + place * KINDS + int(view.history[turn]) % TAKEN] = 1 / (1 + later)
    found = scratch(SURVEY)
    survey(lookup, hand, True, found)
    out[_DISTANCE] = found.distance / FARTHEST
    out[_BY_MELDS] = min(found.by_melds, FARTHEST) / FARTHEST
    out[_BY_PAIRS] = found.by_pairs / FARTHEST
    out[_USEFUL_COUNT] = count_among(unseen, found.useful) / TILES
    write_set(out, _USEFUL, found.useful)
    if not view.legal:
        return
    if view.offered != NO_TILE:
        hand = add(hand, int(view.offered))
        survey(lookup, hand, True, found)
    if found.distance == 0:
        _wait_for_okey_finish(lookup, hand, found)

    held, row, most_useful = hand[0], _DISCARD_USEFUL, 0
    while held:
        kind, held = pop(held)
        keeps, useful = found.spare >> kind & 1, count_among(unseen, found.useful_after[kind])
        most_useful = max(most_useful, keeps * useful)
        out[_DISCARD_KEEPS + kind] = keeps
        out[_DISCARD_DISTANCE + kind] = (found.distance + 1 - keeps) / FARTHEST
        out[_DISCARD_COUNT + kind] = useful / TILES
        score = HIGHEST_SCORE if kind == OKEY else neighbour_score(hand, unseen, kind)
        out[_NEIGHBOURS + kind] = sqrt(score / HIGHEST_SCORE)
        write_set(out, row, found.useful_after[kind])
        row += KINDS
    if view.offered != NO_TILE:
        out[_TAKE_DISTANCE] = found.distance / FARTHEST
        out[_TAKE_COUNT] = most_useful / TILES


@helper
def _wait_for_okey_finish(lookup: Lookup, hand: Bag, found: Survey) -> None:
    """A finished hand can still improve: count as useful the tiles that would free its okey."""
    if count(hand, OKEY) == 0 or best_finish(lookup, hand)[1]:
        return
    spare = found.spare & ALL_FACES
    while spare:
        kind, spare = pop(spare)
        rest = remove(remove(hand, kind), OKEY)
        for other in range(KINDS):
            if count(hand, other) < 2 and is_finished(lookup, add(rest, other)):
                found.useful_after[kind] |= 1 << other


@kernel
def encode_all(lookups: Array, packed: Array, observations: Array) -> None:
    for index in range(len(packed)):
        encode(lookups[0], packed[index], observations[index])
