"""How much of a finished hand was luck, judged with all four racks open.

A position's *value* is the mean result of `hard` playing on from it. A hand's result without its
luck is what its seat could expect before the deal, plus the change in value at each move where
anyone departed from `hard`. The rest of the result is luck. It averages 0 whoever plays, because
only the deal and the draws change the value otherwise.
"""

from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np

from agents.games import GAME_PARTS
from agents.luck.replay import TurnParts, turn_parts_of
from agents.luck.values import (
    DISPLAY,
    PAYOFF,
    RESULT_SHAPE,
    SCORE,
    departs_from_hard,
    results,
    values,
    values_before_deal,
)
from okey_env import Games
from okey_env.engine.rules.game import AnyGame, BaseGame
from okey_env.engine.runtime.games import BaseGames
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

# This changes whenever a hand's luck would, so that no stored sum mixes two methods.
METHOD = "rollouts of hard, 1"
_DEAL_ROLLOUTS = 128
_TIMELINE_ROLLOUTS = 512  # A person sees these values one by one, so each must be steadier.
_HANDS_AT_ONCE = 256


class Draw(NamedTuple):
    """One draw from the stock."""

    turn: int  # The number of discards made before it.
    seat: int
    tile: str
    luck: Array  # (4,): what it gave each seat.


class Timeline(NamedTuple):
    """A hand as the chance that each seat's side wins, or in 101 as its expected lead in points."""

    values: Array  # (draws + 2, 4): after the deal, after each draw, and at the end.
    deal_luck: Array  # (4,)
    draws: tuple[Draw, ...]


def luck(games: BaseGames | AnyGame | Iterable[AnyGame]) -> Array:
    """Return each seat's luck in the units of `payoffs()`: (n, 4), or (4,) for one `Game`."""
    if isinstance(games, BaseGame):
        return cast(Array, luck([games])[0])
    return _luck(_finished(games))[:, PAYOFF]


def gains_over_hard(games: BaseGames) -> Array:
    """Return (n, 4): what all the departures from `hard` were worth to each seat, in payoffs.

    Summed over all seatings of a deal, this is the result without luck, since what the four seats
    can expect before the deal adds up to 0.
    """
    return _total_gains(_finished(games))[:, PAYOFF]


def result_and_luck(game: AnyGame, *, scores: bool = False) -> tuple[Array, Array]:
    """Return each seat's result and its luck, as a `timeline` adds up to, but far more quickly."""
    hands = _finished([game])
    unit = SCORE if scores else DISPLAY
    return results(hands)[0, unit], _luck(hands)[0, unit]


def timeline(game: AnyGame, *, scores: bool = False) -> Timeline:
    """Return how each seat's prospects rose and fell in one finished hand.

    With `scores`, a hand of 101 is told in each side's expected score, where low is good.
    """
    unit = SCORE if scores else DISPLAY
    hands = _finished([game])
    parts = turn_parts_of(hands)
    draws = np.flatnonzero(parts.are_draws)
    dealt = values(parts.before[:1], _TIMELINE_ROLLOUTS)
    drawn = values(parts.after[draws], _TIMELINE_ROLLOUTS)
    graph = np.concatenate([dealt, drawn, results(hands)])[:, unit]

    # What the value has gained by each point of the graph, apart from the play up to there.
    by_play = np.cumsum(_gains(parts)[:, unit], axis=0)
    by_play = np.concatenate([np.zeros((1, SEATS)), by_play[draws], by_play[-1:]])
    by_luck = graph - by_play - values_before_deal(hands, _DEAL_ROLLOUTS)[0, unit]
    # No luck comes after the last draw, so the end of the hand tells that draw's luck exactly.
    deal_luck, *draw_lucks = np.diff(np.delete(by_luck, -2, axis=0), axis=0, prepend=0)

    told = (
        Draw(int(before.packed["discards"].item()), before.seat, before.stock[0], draw_luck)
        for before, draw_luck in zip(parts.before[draws], draw_lucks, strict=True)
    )
    return Timeline(graph, deal_luck, tuple(told))


def _finished(games: BaseGames | Iterable[AnyGame]) -> BaseGames:
    hands = games if isinstance(games, BaseGames) else Games.of(games)
    if not hands.over.all():
        raise ValueError(
            f"hand {hands.over.argmin()} is not over: luck is told only for finished hands"
        )
    return hands


def _luck(hands: BaseGames) -> Array:
    """Return each hand's result, less what it would have been with average luck."""
    found: Array = results(hands) - values_before_deal(hands, _DEAL_ROLLOUTS) - _total_gains(hands)
    return found


def _total_gains(hands: BaseGames) -> Array:
    totals = np.zeros((len(hands), *RESULT_SHAPE))
    for start in range(0, len(hands), _HANDS_AT_ONCE):
        parts = turn_parts_of(hands[start : start + _HANDS_AT_ONCE])
        np.add.at(totals, start + parts.hands, _gains(parts))
    return totals


def _gains(parts: TurnParts) -> Array:
    """Return by how much the play in each part changed the value, on the same shuffles."""
    rows = np.flatnonzero(departs_from_hard(parts))
    before = parts.before[rows]
    # The choice to draw is judged without the tile that came, since that tile is luck.
    chose_draw = parts.are_draws[rows]
    after = parts.after[rows]
    after.packed[chose_draw] = before.packed[chose_draw]

    rollouts = GAME_PARTS[before.game_name].luck_rollouts
    gains = np.zeros((len(parts.hands), *RESULT_SHAPE))
    gains[rows] = values(after, rollouts, must_draw=chose_draw) - values(before, rollouts)
    return gains
