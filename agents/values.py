"""What a position is worth to each seat, judged with all four racks open but the stock shuffled.

Only `agents.luck` uses it, on hands that are over: no agent or hint may. `train.values` fits it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, cast

import numpy as np
import safetensors.numpy

from agents.games import part_of
from okey_env import DRAW, Games, make_agent
from okey_env.constants import SEATS, Array

_PLAYER = "hard"


class GameValues(Protocol):
    """A game's `values` module. A *value* is (n, 4), in whatever form the game learns it best."""

    __file__: str
    WIDTH: int

    def features(self, tables: Array) -> Array:
        """(n, WIDTH) for hands whose mover is about to draw, with places counted from it."""

    def settled(self, games: Games) -> Array:
        """The part of each value that is certain: all of it once the hand is over."""

    def to_come(self, outputs: Array, partners: Array) -> Array:
        """The rest of each value, from the network's outputs."""

    def payoffs(self, values: Array, partners: Array) -> Array:
        """Values in the units of `Games.payoffs()`. The map is linear."""

    def for_people(self, values: Array, partners: Array) -> Array:
        """Values as chances of winning, or as points. The map is linear."""

    def table_moves(self, tables: Array) -> Mapping[int, Sequence[Callable[[Array], None]]]:
        """By turn, what replays the first table's moves between a draw or take and its discard."""


def values_of(game_name: str) -> GameValues:
    return cast(GameValues, part_of(game_name, "values"))


def weights_path(game_name: str) -> Path:
    return Path(values_of(game_name).__file__).with_suffix(".safetensors")


def evaluate(games: Games) -> Array:
    """Each hand's value, once `hard` has played all seats up to the next draw from the stock.

    The hands must be in play, and are moved.
    """
    game, games = values_of(games.rules), _at_next_draw(games)
    tables = games.packed
    hidden = game.features(tables)
    *layers, (last_weight, last_bias) = _layers(games.rules)
    for weight, bias in layers:
        hidden = hidden @ weight
        hidden += bias
        np.maximum(hidden, 0, out=hidden)
    by_place = game.to_come(hidden @ last_weight + last_bias, tables["partners"])
    places = (np.arange(SEATS) - tables["seat"][:, None]) % SEATS
    to_come = np.take_along_axis(by_place, places, 1) * ~games.over[:, None]
    values: Array = game.settled(games) + to_come
    return values


@cache
def _layers(game_name: str) -> list[tuple[Array, Array]]:
    tensors = safetensors.numpy.load(weights_path(game_name).read_bytes())
    return [(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in range(len(tensors) // 2)]


class _FirstOnTies:
    """In place of a generator, so that a position's value is the same in any batch."""

    def random(self, count: int) -> Array:
        return np.zeros(count)


def _at_next_draw(games: Games) -> Games:
    """Plays on in place. Takes involve no chance, so they are better played than guessed at."""
    player, rng = make_agent(_PLAYER, games.rules), cast(np.random.Generator, _FirstOnTies())
    raw = np.dtype((np.void, games.packed.itemsize))  # Records are copied field by field.
    rows, active = np.arange(len(games)), games

    def set_aside(stops: Array) -> None:
        nonlocal rows, active
        if stops.any():
            games.packed.view(raw)[rows[stops]] = active.packed.view(raw)[stops]
            rows, active = rows[~stops], active[~stops]

    while len(rows):
        actions = player.act(active.views(), rng)
        set_aside(actions == DRAW)
        active.play(actions[actions != DRAW])
        set_aside(active.over)
    return games
