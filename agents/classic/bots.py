"""`easy`, `normal` and `hard` for classic Okey.

They declare when they can, take a discard that lowers their distance, and throw a tile that keeps
it, never an okey. They differ in which of those tiles they throw.
"""

from typing import ClassVar

import numpy as np

from agents.common.random_bot import nth_member
from okey_env import Agent, Views
from okey_env.classic.constants import DECLARE
from okey_env.classic.kernels.solver.distance import distance, is_within
from okey_env.classic.kernels.solver.lookup import Lookup, lookups
from okey_env.classic.kernels.solver.neighbours import MAX_SCORE, neighbour_score
from okey_env.classic.kernels.solver.survey import SURVEY, Survey, survey
from okey_env.classic.kernels.view import PackedView
from okey_env.engine.jit import helper, inline, kernel, popcount, scratch
from okey_env.engine.runtime.agent import checked_player
from okey_env.engine.tiles import (
    ALL_FACES,
    NO_TILE,
    OKEY,
    Bag,
    add,
    bag_at,
    count_among,
    pop_lowest,
)
from okey_env.engine.turns import DRAW, HAND, TAKE, UNSEEN
from okey_env.util.arrays import Array

EASY, NORMAL, HARD = range(3)
EASY_OVERLOOKS = 0.2  # The chance that `easy` fails to notice a discard that it could use.


class _RuleAgent(Agent):
    """A bot whose moves one kernel makes, at the `level` that a subclass sets."""

    game = "classic"
    level: ClassVar[int]

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.game_name)
        count = len(views.packed)
        actions = np.empty(count, np.int64)
        _choose_moves(lookups(), views.packed, self.level, rng.random(count), actions)
        return actions


class EasyAgent(_RuleAgent):
    """Throws any tile that keeps its distance, and overlooks some of the discards that help."""

    level = EASY


class NormalAgent(_RuleAgent):
    """Throws the tile with the lowest neighbour score."""

    level = NORMAL


class HardAgent(_RuleAgent):
    """Keeps the most unseen useful tiles, and breaks ties as `normal` does.

    Every published result is measured against this bot, so its play must never change.
    """

    level = HARD


@kernel
def _choose_moves(
    lookups: Array, views: Array, level: int, uniforms: Array, actions: Array
) -> None:
    """Write an action for each packed view. Each has one random number in [0, 1) to use."""
    lookup = lookups[0]
    for index in range(len(views)):
        view = views[index]
        uniform = uniforms[index]
        if view.legal & (1 << DECLARE):
            actions[index] = DECLARE
        elif view.offered == NO_TILE:
            discards = _best_discards(lookup, view, level)
            actions[index] = nth_member(discards, int(uniform * popcount(discards)))
        elif level == EASY and uniform < EASY_OVERLOOKS and view.offered != OKEY:
            actions[index] = DRAW
        else:
            actions[index] = TAKE if _offer_helps(lookup, view) else DRAW


@inline
def _offer_helps(lookup: Lookup, view: PackedView) -> bool:
    """Return whether the tile on offer lowers the distance, or lets a finished hand declare."""
    hand = bag_at(view.bags, HAND)
    nearer = max(0, distance(lookup, hand) - 1)
    return is_within(lookup, add(hand, int(view.offered)), nearer)


@helper
def _best_discards(lookup: Lookup, view: PackedView, level: int) -> int:
    """Return the set of faces that a bot of this level finds equally good to throw."""
    hand = bag_at(view.bags, HAND)
    unseen = bag_at(view.bags, UNSEEN)
    found = scratch(SURVEY)
    survey(lookup, hand, level == HARD, found)
    candidates: int = found.spare & ALL_FACES
    if level == HARD:
        candidates = _keeping_most_useful(found, unseen, candidates)
    if level != EASY and popcount(candidates) > 1:
        candidates = _with_lowest_neighbour_score(hand, unseen, candidates)
    return candidates


@inline
def _keeping_most_useful(found: Survey, unseen: Bag, candidates: int) -> int:
    """Return those of the candidates whose discard leaves the most unseen useful tiles."""
    best = 0
    most_useful = 0
    while candidates:
        face, candidates = pop_lowest(candidates)
        useful = count_among(unseen, found.useful_after[face])
        if useful > most_useful:
            most_useful = useful
            best = 0
        if useful == most_useful:
            best |= 1 << face
    return best


@inline
def _with_lowest_neighbour_score(hand: Bag, unseen: Bag, candidates: int) -> int:
    best = 0
    lowest_score = MAX_SCORE
    while candidates:
        face, candidates = pop_lowest(candidates)
        score = neighbour_score(hand, unseen, face)
        if score < lowest_score:
            lowest_score = score
            best = 0
        if score == lowest_score:
            best |= 1 << face
    return best
