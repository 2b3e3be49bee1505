"""What every kind of network has in common, in NumPy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np

from okey_env import Views
from okey_env.constants import Array
from okey_env.core.jit import kernel
from okey_env.files import FormatError, PathLike
from okey_env.observation import observe

NEVER = -1e4  # A score that softmax turns into 0.
_ZERO: Any = np.float32(0)
_NO_FLOOR: Any = np.float32(-np.inf)


def relu(values: Array) -> Array:
    """In place. Beside a row of zeros NumPy vectorises, which it does not beside the number 0."""
    np.maximum(values, np.zeros(values.shape[-1], values.dtype), out=values)
    return values


@kernel
def _add_bias(values: Array, bias: Array, floor: float) -> None:
    """With a floor of 0 this is the ReLU too, in one pass where NumPy makes two slow ones."""
    for row in range(len(values)):
        for unit in range(len(bias)):
            value = values[row, unit] + bias[unit]
            values[row, unit] = floor if value < floor else value  # NaN stays NaN.


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {"relu": relu, "tanh": np.tanh}


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A network's kind and numbers, and what it was trained on."""

    network: str
    tensors: Mapping[str, Array]
    observation: str = "analysis"
    activation: str = "relu"
    game: str = "classic"


class Network(ABC):
    """Scores every action. A subclass raises `FormatError` if the tensors do not fit it."""

    games: ClassVar[tuple[str, ...]] = ("classic",)
    observations: ClassVar[tuple[str, ...]] = ("analysis",)
    activations: ClassVar[tuple[str, ...]] = ("relu",)
    batch_size: ClassVar[int] = 4096  # Views at a time. Fewer may stay in the processor's cache.

    def __init__(self, blueprint: Blueprint) -> None:
        self.game, self.observation = blueprint.game, blueprint.observation

    @abstractmethod
    def scores(self, inputs: Array) -> Array:
        """(batch, actions) float32, whatever is legal."""

    def inputs(self, views: Views) -> Array:
        return observe(views, self.observation)


class Stored(Protocol):
    """A network as its file holds it."""

    def build(self) -> Network: ...

    def save(self, path: PathLike) -> None: ...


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
            self._layers.append((np.ascontiguousarray(weight.T), bias.copy()))
            self.width = len(bias)
        if outputs not in (None, self.width):
            raise FormatError(f"{name} must have {outputs} outputs, not {self.width}")

    @property
    def first_weight(self) -> Array:
        return self._layers[0][0]

    def __call__(self, inputs: Array, then_relu: bool = False) -> Array:
        products = inputs.reshape(-1, inputs.shape[-1]) @ self.first_weight
        return self.from_products(products, then_relu).reshape(*inputs.shape[:-1], self.width)

    def from_products(self, values: Array, then_relu: bool = False) -> Array:
        """For a caller that has multiplied its inputs by `first_weight` itself."""
        for index, (weight, bias) in enumerate(self._layers):
            is_hidden = index + 1 < len(self._layers)
            values = values @ weight if index else values
            is_floored = self._activation is relu if is_hidden else then_relu
            _add_bias(values, bias, _ZERO if is_floored else _NO_FLOOR)
            if is_hidden and self._activation is not relu:
                values = self._activation(values)
        return values
