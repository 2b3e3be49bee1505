"""Encodes a view as an observation. It is given a `PackedView`, so it cannot leak a hidden tile."""

from math import sqrt

from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.melds import HAND_SIZE, PAIRS_TO_WIN
from okey_env.core.classic.solver.neighbours import HIGHEST_SCORE, neighbour_score
from okey_env.core.classic.solver.survey import SURVEY, Survey, best_finish, is_finished, survey
from okey_env.core.classic.table import MOST_DISCARDS, STOCK_SIZE
from okey_env.core.classic.view import PackedView
from okey_env.core.features import (
    discard_at,
    lay_out,
    place_of,
    starts,
    write_bag,
    write_discard_order,
    write_set,
    write_tiles,
)
from okey_env.core.jit import Array, helper, scratch
from okey_env.core.tiles import (
    ALL_FACES,
    KINDS,
    NO_TILE,
    OKEY,
    TILES,
    Bag,
    add,
    bag_at,
    count,
    count_among,
    pop,
    remove,
)
from okey_env.core.turns import HAND, SEATS, TAKEN, UNSEEN

FARTHEST = PAIRS_TO_WIN + 1  # No rack is further, even after a poor discard: it scales distances.
MOST_HELD = HAND_SIZE + 1


_TILES = {
    "hand": KINDS,
    "unseen": KINDS,
    "offered": KINDS,
    "indicator": KINDS,
    "piles": SEATS * KINDS,
    "shown": (SEATS - 1) * KINDS,
    "seat": SEATS,
    "must_discard": 1,
    "stock_size": 1,
    "discards_made": 1,
}
ANALYSIS_SLICES = lay_out(
    **_TILES,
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
HISTORY_SLICES = lay_out(
    **_TILES, order_tiles=MOST_DISCARDS, order_places=MOST_DISCARDS, order_taken=MOST_DISCARDS
)
TILES_WIDTH = sum(_TILES.values())
ANALYSIS_WIDTH = ANALYSIS_SLICES["recency"].stop
HISTORY_WIDTH = HISTORY_SLICES["order_taken"].stop
_AT = starts(ANALYSIS_SLICES | HISTORY_SLICES)


@helper
def encode(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Fill a row whose width says which observation it is."""
    for index in range(len(out)):
        out[index] = 0
    write_tiles(out, _AT, view)
    for place in range(1, SEATS):
        taken = bag_at(view.taken, (view.seat + place) % SEATS)
        write_bag(out, _AT.shown + (place - 1) * KINDS, taken)
    out[_AT.seat + int(view.seat)] = 1
    out[_AT.must_discard] = view.holding_extra if view.legal else 0
    out[_AT.stock_size] = view.stock_size / STOCK_SIZE
    out[_AT.discards_made] = view.discards / MOST_DISCARDS
    if len(out) == ANALYSIS_WIDTH:
        _encode_analysis(lookup, view, out)
    elif len(out) == HISTORY_WIDTH:
        write_discard_order(out, _AT, view)


@helper
def _encode_analysis(lookup: Lookup, view: PackedView, out: Array) -> None:
    hand, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    for seat in range(SEATS):
        recency = out[_AT.recency + place_of(view, seat) * KINDS :]
        later = (view.discards - 1 - seat) // SEATS
        for turn in range(seat, view.discards, SEATS):
            # 1 for the latest discard, then 1/2, 1/3...: old ones say least about a rack.
            recency[discard_at(view, turn) % TAKEN], later = 1 / (1 + later), later - 1
    found = scratch(SURVEY)
    survey(lookup, hand, True, found)
    out[_AT.distance] = found.distance / FARTHEST
    out[_AT.distance_by_melds] = min(found.by_melds, FARTHEST) / FARTHEST
    out[_AT.distance_by_pairs] = found.by_pairs / FARTHEST
    out[_AT.useful_count] = count_among(unseen, found.useful) / TILES
    write_set(out, _AT.useful, found.useful)
    if not view.legal:
        return
    if view.offered != NO_TILE:
        hand = add(hand, int(view.offered))
        survey(lookup, hand, True, found)
    if found.distance == 0:
        _wait_for_okey_finish(lookup, hand, found)

    held, row, most_useful = hand[0], _AT.discard_useful, 0
    while held:
        kind, held = pop(held)
        keeps, useful = found.spare >> kind & 1, count_among(unseen, found.useful_after[kind])
        most_useful = max(most_useful, keeps * useful)
        out[_AT.discard_keeps + kind] = keeps
        out[_AT.discard_distance + kind] = (found.distance + 1 - keeps) / FARTHEST
        out[_AT.discard_useful_count + kind] = useful / TILES
        score = HIGHEST_SCORE if kind == OKEY else neighbour_score(hand, unseen, kind)
        # The score is a sum of products of two weights, so its root is on a weight's scale.
        out[_AT.discard_neighbours + kind] = sqrt(score / HIGHEST_SCORE)
        write_set(out, row, found.useful_after[kind])
        row += KINDS
    if view.offered != NO_TILE:
        out[_AT.take_distance] = found.distance / FARTHEST
        out[_AT.take_useful_count] = most_useful / TILES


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
