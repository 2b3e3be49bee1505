"""The value of a position: the mean result of `hard` playing on from the true racks.

The stock is reshuffled for each rollout. Nothing here is random, so a position always gets the same
value, in any batch. A *result* has shape (3, 4): by seat, its payoff, its display value and its
side's score. In 101 the display value is the lead in points, and the score is the sheet's. In
classic Okey both are 1 for a win.
"""

from functools import cache
from typing import cast

import numpy as np

from agents.luck.replay import TurnParts, deal_again
from okey_env import DRAW, Agent, Views, make_agent
from okey_env.engine.runtime.games import BaseGames
from okey_env.engine.tiles import TILES
from okey_env.engine.turns import HAND, SEATS
from okey_env.games import get_ruleset
from okey_env.okey101.kernels.scores import SCORE_SHEET, fill_score_sheets
from okey_env.util.arrays import Array

PAYOFF, DISPLAY, SCORE = range(3)  # The rows of a result.
RESULT_SHAPE = (3, SEATS)
_MAX_ROLLOUTS_AT_ONCE = 2048  # More would not stay in the processor's cache.


class _Reference(Agent):
    """`hard`, with each tie broken by a hash of the rack in place of a random number."""

    def __init__(self, game_name: str) -> None:
        self._hard = make_agent("hard", game_name)

    def act(self, views: Views, rng: np.random.Generator | None = None) -> Array:
        return self._hard.act(views, cast(np.random.Generator, _RackHashes(views)))


class _RackHashes:
    """Stands in for a generator. It gives each view a number from 0 to 1 that its rack decides."""

    _MODULUS = 1_000_003  # A prime, so that every tile of the rack affects the remainder.

    def __init__(self, views: Views) -> None:
        self._views = views

    def random(self, _count: int) -> Array:
        held = self._views.packed["bags"][:, HAND, 0]
        fractions: Array = held % self._MODULUS / self._MODULUS
        return fractions


def results(games: BaseGames) -> Array:
    """Return the result of each finished hand, as (hands, 3, 4)."""
    ruleset = get_ruleset(games.game_name)
    payoffs = games.payoffs()
    if not ruleset.by_points(None):
        wins = payoffs > 0
        return np.stack([payoffs, wins, wins], axis=1)
    return np.stack([payoffs, ruleset.points_per_reward * payoffs, _side_scores(games)], axis=1)


def _side_scores(games: BaseGames) -> Array:
    """Return each seat's score in finished hands of 101. Partners both get their side's total."""
    sheets = np.zeros(len(games), SCORE_SHEET)
    fill_score_sheets(games.packed, np.arange(len(games)), sheets)
    scores = sheets["scores"]
    partners_scores = np.roll(scores, SEATS // 2, axis=1)
    return np.where(games.packed["partners"][:, None], scores + partners_scores, scores)


def values(positions: BaseGames, rollouts: int, must_draw: Array | None = None) -> Array:
    """Return the mean result from each position. With `must_draw`, its mover draws first."""
    found = np.empty((len(positions), *RESULT_SHAPE))
    for rows in _batches(len(positions), rollouts):
        first_hidden = TILES - positions.packed["stock_size"][rows]
        games = _reshuffled(positions, rows, first_hidden, rollouts)
        if must_draw is not None and must_draw[rows].any():
            actions = _Reference(games.game_name).act(games.views())
            games.play(np.where(np.repeat(must_draw[rows], rollouts), DRAW, actions))
        found[rows] = _mean_result(games, rollouts)
    return found


def values_before_deal(hands: BaseGames, rollouts: int) -> Array:
    """Return what each seat could expect before any tile was dealt, from as many other deals."""
    found = np.empty((len(hands), *RESULT_SHAPE))
    for rows in _batches(len(hands), rollouts):
        after_indicator = np.ones(len(rows), np.int64)
        games = _reshuffled(hands, rows, after_indicator, rollouts)
        deal_again(games)
        found[rows] = _mean_result(games, rollouts)
    return found


def departs_from_hard(parts: TurnParts) -> Array:
    """Return whether each part was played otherwise than `hard` would have played it."""
    games = parts.before[:]
    reference = _Reference(games.game_name)
    movers = games.seat
    would_draw = np.zeros(len(games), bool)
    rows = np.arange(len(games))
    while len(rows):  # Let `hard` play each turn up to its end, or up to a draw.
        playing = games[rows]
        actions = reference.act(playing.views())
        would_draw[rows] = actions == DRAW
        playing.play(actions)
        games.packed[rows] = playing.packed
        rows = rows[(actions != DRAW) & (playing.seat == movers[rows])]
    games.packed["seed"] = parts.after.packed["seed"]
    return np.where(parts.are_draws, ~would_draw, games.packed != parts.after.packed)


def _batches(count: int, rollouts: int) -> list[Array]:
    size = max(1, _MAX_ROLLOUTS_AT_ONCE // rollouts)
    return [np.arange(start, min(start + size, count)) for start in range(0, count, size)]


def _reshuffled(positions: BaseGames, rows: Array, starts: Array, rollouts: int) -> BaseGames:
    """Return copies of some positions, each with its deal shuffled from its start to the end."""
    games: BaseGames = positions[np.repeat(rows, rollouts)]
    deals = positions.packed["deal"][rows]
    shuffled = [deal[_orders(start, rollouts)] for deal, start in zip(deals, starts, strict=True)]
    games.packed["deal"] = np.concatenate(shuffled)
    return games


@cache
def _orders(start: int, count: int) -> Array:
    """Return so many orders of a deal's places, which differ only from `start` on.

    Each order is the one before it turned by a place, until all turns are used. So every tile is
    drawn about equally often at each moment, which is less noisy than independent shuffles. The
    orders can be fixed because the deal itself is random.
    """
    rng = np.random.default_rng(start)
    size = TILES - start
    orders = np.tile(np.arange(TILES), (count, 1))
    for index in range(count if size else 0):
        if index % size == 0:
            shuffled = start + rng.permutation(size)
        orders[index, start:] = np.roll(shuffled, index)
    return orders


def _mean_result(games: BaseGames, rollouts: int) -> Array:
    games.play_out(_Reference(games.game_name), 0)
    means: Array = results(games).reshape(-1, rollouts, *RESULT_SHAPE).mean(axis=1)
    return means
