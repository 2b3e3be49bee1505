"""Compares moves by playing each of them out on the same guesses at the hidden tiles.

A *world* is one such guess, and a *rollout* is one move played to the end of the hand in one
world. Most of a hand's luck is the same for every move, so it drops out of their differences.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from agents.beliefs import sample_worlds
from agents.common.findings import Moves
from okey_env import DRAW, Agent, Games, Views
from okey_env.deal import MAX_SEED
from okey_env.engine.rules.view import BaseView, checked_view
from okey_env.engine.runtime.agent import AgentSpecs, make_agents
from okey_env.engine.runtime.games import BaseGames, SeedLike
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

Move: TypeAlias = int | Moves  # An action, or several moves of one turn in order.
Sampler: TypeAlias = Callable[[Any, int, np.random.Generator], BaseGames]
Leaf: TypeAlias = Callable[[Views], Array]


class Estimate(NamedTuple):
    """A mean over worlds, with its standard error. After one world the error is infinite."""

    mean: float
    error: float


@dataclass(frozen=True, eq=False)
class Rollouts:
    """What each move brought its player in each world."""

    moves: tuple[Move, ...]
    payoffs: Array  # (moves, worlds)
    _won: Array | None  # None if a leaf ended the rollouts.

    @property
    def won(self) -> Array:
        """(moves, worlds): whether the player's side finished the hand."""
        if self._won is None:
            raise ValueError(
                "these rollouts ended at a leaf, before anyone had won: "
                "roll out with leaf=None to count wins"
            )
        return self._won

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
        """Return how much more one move brings than another, paired world by world."""
        if of not in ("payoffs", "won"):
            raise ValueError(f"of must be 'payoffs' or 'won', not {short_repr(of)}")
        results = self.won if of == "won" else self.payoffs
        gains = np.subtract(results[self._row(move)], results[self._row(over)], dtype=float)
        error = gains.std(ddof=1) / np.sqrt(self.worlds) if self.worlds > 1 else np.inf
        if _as_sequence(move) != _as_sequence(over) and np.ptp(gains) == 0:
            # Worlds that all agree prove no certainty: the next one might differ by a whole win.
            error = max(error, 1 / self.worlds)
        return Estimate(float(gains.mean()), float(error))

    def only(self, moves: Iterable[Move]) -> Self:
        """Return the rollouts of some of the moves."""
        kept = tuple(moves)
        rows = [self._row(move) for move in kept]
        won = None if self._won is None else self._won[rows]
        return type(self)(kept, self.payoffs[rows], won)

    def __add__(self, more: Self) -> Self:
        """Return the rollouts of the same moves on the worlds of both."""
        if more.moves != self.moves:
            raise ValueError(f"cannot join rollouts of {self.moves} with those of {more.moves}")
        won = None
        if self._won is not None and more._won is not None:
            won = np.hstack([self._won, more._won])
        return type(self)(self.moves, np.hstack([self.payoffs, more.payoffs]), won)

    def _row(self, move: Move) -> int:
        if move not in self.moves:
            raise ValueError(f"{short_repr(move)} is not among the moves that were played out")
        return self.moves.index(move)


def roll_out(
    view: BaseView,
    moves: Sequence[Move],
    worlds: int | BaseGames,
    rng: SeedLike = None,
    players: AgentSpecs = "hard",
    reward: str | None = None,
    leaf: Leaf | None = None,
) -> Rollouts:
    """Play each move out on so many worlds sampled from the mover's view, or on the given worlds.

    `players` are one agent for all seats, or four by seat. The sampler reads the moves so far as
    theirs, and they make every later move. With a `leaf`, a rollout ends at the mover's next
    choice, and `leaf(views)` says what the hand will pay it.
    """
    seat = checked_view(view).seat
    if view.to_move != seat:
        raise ValueError(f"seat {seat} has no move to make")
    if not len(moves):
        raise ValueError("give at least one move to play out")
    if not (leaf is None or callable(leaf)):
        raise ValueError(f"leaf must be a function of views, or None, not {short_repr(leaf)}")
    rng = np.random.default_rng(rng)
    seated = make_agents(players, SEATS, view.game_name)
    if isinstance(worlds, BaseGames):
        _check_worlds_fit(worlds, view)
    else:
        worlds = sample_worlds(view, worlds, rng, seated)

    players_seed = int(rng.integers(MAX_SEED))  # Every move meets the same random choices too.
    own_side = [seat, (seat + SEATS // 2) % SEATS] if view.partners else [seat]
    payoffs = []
    won = []
    for move in moves:
        games = _after_move(worlds, move)
        if leaf is None:
            games.play_out(seated, players_seed)
        else:
            _play_until_choice(games, seat, seated, np.random.default_rng(players_seed))
        paid = games.payoffs(reward)[:, seat]
        running = ~games.over
        if leaf is not None and running.any():
            paid[running] = _leaf_values(leaf, games[running].views())
        payoffs.append(paid)
        won.append(np.isin(games.winner, own_side))
    return Rollouts(tuple(moves), np.array(payoffs), np.array(won) if leaf is None else None)


def complete_turn(view: BaseView, begun: Move, agent: Agent, rng: np.random.Generator) -> Moves:
    """Return a move followed by the agent's play for the rest of the turn.

    It stops at a draw, since the rest then depends on a tile that the view does not show.
    """
    game = Games.sample(view, 1, rng)[0]
    turn = list(_as_sequence(begun))
    for step in turn:
        game.play(step)
    while turn[-1] != DRAW and game.outcome is None and game.seat == view.seat:
        turn.append(agent.choose(game.view(), rng))
        game.play(turn[-1])
    return tuple(turn)


def _as_sequence(move: Move) -> Moves:
    return move if isinstance(move, tuple) else (move,)


def _check_worlds_fit(worlds: BaseGames, view: BaseView) -> None:
    if worlds.game_name != view.game_name or not len(worlds):
        raise ValueError(
            f"worlds must be at least one hand of {view.game_name} Okey, not {worlds!r}"
        )
    differs = worlds.views(view.seat).packed != view.packed
    if differs.any():
        raise ValueError(
            f"world {differs.argmax()} does not fit the view: seat {view.seat} would see something "
            "else there. Sample the worlds from this view."
        )


def _after_move(worlds: BaseGames, move: Move) -> BaseGames:
    """Return a copy of the worlds in which the move has been made."""
    games = worlds[:]
    for step in _as_sequence(move):
        if isinstance(step, str):  # No action makes this move, so each game must read the text.
            listed = list(games)
            for game in listed:
                game.play(step)
            games = Games.of(listed)
        else:
            games.play(np.full(len(games), step))
    return games


def _play_until_choice(
    games: BaseGames, seat: int, seated: Sequence[Agent], rng: np.random.Generator
) -> None:
    """Play on in each game until it is over, or the seat has more than one legal action."""
    others = [seated[(seat + place) % SEATS] for place in range(1, SEATS)]
    while True:
        games.seating(lead=seat).play(others, rng)
        mask = games.action_mask
        is_forced = mask.sum(axis=1) == 1
        if not is_forced.any():
            return
        forced = games[is_forced]
        forced.play(mask[is_forced].argmax(axis=1))
        games.packed[is_forced] = forced.packed


def _leaf_values(leaf: Leaf, views: Views) -> Array:
    answer = leaf(views)
    values = np.asarray(answer)
    has_numbers = values.shape == (len(views),) and values.dtype.kind in "iuf"
    if not (has_numbers and np.isfinite(values).all()):
        raise ValueError(f"leaf must return {len(views)} finite numbers, not {short_repr(answer)}")
    return values
