"""`easy`, `normal` and `hard` for Okey 101. All three avoid penalties when they can."""

from typing import ClassVar

import numpy as np

from agents.okey101.discarding import best_discard
from agents.okey101.melding import NO_ACTION, first_allowed, next_meld, next_pair
from agents.okey101.planning import planned_move
from okey_env import Agent, Views
from okey_env.core.jit import Array, helper, inline, kernel, lowest, popcount, scratch
from okey_env.core.okey101.actions import ADD_LOW, ADD_TO_GROUP, PAIR, SWAP, allowed
from okey_env.core.okey101.api import NAME
from okey_env.core.okey101.board import CLOSED, MELDS, costly_kinds, still_needed
from okey_env.core.okey101.melds import most_pairs, one_higher, one_lower
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, best_value, lookups
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import ALL_FACES, NO_TILE, NUMBERS, add, bag_at, pop
from okey_env.core.turns import DRAW, HAND, TAKE
from okey_env.runtime.agent import checked_player

EASY_OVERLOOKS = 0.5  # How often `easy` fails to notice a discard that it could take.
WITHIN_REACH, MANY_PAIRS, LATE_STOCK = 30, 8, 5  # Points, pairs and tiles: see `_waits`.


class _RuleAgent(Agent):
    game = NAME
    attentive: ClassVar[bool]

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.rules)
        actions = np.empty(len(views.packed), np.int64)
        _plain_moves(lookups(), views.packed, self.attentive, rng.random(len(actions)), actions)
        return actions


class EasyAgent(_RuleAgent):
    """Throws any tile outside its melds, never swaps, and overlooks some of what it could take."""

    attentive = False


class NormalAgent(_RuleAgent):
    """Throws its lowest tile that starts no run; once open, its highest."""

    attentive = True


class HardAgent(Agent):
    """Plans each turn, and weighs what it throws. The yardstick: never tune it."""

    game = NAME

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.rules)
        actions = np.empty(len(views.packed), np.int64)
        _hard_moves(lookups(), views.packed, actions)
        return actions


@kernel
def _hard_moves(lookups: Array, packed: Array, actions: Array) -> None:
    for index in range(len(packed)):
        actions[index] = hard_move(lookups[0], packed[index])


@kernel
def _plain_moves(
    lookups: Array, packed: Array, attentive: bool, uniform: Array, actions: Array
) -> None:
    for index in range(len(packed)):
        actions[index] = plain_move(lookups[0], packed[index], attentive, uniform[index])


@helper
def hard_move(lookup: Lookup, view: PackedView) -> int:
    if view.to_move != view.seat:
        return NO_ACTION
    if not view.holding_extra:
        return TAKE if view.offered != NO_TILE and not _waits(lookup, view) else DRAW
    if view.opened[view.seat] != CLOSED:
        action = planned_move(view)
    else:
        action = next_meld(lookup, view)
        if action == NO_ACTION and allowed(view.legal, PAIR) and not _waits(lookup, view):
            action = next_pair(lookup, view)
    return best_discard(lookup, view) if action == NO_ACTION else action


@helper
def _waits(lookup: Lookup, view: PackedView) -> bool:
    """Whether to pass up an opening in pairs, which doubles the rack, for melds that are near."""
    free = view.opened[view.seat] == view.laying == CLOSED and view.owed == NO_TILE
    if not free or view.stock_size <= LATE_STOCK:
        return False
    rack = bag_at(view.bags, HAND)
    if view.offered != NO_TILE:
        rack = add(rack, view.offered)
    short = still_needed(view, view.seat, MELDS) - best_value(lookup, rack)
    return most_pairs(rack) < MANY_PAIRS and 0 < short <= WITHIN_REACH


@helper
def plain_move(lookup: Lookup, view: PackedView, attentive: bool, uniform: float) -> int:
    if view.to_move != view.seat:
        return NO_ACTION
    if not view.holding_extra:
        return (
            TAKE if view.offered != NO_TILE and (attentive or uniform >= EASY_OVERLOOKS) else DRAW
        )
    held = bag_at(view.bags, HAND)[0]
    action = next_meld(lookup, view)
    if action == NO_ACTION:
        last_row = SWAP if attentive or view.owed != NO_TILE else ADD_TO_GROUP
        action = first_allowed(view, ADD_LOW, last_row, held)
    if action == NO_ACTION:
        action = next_pair(lookup, view)
    if action == NO_ACTION:
        action = first_allowed(view, ADD_LOW, ADD_TO_GROUP, -1)
    return _plain_discard(lookup, view, attentive, uniform) if action == NO_ACTION else action


@inline
def _narrowed(kinds: int, preferred: int) -> int:
    return kinds & preferred if kinds & preferred else kinds


@inline
def _plain_discard(lookup: Lookup, view: PackedView, attentive: bool, uniform: float) -> int:
    rack = bag_at(view.bags, HAND)
    loose = best_melds(lookup, rack, scratch(LAYOUT))[0] & ALL_FACES
    kinds = _narrowed(_narrowed(_narrowed(rack[0], ALL_FACES), ~costly_kinds(view)), loose)
    if not attentive:
        for _ in range(int(uniform * popcount(kinds))):
            kinds &= kinds - 1
        return lowest(kinds)
    closed = view.opened[view.seat] == CLOSED
    if closed:
        after, before = one_higher(loose), one_lower(loose)
        kinds = _narrowed(kinds, ~(after | one_higher(after) | before | one_lower(before)))
    chosen, kinds = pop(kinds)
    while kinds:
        face, kinds = pop(kinds)
        if (face % NUMBERS < chosen % NUMBERS) == closed:
            chosen = face
    return chosen
