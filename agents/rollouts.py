"""Compares moves by playing each of them out on the same guesses at the hidden tiles.

A *world* is one such guess, and a *rollout* is one move played to the end of the hand in one
world. Most of a hand's luck is the same for every move, so it drops out of their differences.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from agents.beliefs import sample_worlds
from okey_env import DRAW, Agent, Games, Views
from okey_env.constants import SEATS, Array
from okey_env.errors import brief
from okey_env.rules.deal import HIGHEST_SEED
from okey_env.rules.games import SeedLike
from okey_env.rules.view import BaseView, checked_view
from okey_env.runtime.agent import AgentSpecs, make_agents
from okey_env.runtime.seating import Seating

Move: TypeAlias = int | tuple[int | str, ...]  # An action, or several moves of one turn in order.
Sampler: TypeAlias = Callable[[Any, int, np.random.Generator], Games]
Leaf: TypeAlias = Callable[[Views], Array]


class Estimate(NamedTuple):
    mean: float
    error: float  # The mean's standard error; infinite after one world.


@dataclass(frozen=True, eq=False)
class Rollouts:
    """What each move brought its player in each world."""

    moves: tuple[Move, ...]
    payoffs: Array  # (moves, worlds)
    won: Array  # (moves, worlds): whether the player's side finished before the rollout ended.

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
        if of not in ("payoffs", "won"):
            raise ValueError(f"of must be 'payoffs' or 'won', not {brief(of)}")
        results = self.won if of == "won" else self.payoffs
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
    leaf: Leaf | None = None,
) -> Rollouts:
    """Play each move out on so many worlds sampled from the mover's view, or on the given ones.

    `players` then make every move: one agent for all seats, or four by seat. With a `leaf`, a
    rollout ends at the mover's next choice, and `leaf(views)` says what the hand will pay it.
    """
    seat, rng = checked_view(view).seat, np.random.default_rng(rng)
    if view.to_move != seat:
        raise ValueError(f"seat {seat} has no move to make")
    if not len(moves):
        raise ValueError("give at least one move to play out")
    if not (leaf is None or callable(leaf)):
        raise ValueError(f"leaf must be a function of views, or None, not {brief(leaf)}")
    seated = make_agents(players, SEATS, view.rules)
    start = (
        _fitting(worlds, view) if isinstance(worlds, Games) else sample_worlds(view, worlds, rng)
    )
    tie_breaks = int(rng.integers(HIGHEST_SEED))  # The players' random numbers are shared too.
    side = [seat, (seat + SEATS // 2) % SEATS] if view.partners else [seat]
    payoffs, won = [], []
    for move in moves:
        games = _after(start, move)
        if leaf is None:
            games.play_out(seated, tie_breaks)
        else:
            _play_to_choice(games, seat, seated, np.random.default_rng(tie_breaks))
        paid, running = games.payoffs(reward)[:, seat], ~games.over
        if leaf is not None and running.any():
            paid[running] = _valued(leaf, games[running].views())
        payoffs.append(paid)
        won.append(np.isin(games.winner, side))
    return Rollouts(tuple(moves), np.array(payoffs), np.array(won))


def completed(view: BaseView, begun: Move, agent: Agent, rng: np.random.Generator) -> Move:
    """A move with an agent's rest of the turn, which after a draw is not known."""
    game, line = Games.sample(view, 1, rng)[0], list(begun if isinstance(begun, tuple) else [begun])
    for step in line:
        game.play(step)
    while line[-1] != DRAW and game.outcome is None and game.seat == view.seat:
        line.append(agent.choose(game.view(), rng))
        game.play(line[-1])
    return tuple(line)


def _fitting(worlds: Games, view: BaseView) -> Games:
    if worlds.rules != view.rules or not len(worlds):
        raise ValueError(f"worlds must be at least one hand of {view.rules} Okey, not {worlds!r}")
    if (differs := worlds.views(view.seat).packed != view.packed).any():
        raise ValueError(
            f"world {differs.argmax()} does not fit the view: seat {view.seat} would see something "
            "else there. Sample the worlds from this view."
        )
    return worlds


def _after(start: Games, move: Move) -> Games:
    games = start[:]
    for step in move if isinstance(move, tuple) else (move,):
        if isinstance(step, str):  # A move of a shape that no action has.
            listed = list(games)
            for game in listed:
                game.play(step)
            games = Games.of(listed)
        else:
            games.play(np.full(len(games), step))
    return games


def _play_to_choice(
    games: Games, seat: int, seated: Sequence[Agent], rng: np.random.Generator
) -> None:
    others = [seated[(seat + place) % SEATS] for place in range(1, SEATS)]
    while True:
        Seating(games, lead=seat).play(others, rng)
        mask = games.action_mask
        if not (forced := mask.sum(axis=1) == 1).any():
            return
        part = games[forced]
        part.play(mask[forced].argmax(axis=1))
        games.packed[forced] = part.packed


def _valued(leaf: Leaf, views: Views) -> Array:
    values = np.asarray(answer := leaf(views))
    if (
        values.shape != (len(views),)
        or values.dtype.kind not in "iuf"
        or not np.isfinite(values).all()
    ):
        raise ValueError(f"leaf must return {len(views)} finite numbers, not {brief(answer)}")
    return values
