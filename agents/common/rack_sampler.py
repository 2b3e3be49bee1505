"""The Metropolis sampler that turns uniformly dealt hidden racks into likely ones.

Each step proposes to exchange two hidden tiles, between two racks or between a rack and the stock.
A rack's score is its features times the model's weights. The exchange is kept with probability
exp(the gain in score), or always if the score rises.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from agents.common.evidence import EVIDENCE_SETS, gather_evidence
from agents.common.protocol import BeliefModel
from okey_env import Views
from okey_env.deal import MAX_SEED
from okey_env.engine.jit import helper, inline
from okey_env.engine.kernels.game_api import UNBOUND, compiled_for
from okey_env.engine.kernels.shuffling import below, scramble
from okey_env.engine.tiles import KINDS, TILES, add, bag_at, count, put_bag, remove, subtract
from okey_env.engine.turns import SEATS, UNSEEN
from okey_env.util.arrays import Array

_STOCK = SEATS  # The holder of a tile that is on no rack.
_RANDOM_RANGE = 2.0**63  # `scramble` gives numbers below this.

api: BeliefModel = UNBOUND  # `compiled_for` puts a game's model here, in its copy of the kernel.


class RackFeatures(NamedTuple):
    """How the model sees some racks."""

    features: Array  # (worlds, seats, features)
    stages: Array  # (worlds, seats): each seat's row of weights, or 0 for a rack that has none.


class _Pool(NamedTuple):
    """The hidden tiles that may change places: each one's kind, and the seat that holds it."""

    kinds: Array
    holders: Array


class _Workspace(NamedTuple):
    """The kernel's scratch arrays, each by seat."""

    evidence: Array
    scores: Array
    proposed_scores: Array


def resample_racks(
    model: BeliefModel,
    views: Views,
    racks: Array,
    weights: Array,
    rng: np.random.Generator | None,
) -> RackFeatures:
    """Resample the hidden racks of some worlds in place, and return their features.

    There is one view for all the worlds, or a view for each. `weights` is (seat, stage, feature).
    With no `rng` the racks are only described, and stay as they are.
    """
    steps = np.zeros(len(views), np.int64)
    seed = 0
    if rng is not None:
        steps[:] = [model.sampler_steps(turns) for turns in views.packed["discards"].tolist()]
        seed = int(rng.integers(MAX_SEED))
    pool = _Pool(np.zeros(TILES, np.int64), np.zeros(TILES, np.int64))
    work = _Workspace(np.zeros((SEATS, EVIDENCE_SETS), np.int64), np.zeros(SEATS), np.zeros(SEATS))
    found = RackFeatures(
        np.zeros((len(racks), SEATS, model.FEATURES), np.float32),
        np.zeros((len(racks), SEATS), np.int64),
    )
    lookups = views.view_class.loops.lookups()
    _kernel_for(model)(lookups, views.packed, weights, steps, seed, pool, work, racks, found)
    return found


@cache
def _kernel_for(model: BeliefModel) -> Any:
    return compiled_for(model, _resample_racks)


def _resample_racks(
    lookups: Array,
    views: Array,
    weights: Array,
    step_counts: Array,
    seed: int,
    pool: _Pool,
    work: _Workspace,
    all_racks: Array,
    found: RackFeatures,
) -> None:
    """Run one chain for each world. This is a template, which `compiled_for` copies for a game."""
    lookup = lookups[0]
    for world in range(len(all_racks)):
        view = views[world % len(views)]
        steps = step_counts[world % len(views)]
        racks = all_racks[world]
        features = found.features[world]
        stages = found.stages[world]
        stream = scramble(seed, world)

        free_seats = 0
        for seat in range(SEATS):
            if seat != view.seat and not api.is_bound(view, seat):
                free_seats |= 1 << seat
                stages[seat] = api.stage_of(view, seat)
                gather_evidence(view, seat, work.evidence[seat])
        pool_size = _fill_pool(pool, view, racks, free_seats)
        if steps:
            _shuffle(pool, pool_size, racks, stream)  # So that the start leaves no trace.

        for seat in range(SEATS):
            if stages[seat]:
                rack = bag_at(racks, seat)
                api.describe(lookup, view, seat, rack, work.evidence[seat], features[seat])
                work.scores[seat] = _dot(features[seat], weights[seat, stages[seat]])

        for step in range(steps if pool_size else 0):
            draw = TILES + 3 * step  # The shuffle used the stream's first numbers.
            first = below(pool_size, stream, draw)
            second = below(pool_size, stream, draw + 1)
            if _is_no_change(pool, first, second):
                continue
            _exchange(pool, racks, first, second)
            gain = 0.0
            for seat in range(SEATS):
                work.proposed_scores[seat] = work.scores[seat]
                if stages[seat] and seat in (pool.holders[first], pool.holders[second]):
                    rack = bag_at(racks, seat)
                    api.describe(lookup, view, seat, rack, work.evidence[seat], features[seat])
                    work.proposed_scores[seat] = _dot(features[seat], weights[seat, stages[seat]])
                    gain += work.proposed_scores[seat] - work.scores[seat]
            if scramble(stream, draw + 2) <= _RANDOM_RANGE * np.exp(gain):
                for seat in range(SEATS):
                    work.scores[seat] = work.proposed_scores[seat]
            else:
                _exchange(pool, racks, first, second)

        for seat in range(SEATS):  # A rejected exchange has left its features behind.
            if stages[seat]:
                rack = bag_at(racks, seat)
                api.describe(lookup, view, seat, rack, work.evidence[seat], features[seat])


@helper
def _fill_pool(pool: _Pool, view: Any, racks: Array, free_seats: int) -> int:
    """List the hidden tiles of the free seats and the stock, and return their number."""
    stock = bag_at(view.bags, UNSEEN)
    size = 0
    for seat in range(SEATS):
        if seat != view.seat:
            hidden = subtract(bag_at(racks, seat), bag_at(view.taken, seat))
            stock = subtract(stock, hidden)
            if free_seats & (1 << seat):
                size = _append(pool, size, hidden, seat)
    return _append(pool, size, stock, _STOCK)


@helper
def _append(pool: _Pool, size: int, tiles: tuple[int, int], holder: int) -> int:
    """Add a bag of tiles to a pool of this size, and return the new size."""
    for kind in range(KINDS):
        for _ in range(count(tiles, kind)):
            pool.kinds[size] = kind
            pool.holders[size] = holder
            size += 1
    return size


@helper
def _shuffle(pool: _Pool, size: int, racks: Array, stream: int) -> None:
    for index in range(size):
        _exchange(pool, racks, index, below(index + 1, stream, index))


@inline
def _is_no_change(pool: _Pool, first: int, second: int) -> bool:
    same_holder: bool = pool.holders[first] == pool.holders[second]
    return same_holder or pool.kinds[first] == pool.kinds[second]


@helper
def _exchange(pool: _Pool, racks: Array, first: int, second: int) -> None:
    """Swap two tiles of the pool, and update the racks that hold them."""
    if pool.holders[first] != pool.holders[second]:
        for given, received in ((first, second), (second, first)):
            seat = pool.holders[given]
            if seat != _STOCK:
                rack = remove(bag_at(racks, seat), pool.kinds[given])
                put_bag(racks, seat, add(rack, pool.kinds[received]))
    pool.kinds[first], pool.kinds[second] = pool.kinds[second], pool.kinds[first]


@helper
def _dot(features: Array, weights: Array) -> float:
    # Two sums run side by side, since each addition to one sum must wait for the one before.
    even = np.float32(0)
    odd = np.float32(0)
    for index in range(1, len(features), 2):
        even += features[index - 1] * weights[index - 1]
        odd += features[index] * weights[index]
    leftover = features[-1] * weights[-1] if len(features) % 2 else 0.0
    return float(even + odd + leftover)
