"""The two networks, in NumPy. `train.networks` has their torch twins, with the same layer names."""

from collections.abc import Callable, Mapping

import numpy as np

from agents.trained.choices import (
    FORECASTS,
    HELD,
    IN_STOCK,
    IS_OFFERED,
    KINDS_START,
    SITUATION_START,
    SITUATION_WIDTH,
    TILE_WIDTH,
    describe_decisions,
)
from agents.trained.faces import FACE_WIDTH, describe_faces
from okey_env.files import FormatError
from okey_env.observation import SLICES, WIDTHS
from okey_env.terms import ACTIONS, KINDS, MOST_HELD, Array

NEVER = -1e4  # A score that softmax turns into 0.
_CACHE_SIZED_BATCH = 32


def relu(values: Array) -> Array:
    np.maximum(values, 0, out=values)
    return values


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {"relu": relu, "tanh": np.tanh}


class Stack:
    """Linear layers `name.0`, `name.2`... with an activation between each two."""

    def __init__(
        self,
        tensors: Mapping[str, Array],
        name: str,
        inputs: int,
        outputs: int | None = None,
        activation: str = "relu",
    ) -> None:
        self._activation, self.width = ACTIVATIONS[activation], inputs
        self._layers: list[tuple[Array, Array]] = []
        while not self._layers or f"{name}.{2 * len(self._layers)}.weight" in tensors:
            layer = f"{name}.{2 * len(self._layers)}"
            weight, bias = tensors.get(f"{layer}.weight"), tensors.get(f"{layer}.bias")
            if weight is None or bias is None:
                raise FormatError(f"layer {layer} is missing")
            if bias.ndim != 1 or weight.shape != (len(bias), self.width):
                raise FormatError(
                    f"layer {layer} must take {self.width} inputs, but its weights have shape "
                    f"{weight.shape} and its biases {bias.shape}"
                )
            self._layers.append((np.ascontiguousarray(weight.T), bias))
            self.width = len(bias)
        if outputs not in (None, self.width):
            raise FormatError(f"{name} must have {outputs} outputs, not {self.width}")

    def __call__(self, inputs: Array) -> Array:
        values = inputs.reshape(-1, inputs.shape[-1])
        for index, (weight, bias) in enumerate(self._layers):
            values = (self._activation(values) if index else values) @ weight
            values += bias
        return values.reshape(*inputs.shape[:-1], self.width)


class FlatNetwork:
    """A multi-layer perceptron on the whole observation: Stable-Baselines3's `MlpPolicy`."""

    def __init__(self, tensors: Mapping[str, Array], observation: str, activation: str) -> None:
        self.observation = observation
        self._layers = Stack(tensors, "layers", WIDTHS[observation], ACTIONS, activation)

    def scores(self, observations: Array) -> Array:
        return self._layers(observations)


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
                forecasts[rows] = self._layers(describe_faces(observations[rows]))
            forecasts = 0.5 + 0.5 * np.tanh(0.5 * forecasts)  # A sigmoid that cannot overflow.
        return describe_decisions(observations, forecasts)


class TileNetwork:
    """Scores every held tile with the same weights, then judges drawing, taking and declaring."""

    observation = "analysis"

    def __init__(self, tensors: Mapping[str, Array]) -> None:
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
        codes = relu(self._mix(relu(self._tile(tiles) + self._situation(situation)[:, None])))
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
