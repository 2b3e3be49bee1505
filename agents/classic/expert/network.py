"""The `tile` network, for classic Okey: it scores the tiles on the rack one by one."""

from collections.abc import Mapping
from math import exp

import numpy as np

from agents.classic.expert.choices import (
    DECISION_WIDTH,
    FORECASTS,
    IN_STOCK,
    KINDS_START,
    SITUATION_START,
    SITUATION_WIDTH,
    TILE,
    TILE_WIDTH,
    cells_to_forecast,
    describe_decisions,
)
from agents.classic.expert.faces import FACE_WIDTH, weigh_cells
from agents.classic.expert.sparse import Matrix
from agents.networks.network import MLP, NEVER, Network, NetworkSpec
from okey_env.classic.constants import ACTIONS, MAX_RACK_SIZE
from okey_env.engine.jit import inline, kernel
from okey_env.engine.tiles import KINDS
from okey_env.observation import SLICES
from okey_env.util.arrays import Array

_CACHE_SIZED_BATCH = 64  # So many observations and their features stay in the processor's cache.
_ZERO = np.float32(0)
_NEGLIGIBLE_SHARE = 1e-12  # A product with less may be denormal, and denormal numbers are slow.


class Forecaster:
    """Guesses where each tile is and who wants it, and describes decisions in that light.

    Without trained layers it takes every unseen tile to be as likely as any other.
    """

    def __init__(self, tensors: Mapping[str, Array]) -> None:
        self.tensors = {key: tensors[key] for key in tensors if key.startswith("forecaster.")}
        if self.tensors:
            self._layers = MLP(tensors, "forecaster", FACE_WIDTH, len(FORECASTS))
            self._first_weight = Matrix.of(self._layers.first_weight)

    def describe(self, observations: Array) -> Array:
        """Return the (batch, DECISION_WIDTH) decisions for `analysis` observations."""
        forecast = self.forecast if self.tensors else _even_forecasts
        decisions = np.empty((len(observations), DECISION_WIDTH), np.float32)
        for start in range(0, len(observations), _CACHE_SIZED_BATCH):
            rows = slice(start, start + _CACHE_SIZED_BATCH)
            decisions[rows] = describe_decisions(observations[rows], forecast(observations[rows]))
        return decisions

    def forecast(self, observations: Array) -> Array:
        """Return (batch, 53, 5) forecasts. Those that no description reads are left at 0."""
        cells = cells_to_forecast(observations)
        products = weigh_cells(observations, cells, self._first_weight)
        logits = self._layers.from_products(products)
        forecasts = np.zeros((len(observations) * KINDS, len(FORECASTS)), np.float32)
        _scatter_chances(np.tanh(0.5 * logits), cells, forecasts)
        return forecasts.reshape(-1, KINDS, len(FORECASTS))


def _even_forecasts(observations: Array) -> Array:
    """Return the forecasts by which each unseen tile is as likely to be in the stock as any."""
    forecasts = np.zeros((len(observations), KINDS, len(FORECASTS)), np.float32)
    stock_size = observations[:, SLICES["stock_size"]]
    forecasts[..., IN_STOCK] = observations[:, SLICES["unseen"]] * stock_size / 2
    return forecasts


class TileNetwork(Network):
    """Scores every held tile with the same weights, then judges drawing, taking and declaring.

    Each tile's features and the situation give the tile a *code*, from which its discard is scored.
    Taking is worth what the likely discard would leave, against throwing the offer back. So the
    other three moves are scored from the codes of those two tiles, and from the situation.
    """

    batch_size = 4 * _CACHE_SIZED_BATCH

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        tensors = spec.tensors
        self._forecaster = Forecaster(tensors)
        self._tile = MLP(tensors, "tile", TILE_WIDTH)
        self._situation = MLP(tensors, "situation", SITUATION_WIDTH, self._tile.width)
        self._mix = MLP(tensors, "mix", self._tile.width)
        self._discard = MLP(tensors, "discard", self._mix.width, 1)
        self._move = MLP(tensors, "move", 2 * self._mix.width + SITUATION_WIDTH, ACTIONS - KINDS)

    def scores(self, observations: Array) -> Array:
        decisions = self._forecaster.describe(observations)
        tiles = decisions[:, :SITUATION_START].reshape(-1, MAX_RACK_SIZE, TILE_WIDTH)
        situations = decisions[:, SITUATION_START:KINDS_START]
        codes = self._tile(tiles)
        _add_situations_then_relu(codes, self._situation(situations))
        codes = self._mix(codes, then_relu=True)
        discard_scores = self._discard(codes).reshape(-1, MAX_RACK_SIZE)

        scores = np.zeros((len(decisions), ACTIONS), np.float32)
        _scatter_discard_scores(decisions, discard_scores, scores)
        likely, offered = np.zeros((2, len(decisions), self._mix.width), np.float32)
        _pool_codes(decisions, codes, discard_scores, likely, offered)
        scores[:, KINDS:] = self._move(np.concatenate([likely, offered, situations], axis=1))
        return scores


@kernel
def _scatter_chances(tanhs: Array, cells: Array, forecasts: Array) -> None:
    """Write each cell's sigmoids, as (1 + tanh(x / 2)) / 2, which cannot overflow."""
    for row in range(len(cells)):
        for column in range(tanhs.shape[1]):
            forecasts[cells[row], column] = 0.5 + 0.5 * tanhs[row, column]


@kernel
def _add_situations_then_relu(codes: Array, situation_codes: Array) -> None:
    for index in range(len(codes)):
        for row in range(MAX_RACK_SIZE):
            for unit in range(codes.shape[2]):
                value = codes[index, row, unit] + situation_codes[index, unit]
                codes[index, row, unit] = _ZERO if value < 0 else value


@kernel
def _scatter_discard_scores(decisions: Array, discard_scores: Array, scores: Array) -> None:
    """Give each tile's score to the action that discards it. Padding lands past those actions."""
    for index in range(len(decisions)):
        for row in range(MAX_RACK_SIZE):
            kind = int(decisions[index, KINDS_START + row])
            scores[index, kind] = discard_scores[index, row]


@kernel
def _pool_codes(
    decisions: Array, codes: Array, discard_scores: Array, likely: Array, offered: Array
) -> None:
    """Add to `likely` the codes weighted by each discard's chance, and to `offered` the offer's.

    This overwrites `discard_scores` with those chances.
    """
    for index in range(len(decisions)):
        tiles = decisions[index][:SITUATION_START].view(TILE)
        shares = discard_scores[index]
        for row in range(MAX_RACK_SIZE):
            if tiles[row].is_offered or not tiles[row].held:
                shares[row] += NEVER
        _softmax(shares)
        for row in range(MAX_RACK_SIZE):
            if shares[row] > _NEGLIGIBLE_SHARE:
                _add_scaled(likely[index], shares[row], codes[index, row])
            if tiles[row].is_offered:
                _add_scaled(offered[index], np.float32(1), codes[index, row])


@inline
def _softmax(values: Array) -> None:
    """Turn scores into chances, in place."""
    highest = -np.inf
    for value in values:
        highest = max(highest, value)
    total = 0.0
    for index in range(len(values)):
        values[index] = exp(values[index] - highest)
        total += values[index]
    for index in range(len(values)):
        values[index] /= total


@inline
def _add_scaled(total: Array, scale: np.float32, values: Array) -> None:
    for unit in range(len(total)):
        total[unit] += scale * values[unit]
