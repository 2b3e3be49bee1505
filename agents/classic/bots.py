"""`easy`, `normal` and `hard` for classic Okey.

They declare when they can, take a discard that lowers their distance, and throw a tile that keeps
it, never an okey. They differ in which of those tiles they throw.
"""

from typing import ClassVar

import numpy as np

from agents.random_bot import nth_member
from okey_env import Agent, Views
from okey_env.core.classic.solver.lookup import Lookup, lookups
from okey_env.core.classic.solver.neighbours import HIGHEST_SCORE, neighbour_score
from okey_env.core.classic.solver.survey import SURVEY, Survey, distance, is_within, survey
from okey_env.core.classic.table import DECLARE
from okey_env.core.classic.view import PackedView
from okey_env.core.jit import Array, helper, inline, kernel, popcount, scratch
from okey_env.core.tiles import ALL_FACES, NO_TILE, OKEY, Bag, add, bag_at, count_among, pop
from okey_env.core.turns import DRAW, HAND, TAKE, UNSEEN
from okey_env.runtime.agent import checked_player

EASY, NORMAL, HARD = range(3)
EASY_OVERLOOKS = 0.2  # How often `easy` fails to notice a discard that it could use.


class _RuleAgent(Agent):
    game = "classic"
    level: ClassVar[int]

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        checked_player(self, views.rules)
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
def _rule_moves(lookups: Array, packed: Array, level: int, uniform: Array, actions: Array) -> None:
    for index in range(len(packed)):
        view = packed[index]
        if view.legal >> DECLARE & 1:
            actions[index] = DECLARE
        elif view.offered == NO_TILE:
            actions[index] = _pick(_best_discards(lookups[0], view, level), uniform[index])
        elif level == EASY and uniform[index] < EASY_OVERLOOKS and view.offered != OKEY:
            actions[index] = DRAW
        else:
            actions[index] = TAKE if _offer_helps(lookups[0], view) else DRAW


@inline
def _pick(options: int, uniform: float) -> int:
    """One member of a set, by a number in [0, 1)."""
    return nth_member(options, int(uniform * popcount(options)))


@inline
def _offer_helps(lookup: Lookup, view: PackedView) -> bool:
    hand = bag_at(view.bags, HAND)
    return is_within(lookup, add(hand, int(view.offered)), max(0, distance(lookup, hand) - 1))


@helper
def _best_discards(lookup: Lookup, view: PackedView, level: int) -> int:
    hand, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    found = scratch(SURVEY)
    survey(lookup, hand, level == HARD, found)
    candidates: int = found.spare & ALL_FACES
    if level == EASY:
        return candidates
    if level == HARD:
        candidates = _keeping_most_useful(found, unseen, candidates)
    if popcount(candidates) == 1:
        return candidates
    best, lowest_score = 0, HIGHEST_SCORE
    while candidates:
        face, candidates = pop(candidates)
        score = neighbour_score(hand, unseen, face)
        best = (best if score >= lowest_score else 0) | (score <= lowest_score) << face
        lowest_score = min(lowest_score, score)
    return best


@inline
def _keeping_most_useful(found: Survey, unseen: Bag, candidates: int) -> int:
    best, most = 0, 0
    while candidates:
        face, candidates = pop(candidates)
        useful = count_among(unseen, found.useful_after[face])
        best = (best if useful <= most else 0) | (useful >= most) << face
        most = max(most, useful)
    return best
