"""What every kind of network has in common, and the multi-layer perceptron that all use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from okey_env import Views
from okey_env.engine.jit import kernel
from okey_env.observation import observe
from okey_env.util.arrays import Array
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike

NEVER = -1e4  # A score that softmax turns into 0.
_ZERO: Any = np.float32(0)
_NO_FLOOR: Any = np.float32(-np.inf)


def relu(values: Array) -> Array:
    """Apply the ReLU in place, and return the array."""
    # NumPy vectorises the maximum with a row of zeros, but not the maximum with the number 0.
    np.maximum(values, np.zeros(values.shape[-1], values.dtype), out=values)
    return values


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {"relu": relu, "tanh": np.tanh}


@dataclass(frozen=True, eq=False)
class NetworkSpec:
    """A network's kind and tensors, and the game and observation that it was trained on."""

    network: str
    tensors: Mapping[str, Array]
    observation: str = "analysis"
    activation: str = "relu"
    game: str = "classic"


class Network(ABC):
    """Scores every action. A subclass raises `FormatError` if the tensors do not fit it."""

    # The values that a spec for this kind of network may have.
    games: ClassVar[tuple[str, ...]] = ("classic",)
    observations: ClassVar[tuple[str, ...]] = ("analysis",)
    activations: ClassVar[tuple[str, ...]] = ("relu",)

    batch_size: ClassVar[int] = 4096  # Views at a time. Fewer may stay in the processor's cache.

    def __init__(self, spec: NetworkSpec) -> None:
        self.game = spec.game
        self.observation = spec.observation

    def inputs(self, views: Views) -> Array:
        """Return what `scores` reads for these views."""
        return observe(views, self.observation)

    @abstractmethod
    def scores(self, inputs: Array) -> Array:
        """Return (batch, actions) float32 scores, for the illegal actions too."""


class Stored(Protocol):
    """A network as its file holds it: our weights, or an ONNX model."""

    def build(self) -> Network: ...

    def save(self, path: PathLike) -> None: ...


class MLP:
    """Linear layers with an activation between each two, as `torch.nn.Sequential` names them.

    The layers' tensors are `name.0.weight`, `name.0.bias`, `name.2.weight` and so on, since the
    activations take the odd numbers. `width` is the number of outputs.
    """

    def __init__(
        self,
        tensors: Mapping[str, Array],
        name: str,
        inputs: int,
        outputs: int | None = None,
        activation: str = "relu",
    ) -> None:
        self._activation = ACTIVATIONS[activation]
        self._layers = [_read_layer(tensors, f"{name}.0", inputs)]
        while f"{name}.{2 * len(self._layers)}.weight" in tensors:
            self._layers.append(_read_layer(tensors, f"{name}.{2 * len(self._layers)}", self.width))
        if outputs not in (None, self.width):
            raise FormatError(f"{name} must have {outputs} outputs, not {self.width}")

    @property
    def width(self) -> int:
        return len(self._layers[-1].bias)

    @property
    def first_weight(self) -> Array:
        return self._layers[0].weight

    def __call__(self, inputs: Array, then_relu: bool = False) -> Array:
        """Apply the layers to the last axis, and with `then_relu` a ReLU to their output."""
        products = inputs.reshape(-1, inputs.shape[-1]) @ self.first_weight
        return self.from_products(products, then_relu).reshape(*inputs.shape[:-1], self.width)

    def from_products(self, values: Array, then_relu: bool = False) -> Array:
        """Do the rest, for a caller that has multiplied its inputs by `first_weight` itself."""
        for layer, next_layer in pairwise(self._layers):
            if self._activation is relu:
                _add_bias(values, layer.bias, _ZERO)
            else:
                values = self._activation(values + layer.bias)
            values = values @ next_layer.weight
        _add_bias(values, self._layers[-1].bias, _ZERO if then_relu else _NO_FLOOR)
        return values


class _Layer(NamedTuple):
    weight: Array  # (inputs, outputs)
    bias: Array


def _read_layer(tensors: Mapping[str, Array], name: str, inputs: int) -> _Layer:
    weight = tensors.get(f"{name}.weight")
    bias = tensors.get(f"{name}.bias")
    if weight is None or bias is None:
        raise FormatError(f"layer {name} is missing")
    if bias.ndim != 1 or weight.shape != (len(bias), inputs):
        raise FormatError(
            f"layer {name} must take {inputs} inputs, but its weights have shape "
            f"{weight.shape} and its biases {bias.shape}"
        )
    return _Layer(np.ascontiguousarray(weight.T), bias.copy())


@kernel
def _add_bias(values: Array, bias: Array, floor: float) -> None:
    """Add the bias to each row in place, and raise each sum to at least `floor`.

    With a floor of 0 this is the ReLU too, in one pass where NumPy makes two slow ones.
    """
    for row in range(len(values)):
        for unit in range(len(bias)):
            value = values[row, unit] + bias[unit]
            values[row, unit] = floor if value < floor else value  # NaN stays NaN.
