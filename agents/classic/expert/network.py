"""The `tile` network, for classic Okey: it scores the tiles on the rack one by one."""

from collections.abc import Mapping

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
from agents.classic.expert.faces import FACE_WIDTH, describe_cells
from agents.trained.network import NEVER, Blueprint, Network, Stack, relu
from okey_env.constants import KINDS, Array
from okey_env.observation import SLICES
from okey_env.rules.classic.constants import ACTIONS, MOST_HELD

_CACHE_SIZED_BATCH = 64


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
                logits = self._layers(describe_cells(observations[rows], cells))
                chances = 0.5 + 0.5 * np.tanh(0.5 * logits)  # A sigmoid that cannot overflow.
                forecasts[rows].reshape(-1, len(FORECASTS))[cells] = chances
        return describe_decisions(observations, forecasts)


class TileNetwork(Network):
    """Scores every held tile with the same weights, then judges drawing, taking and declaring."""

    batch_size = _CACHE_SIZED_BATCH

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
        situation, offered = decisions[:, SITUATION_START:KINDS_START], tiles[..., IS_OFFERED]
        codes = self._tile(tiles)
        codes += self._situation(situation)[:, None]
        codes = relu(self._mix(relu(codes)))
        discards = self._discard(codes)[..., 0]
        # Taking is worth what the likely discard would leave, against throwing the offer back.
        likely = discards + NEVER * (1 - tiles[..., HELD] + offered)
        likely = np.exp(likely - likely.max(1, keepdims=True))
        weights = np.stack([likely / likely.sum(1, keepdims=True), offered], 1)
        both = (weights @ codes).reshape(len(codes), 2 * self._mix.width)
        scores = np.zeros((len(codes), ACTIONS), np.float32)
        np.put_along_axis(scores, decisions[:, KINDS_START:].astype(np.intp), discards, 1)
        scores[:, KINDS:] = self._move(np.concatenate([both, situation], 1))
        return scores
