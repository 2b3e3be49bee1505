"""Compares moves by playing each of them out on the same guesses at the hidden tiles.

A *world* is one such guess, and a *rollout* is one move played to the end of the hand in one
world. Most of a hand's luck is the same for every move, so it drops out of their differences.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from okey_env import Games
from okey_env.constants import SEATS, Array
from okey_env.errors import brief
from okey_env.rules.deal import HIGHEST_SEED
from okey_env.rules.games import SeedLike
from okey_env.rules.view import BaseView, checked_view
from okey_env.runtime.agent import AgentSpecs, make_agents

Move: TypeAlias = int | tuple[int, ...]  # An action, or several of one turn in order.


class Estimate(NamedTuple):
    mean: float
    error: float  # The mean's standard error; infinite after one world.


@dataclass(frozen=True, eq=False)
class Rollouts:
    """What each move brought its player in each world."""

    moves: tuple[Move, ...]
    payoffs: Array  # (moves, worlds)
    won: Array  # (moves, worlds): whether the player's side finished.

    @property
    def worlds(self) -> int:
        return int(self.payoffs.shape[1])

    @property
    def means(self) -> Array:
        means: Array = self.payoffs.mean(axis=1)
        return means

    @property
    def best(self) -> Move:
        return self.moves[int(self.means.argmax())]

    def gain(self, move: Move, over: Move, of: Literal["payoffs", "won"] = "payoffs") -> Estimate:
        """How much more one move brings than another."""
        results = {"payoffs": self.payoffs, "won": self.won}[of]
        gains = np.subtract(results[self._row(move)], results[self._row(over)], dtype=float)
        error = gains.std(ddof=1) / np.sqrt(self.worlds) if self.worlds > 1 else np.inf
        return Estimate(float(gains.mean()), float(error))

    def only(self, moves: Iterable[Move]) -> Self:
        kept = tuple(moves)
        rows = [self._row(move) for move in kept]
        return type(self)(kept, self.payoffs[rows], self.won[rows])

    def __add__(self, more: Self) -> Self:
        """The same moves on the worlds of both."""
        if more.moves != self.moves:
            raise ValueError(f"cannot join rollouts of {self.moves} with those of {more.moves}")
        payoffs, won = np.hstack([self.payoffs, more.payoffs]), np.hstack([self.won, more.won])
        return type(self)(self.moves, payoffs, won)

    def _row(self, move: Move) -> int:
        if move not in self.moves:
            raise ValueError(f"{brief(move)} is not among the moves that were played out")
        return self.moves.index(move)


def roll_out(
    view: BaseView,
    moves: Sequence[Move],
    worlds: int | Games,
    rng: SeedLike = None,
    players: AgentSpecs = "hard",
    reward: str | None = None,
) -> Rollouts:
    """Play each move out on so many worlds sampled from the mover's view, or on the given ones.

    `players` then make every move: one agent for all seats, or four by seat.
    """
    seat, rng = checked_view(view).seat, np.random.default_rng(rng)
    if view.to_move != seat:
        raise ValueError(f"seat {seat} has no move to make")
    if not len(moves):
        raise ValueError("give at least one move to play out")
    seated = make_agents(players, SEATS, view.rules)
    start = worlds if isinstance(worlds, Games) else Games.sample(view, worlds, rng)
    tie_breaks = int(rng.integers(HIGHEST_SEED))  # The players' own luck is shared too.
    side = [seat, (seat + SEATS // 2) % SEATS] if view.partners else [seat]
    payoffs, won = [], []
    for move in moves:
        games = start[:]
        for action in move if isinstance(move, tuple) else (move,):
            games.play(np.full(len(games), action))
        games.play_out(seated, tie_breaks)
        payoffs.append(games.payoffs(reward)[:, seat])
        won.append(np.isin(games.winner, side))
    return Rollouts(tuple(moves), np.array(payoffs), np.array(won))
