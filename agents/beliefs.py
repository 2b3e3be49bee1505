"""Beliefs about the hidden tiles: worlds in which the other racks look as played racks do.

A *world* is a determinization, a whole hand that fits a view. The belief is a log-linear model of
each rack, given its seat's moves. A Metropolis sampler draws from it by exchanging hidden tiles,
starting from uniform ones. `train/beliefs.py` fits it to hands of `hard`.
"""

from functools import cache
from typing import Any

import numpy as np
from safetensors.numpy import load

from agents.evidence import SETS, SHARED_FEATURES, describe_rack, note_moves
from agents.games import part_of
from okey_env import Games, Views
from okey_env.core.game_api import UNBOUND, compiled_for
from okey_env.core.jit import Array, helper
from okey_env.core.shuffling import below, scramble
from okey_env.core.tiles import KINDS, TILES, add, bag_at, count, put_bag, remove, subtract
from okey_env.core.turns import SEATS, UNSEEN
from okey_env.rules.deal import HIGHEST_SEED
from okey_env.rules.games import SeedLike
from okey_env.rules.packed import bag_counts
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.view import BaseView

__all__ = ["sample_worlds"]

_STOCK = SEATS  # As a tile's holder.
_HIGHEST_DRAW = 2.0**63

api: Any = UNBOUND  # A game's module `beliefs`.


def sample_worlds(view: BaseView, count: int, rng: SeedLike = None) -> Games:
    """As `Games.sample`, but the other racks are what their seats' moves make likely."""
    rng = np.random.default_rng(rng)
    racks = Games.sample(view, count, rng).packed["racks"].copy()
    exchange_tiles(Views.of([view]), racks, _weights(view.rules), rng)
    return Games.sample(view, count, rng, racks=bag_counts(racks))


def exchange_tiles(
    views: Views, racks: Array, weights: Array, rng: np.random.Generator | None
) -> tuple[Array, Array]:
    """Resample racks in place, for one view or for a view each. With no `rng` they stay.

    Returns the racks' features and their seats' stages, which are 0 where nothing is modelled.
    """
    game = part_of(views.rules, "beliefs")
    features = np.zeros((len(racks), SEATS, game.FEATURES), np.float32)
    stages = np.zeros((len(racks), SEATS), np.int64)
    discards = views.packed["discards"].tolist()
    tries = np.array([game.exchanges(turns) if rng else 0 for turns in discards], np.int64)
    seed = int(rng.integers(HIGHEST_SEED)) if rng else 0
    work = (
        np.zeros((SEATS, SETS), np.int64),
        np.zeros((2, TILES), np.int64),
        np.zeros((2, SEATS + 1)),
    )
    lookups = get_ruleset(views.rules).loops.lookups()
    _sampler(views.rules)(
        lookups, views.packed, weights, tries, seed, work, racks, features, stages
    )
    return features, stages


@cache
def _weights(game_name: str) -> Array:
    return np.array(load(part_of(game_name, "beliefs").WEIGHTS.read_bytes())["weights"])


@cache
def _sampler(game_name: str) -> Any:
    return compiled_for(part_of(game_name, "beliefs"), _sample_racks)


def _sample_racks(
    lookups: Array,
    views: Array,
    weights: Array,
    tries: Array,
    seed: int,
    work: tuple[Array, Array, Array],
    racks: Array,
    features: Array,
    stages: Array,
) -> None:
    sets, pool, (scores, proposed) = work[0], work[1], (work[2][0], work[2][1])
    tiles, holders = pool[0], pool[1]
    for row in range(len(racks)):
        view, bags, stream = views[row % len(views)], racks[row], scramble(seed, row)
        free, steps = 0, tries[row % len(views)]
        for seat in range(SEATS):
            if seat != view.seat and not api.is_bound(view, seat):
                free, stages[row, seat] = free | 1 << seat, api.stage_of(view, seat)
                note_moves(view, seat, sets[seat])
        size = _gather(view, bags, free, tiles, holders)
        for step in range(size if steps else 0):  # A shuffle, so that the start leaves no trace.
            _exchange(bags, tiles, holders, step, below(step + 1, stream, step))

        # The first round only scores the racks, and the last describes them as they end up.
        for step in range(-1, steps + 1):
            is_move, first, second = 0 <= step < steps and size > 0, 0, 0
            if is_move:
                first = below(size, stream, TILES + 3 * step)
                second = below(size, stream, TILES + 3 * step + 1)
                if holders[first] == holders[second] or tiles[first] == tiles[second]:
                    continue
                _exchange(bags, tiles, holders, first, second)
            gain = 0.0
            for seat in range(SEATS):
                proposed[seat] = scores[seat]
                if stages[row, seat] and (not is_move or seat in (holders[first], holders[second])):
                    rack, out = bag_at(bags, seat), features[row, seat]
                    describe_rack(rack, sets[seat], out)
                    api.describe(lookups[0], view, seat, rack, out[SHARED_FEATURES:])
                    proposed[seat] = _dot(out, weights[stages[row, seat]])
                    gain += proposed[seat] - scores[seat]
            if is_move and scramble(stream, TILES + 3 * step + 2) > _HIGHEST_DRAW * np.exp(gain):
                _exchange(bags, tiles, holders, first, second)
            else:
                for seat in range(SEATS):
                    scores[seat] = proposed[seat]


@helper
def _gather(view: Any, bags: Array, free: int, tiles: Array, holders: Array) -> int:
    """List the hidden tiles that may move, each with its holder. Returns their number."""
    stock, size = bag_at(view.bags, UNSEEN), 0
    for holder in range(SEATS + 1):
        hidden = stock
        if holder != _STOCK:
            hidden = subtract(bag_at(bags, holder), bag_at(view.taken, holder))
            stock = stock if holder == view.seat else subtract(stock, hidden)
        for kind in range(KINDS if holder == _STOCK or free >> holder & 1 else 0):
            for _ in range(count(hidden, kind)):
                tiles[size], holders[size] = kind, holder
                size += 1
    return size


@helper
def _exchange(bags: Array, tiles: Array, holders: Array, first: int, second: int) -> None:
    if holders[first] != holders[second]:
        for mine, other in ((first, second), (second, first)):
            if holders[mine] != _STOCK:
                rack = remove(bag_at(bags, holders[mine]), tiles[mine])
                put_bag(bags, holders[mine], add(rack, tiles[other]))
    tiles[first], tiles[second] = tiles[second], tiles[first]


@helper
def _dot(features: Array, weights: Array) -> float:
    even = odd = np.float32(0)  # Two sums, since each addition must wait for the one before.
    for index in range(1, len(features), 2):
        even += features[index - 1] * weights[index - 1]
        odd += features[index] * weights[index]
    return float(even + odd + len(features) % 2 * features[-1] * weights[-1])
