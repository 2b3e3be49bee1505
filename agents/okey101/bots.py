"""`easy`, `normal` and `hard` for Okey 101. All three avoid penalties when they can."""

from typing import ClassVar

import numpy as np

from agents.okey101.discarding import best_discard
from agents.okey101.melding import NO_ACTION, first_allowed, next_meld, next_pair
from agents.okey101.searches.plan import planned_move
from okey_env import Agent, Views
from okey_env.engine.jit import helper, inline, kernel, lowest, popcount, scratch
from okey_env.engine.runtime.agent import checked_player
from okey_env.engine.tiles import ALL_FACES, ALL_KINDS, NO_TILE, NUMBERS, add, bag_at, pop_lowest
from okey_env.engine.turns import DRAW, HAND, TAKE
from okey_env.okey101.kernels.actions import ADD_LOW, ADD_TO_GROUP, PAIR, SWAP, allowed
from okey_env.okey101.kernels.api import NAME
from okey_env.okey101.kernels.bits import faces_in, kinds_in, preferring, without_lowest
from okey_env.okey101.kernels.board import CLOSED, MELDS, costly_kinds, still_needed
from okey_env.okey101.kernels.melds import most_pairs, within_two
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds, best_value, lookups
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

EASY_OVERLOOK_CHANCE = 0.5  # How often `easy` fails to notice a discard that it could take.

# `hard` passes up an opening in pairs if its melds are at most NEAR_POINTS short of an opening,
# unless it has MANY_PAIRS or the stock is down to LATE_STOCK.
NEAR_POINTS = 30
MANY_PAIRS = 8
LATE_STOCK = 5


class _GreedyAgent(Agent):
    """A bot that makes every table move that it sees, and discards by a simple rule."""

    game = NAME
    is_attentive: ClassVar[bool]

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.game_name)
        actions = np.empty(len(views.packed), np.int64)
        random_numbers = rng.random(len(actions))
        _greedy_moves(lookups(), views.packed, self.is_attentive, random_numbers, actions)
        return actions


class EasyAgent(_GreedyAgent):
    """Throws any tile outside its melds, never swaps, and overlooks some of what it could take."""

    is_attentive = False


class NormalAgent(_GreedyAgent):
    """Throws its lowest tile that starts no run until it is open, and then its highest."""

    is_attentive = True


class HardAgent(Agent):
    """Plans each turn, and weighs what it throws. It is the yardstick, so never tune it."""

    game = NAME

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.game_name)
        actions = np.empty(len(views.packed), np.int64)
        _hard_moves(lookups(), views.packed, actions)
        return actions


# `hard`


@kernel
def _hard_moves(lookups: Array, views: Array, actions: Array) -> None:
    for row in range(len(views)):
        actions[row] = _hard_move(lookups[0], views[row])


@helper
def _hard_move(lookup: Lookup, view: PackedView) -> int:
    if view.to_move != view.seat:
        return NO_ACTION
    if not view.holding_extra:
        return TAKE if view.offered != NO_TILE and not _waits_for_melds(lookup, view) else DRAW
    if view.opened[view.seat] != CLOSED:
        action = planned_move(view)
    else:
        action = next_meld(lookup, view)
        if action == NO_ACTION and allowed(view.legal, PAIR) and not _waits_for_melds(lookup, view):
            action = next_pair(lookup, view)
    return best_discard(lookup, view) if action == NO_ACTION else action


@helper
def _waits_for_melds(lookup: Lookup, view: PackedView) -> bool:
    """Return whether to pass up an opening in pairs, which doubles the rack, for melds nearby."""
    is_committed = (
        view.opened[view.seat] != CLOSED or view.laying != CLOSED or view.must_play != NO_TILE
    )
    if is_committed or view.stock_size <= LATE_STOCK:
        return False
    rack = bag_at(view.bags, HAND)
    if view.offered != NO_TILE:
        rack = add(rack, view.offered)
    points_short = still_needed(view, view.seat, MELDS) - best_value(lookup, rack)
    return most_pairs(rack) < MANY_PAIRS and 0 < points_short <= NEAR_POINTS


# `easy` and `normal`


@kernel
def _greedy_moves(
    lookups: Array, views: Array, is_attentive: bool, random_numbers: Array, actions: Array
) -> None:
    for row in range(len(views)):
        actions[row] = _greedy_move(lookups[0], views[row], is_attentive, random_numbers[row])


@helper
def _greedy_move(lookup: Lookup, view: PackedView, is_attentive: bool, random_number: float) -> int:
    """Return the action of `normal` if `is_attentive`, and otherwise that of `easy`."""
    if view.to_move != view.seat:
        return NO_ACTION
    if not view.holding_extra:
        notices_offer = is_attentive or random_number >= EASY_OVERLOOK_CHANCE
        return TAKE if view.offered != NO_TILE and notices_offer else DRAW

    action = next_meld(lookup, view)
    if action == NO_ACTION:
        # Even `easy` has to swap if that is the only way to play the tile that it took.
        last_row = SWAP if is_attentive or view.must_play != NO_TILE else ADD_TO_GROUP
        action = first_allowed(view.legal, ADD_LOW, last_row, kinds_in(bag_at(view.bags, HAND)))
    if action == NO_ACTION:
        action = next_pair(lookup, view)
    if action == NO_ACTION:  # Only an okey can still be added.
        action = first_allowed(view.legal, ADD_LOW, ADD_TO_GROUP, ALL_KINDS)
    if action == NO_ACTION:
        action = _greedy_discard(lookup, view, is_attentive, random_number)
    return action


@inline
def _greedy_discard(
    lookup: Lookup, view: PackedView, is_attentive: bool, random_number: float
) -> int:
    rack = bag_at(view.bags, HAND)
    loose = faces_in(best_melds(lookup, rack, scratch(LAYOUT)))
    candidates = preferring(kinds_in(rack), ALL_FACES)
    candidates = preferring(candidates, ~costly_kinds(view))
    candidates = preferring(candidates, loose)
    if not is_attentive:
        return _random_member(candidates, random_number)
    if view.opened[view.seat] == CLOSED:
        return _lowest_numbered(preferring(candidates, ~within_two(loose)))
    return _highest_numbered(candidates)


@inline
def _random_member(kinds: int, random_number: float) -> int:
    for _ in range(int(random_number * popcount(kinds))):
        kinds = without_lowest(kinds)
    return lowest(kinds)


@inline
def _lowest_numbered(kinds: int) -> int:
    """Return the kind with the lowest number. A tie goes to the first colour."""
    chosen, kinds = pop_lowest(kinds)
    while kinds:
        kind, kinds = pop_lowest(kinds)
        if kind % NUMBERS < chosen % NUMBERS:
            chosen = kind
    return chosen


@inline
def _highest_numbered(kinds: int) -> int:
    """Return the kind with the highest number. A tie goes to the last colour."""
    chosen, kinds = pop_lowest(kinds)
    while kinds:
        kind, kinds = pop_lowest(kinds)
        if kind % NUMBERS >= chosen % NUMBERS:
            chosen = kind
    return chosen
