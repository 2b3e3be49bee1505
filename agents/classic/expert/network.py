"""The `tile` network, for classic Okey: it scores the tiles on the rack one by one."""

from collections.abc import Mapping
from math import exp

import numpy as np

from agents.classic.expert.choices import (
    FORECASTS,
    HELD,
    IN_STOCK,
    IS_OFFERED,
    KINDS_START,
    SITUATION_START,
    SITUATION_WIDTH,
    TILE_WIDTH,
    cells_to_forecast,
    describe_decisions,
)
from agents.classic.expert.faces import FACE_WIDTH, weigh_cells
from agents.trained.network import NEVER, Blueprint, Network, Stack
from okey_env.constants import KINDS, Array
from okey_env.core.jit import kernel
from okey_env.observation import SLICES
from okey_env.rules.classic.constants import ACTIONS, MOST_HELD

_CACHE_SIZED_BATCH = 64
_ZERO = np.float32(0)
_NEGLIGIBLE = 1e-12  # Below it a product may be denormal, and those are slow.


class Forecaster:
    """Guesses where each tile is and who wants it, and describes decisions in that light.

    Without trained layers it takes every unseen tile to be as likely as any other.
    """

    def __init__(self, tensors: Mapping[str, Array]) -> None:
        self.tensors = {key: tensors[key] for key in tensors if key.startswith("forecaster.")}
        self._layers = (
            Stack(tensors, "forecaster", FACE_WIDTH, len(FORECASTS)) if self.tensors else None
        )

    def describe(self, observations: Array) -> Array:
        forecasts = np.zeros((len(observations), KINDS, len(FORECASTS)), np.float32)
        if self._layers is None:
            stock_size = observations[:, SLICES["stock_size"]]
            forecasts[..., IN_STOCK] = observations[:, SLICES["unseen"]] * stock_size / 2
        else:
            for start in range(0, len(observations), _CACHE_SIZED_BATCH):
                rows = slice(start, start + _CACHE_SIZED_BATCH)
                cells = cells_to_forecast(observations[rows])
                products = weigh_cells(observations[rows], cells, self._layers.first_weight)
                logits = self._layers.from_products(products)
                _spread_chances(
                    np.tanh(0.5 * logits), cells, forecasts[rows].reshape(-1, len(FORECASTS))
                )
        return describe_decisions(observations, forecasts)


class TileNetwork(Network):
    """Scores every held tile with the same weights, then judges drawing, taking and declaring."""

    batch_size = 4 * _CACHE_SIZED_BATCH

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        tensors = blueprint.tensors
        self._forecaster = Forecaster(tensors)
        self._tile = Stack(tensors, "tile", TILE_WIDTH)
        self._situation = Stack(tensors, "situation", SITUATION_WIDTH, self._tile.width)
        self._mix = Stack(tensors, "mix", self._tile.width)
        self._discard = Stack(tensors, "discard", self._mix.width, 1)
        self._move = Stack(tensors, "move", 2 * self._mix.width + SITUATION_WIDTH, ACTIONS - KINDS)

    def scores(self, observations: Array) -> Array:
        decisions = self._forecaster.describe(observations)
        tiles = decisions[:, :SITUATION_START].reshape(-1, MOST_HELD, TILE_WIDTH)
        situation = decisions[:, SITUATION_START:KINDS_START]
        codes = self._tile(tiles)
        _add_situation(codes, self._situation(situation))
        codes = self._mix(codes, then_relu=True)
        scores = np.zeros((len(codes), ACTIONS), np.float32)
        summary = np.zeros((len(codes), 2 * self._mix.width + SITUATION_WIDTH), np.float32)
        summary[:, -SITUATION_WIDTH:] = situation
        _sum_up(decisions, codes, self._discard(codes), scores, summary)
        scores[:, KINDS:] = self._move(summary)
        return scores


@kernel
def _spread_chances(tanhs: Array, cells: Array, forecasts: Array) -> None:
    """The rest of a sigmoid that cannot overflow, which is (1 + tanh(x / 2)) / 2."""
    for row in range(len(cells)):
        for column in range(tanhs.shape[1]):
            forecasts[cells[row], column] = 0.5 + 0.5 * tanhs[row, column]


@kernel
def _add_situation(codes: Array, situations: Array) -> None:
    """With the ReLU that follows."""
    for index in range(len(codes)):
        for row in range(MOST_HELD):
            for unit in range(codes.shape[2]):
                value = codes[index, row, unit] + situations[index, unit]
                codes[index, row, unit] = _ZERO if value < 0 else value


@kernel
def _sum_up(decisions: Array, codes: Array, discards: Array, scores: Array, out: Array) -> None:
    """Taking is worth what the likely discard would leave, against throwing the offer back."""
    width = codes.shape[2]
    for index in range(len(codes)):
        decision, highest, total = decisions[index], -np.inf, 0.0
        for row in range(MOST_HELD):
            scores[index, int(decision[KINDS_START + row])] = discards[index, row, 0]
            held, offered = (
                decision[TILE_WIDTH * row + HELD],
                decision[TILE_WIDTH * row + IS_OFFERED],
            )
            discards[index, row, 0] += NEVER * (1 - held + offered)
            highest = max(highest, discards[index, row, 0])
        for row in range(MOST_HELD):
            discards[index, row, 0] = exp(discards[index, row, 0] - highest)
            total += discards[index, row, 0]
        likely, thrown_back = out[index, :width], out[index, width : 2 * width]
        for row in range(MOST_HELD):
            code, share = codes[index, row], np.float32(discards[index, row, 0] / total)
            for unit in range(width if share > _NEGLIGIBLE else 0):
                likely[unit] += share * code[unit]
            for unit in range(width if decision[TILE_WIDTH * row + IS_OFFERED] else 0):
                thrown_back[unit] += code[unit]
