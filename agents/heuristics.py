"""The rule-based players: `random`, `easy`, `normal` and `hard`.

They declare when they can, take a discard that lowers their distance, and throw a tile that keeps
it, never an okey. They differ in which of those tiles they throw.
"""

from typing import ClassVar

import numpy as np

from okey_env import Agent, Views
from okey_env.core.classic.table import DECLARE, DRAW, TAKE, bag_at
from okey_env.core.classic.view import HAND, UNSEEN, PackedView
from okey_env.core.jit import Array, helper, inline, kernel, lowest, popcount, scratch
from okey_env.core.solver.lookup import Lookup, lookups
from okey_env.core.solver.neighbours import HIGHEST_SCORE, neighbour_score
from okey_env.core.solver.survey import SURVEY, distance, survey
from okey_env.core.tiles import ALL_FACES, NO_TILE, OKEY, add, count_among, pop

EASY, NORMAL, HARD = range(3)
EASY_OVERLOOKS = 0.2  # How often `easy` fails to notice a discard that it could use.


class RandomAgent(Agent):
    """Picks evenly among the legal moves."""

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = np.empty(len(views), np.int64)
        _random_moves(views.packed, rng.random(len(views)), actions)
        return actions


class _RuleAgent(Agent):
    level: ClassVar[int]

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        count = len(views.packed)
        actions = np.empty(count, np.int64)
        _rule_moves(lookups(), views.packed, self.level, rng.random(count), actions)
        return actions


class EasyAgent(_RuleAgent):
    """Throws any tile that keeps its distance, and overlooks some of the discards that help."""

    level = EASY


class NormalAgent(_RuleAgent):
    """Throws the tile with the lowest neighbour score."""

    level = NORMAL


class HardAgent(_RuleAgent):
    """Keeps the most unseen useful tiles, then plays as `normal`. The yardstick: never tune it."""

    level = HARD


@kernel
def _random_moves(packed: Array, luck: Array, actions: Array) -> None:
    for index in range(len(packed)):
        actions[index] = _pick(packed[index].legal, luck[index])


@kernel
def _rule_moves(lookups: Array, packed: Array, level: int, luck: Array, actions: Array) -> None:
    for index in range(len(packed)):
        view = packed[index]
        if view.legal >> DECLARE & 1:
            actions[index] = DECLARE
        elif view.offered == NO_TILE:
            actions[index] = _pick(_best_discards(lookups[0], view, level), luck[index])
        elif level == EASY and luck[index] < EASY_OVERLOOKS and view.offered != OKEY:
            actions[index] = DRAW
        else:
            actions[index] = TAKE if _offer_helps(lookups[0], view) else DRAW


@inline
def _pick(options: int, luck: float) -> int:
    """One member of a set, by a number in [0, 1)."""
    for _ in range(int(luck * popcount(options))):
        options &= options - 1
    return lowest(options)


@inline
def _offer_helps(lookup: Lookup, view: PackedView) -> bool:
    hand = bag_at(view.bags, HAND)
    return distance(lookup, add(hand, int(view.offered))) < max(1, distance(lookup, hand))


@helper
def _best_discards(lookup: Lookup, view: PackedView, level: int) -> int:
    hand, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    found = scratch(SURVEY)
    survey(lookup, hand, level == HARD, found)
    candidates: int = found.spare & ALL_FACES
    if level == EASY:
        return candidates
    best, best_merit = 0, -HIGHEST_SCORE - 1
    while candidates:
        face, candidates = pop(candidates)
        useful = count_among(unseen, found.useful_after[face])
        merit = useful * (HIGHEST_SCORE + 1) - neighbour_score(hand, unseen, face)
        if merit > best_merit:
            best, best_merit = 0, merit
        if merit == best_merit:
            best |= 1 << face
    return best
