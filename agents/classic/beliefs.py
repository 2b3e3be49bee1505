"""Guesses at the hidden tiles of a classic hand, in which the other players have not been idle.

A rack of random unseen tiles is as far from finishing late in a hand as at the deal, and against
three such racks every move would seem to win.
"""

import numpy as np

from okey_env import Games, View
from okey_env.core.classic.solver.lookup import Lookup, lookups
from okey_env.core.classic.solver.neighbours import HIGHEST_SCORE, neighbour_score
from okey_env.core.classic.solver.survey import SURVEY, survey
from okey_env.core.classic.table import Table
from okey_env.core.jit import Array, helper, kernel, scratch
from okey_env.core.shuffling import below
from okey_env.core.tiles import ALL_FACES, TILES, add, bag_at, pop, put_bag, remove, subtract
from okey_env.core.turns import SEATS

# Set so that, turn by turn, the racks are on average as near as those of `hard` really are.
_TRIES = {"draw": 1.5, "take": 2.0, "discard": 0.0}


def ripe_worlds(view: View, count: int, rng: np.random.Generator) -> Games:
    """Hands that fit the view, to be played on. Their deals no longer lead to their racks."""
    games = Games.sample(view, count, rng)
    tries = np.zeros(SEATS)
    for seat, kind, _ in view.history:
        if seat != view.seat:
            tries[seat] += _TRIES[kind]
    if view.stock_size:
        seeds = rng.integers(2**62, size=(count, SEATS))
        _ripen_all(lookups(), games.packed, np.rint(tries).astype(np.int64), seeds)
    return games


@kernel
def _ripen_all(lookups: Array, tables: Array, tries: Array, seeds: Array) -> None:
    for row in range(len(tables)):
        for seat in range(SEATS):
            for attempt in range(tries[seat]):
                index = TILES - 1 - below(tables[row].stock_size, seeds[row, seat], attempt)
                _try_tile(lookups[0], tables[row], seat, index)


@helper
def _try_tile(lookup: Lookup, table: Table, seat: int, index: int) -> None:
    """Take a tile of the stock and put the poorest hidden one in its place, but never finish."""
    rack, found = add(bag_at(table.racks, seat), int(table.deal[index])), scratch(SURVEY)
    survey(lookup, rack, False, found)
    spare = found.spare & subtract(rack, bag_at(table.taken, seat))[0] & ALL_FACES
    if found.distance == 0 or spare == 0:
        return
    poorest, lowest_score = 0, HIGHEST_SCORE + 1
    while spare:
        kind, spare = pop(spare)
        score = neighbour_score(rack, subtract((ALL_FACES, ALL_FACES), rack), kind)
        if score < lowest_score:
            poorest, lowest_score = kind, score
    put_bag(table.racks, seat, remove(rack, poorest))
    table.deal[index] = poorest
