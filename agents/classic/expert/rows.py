"""Rows of float32 numbers as records, so that compiled code reads and writes features by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from okey_env.constants import KINDS, Array
from okey_env.observation import SLICES

ONE = ()  # The shape of a single number.


def row_type(**shapes: tuple[int, ...]) -> np.dtype[Any]:
    return np.dtype((np.record, [(name, np.float32, shape) for name, shape in shapes.items()]))


def width(row: np.dtype[Any]) -> int:
    return row.itemsize // np.dtype(np.float32).itemsize


def column(row: np.dtype[Any], name: str) -> int:
    """Where a field starts, for code that sees the row as plain numbers."""
    return int(np.arange(width(row), dtype=np.float32).view(row)[name].min())


def _observation_type(slices: Mapping[str, slice]) -> np.dtype[Any]:
    def shape(size: int) -> tuple[int, ...]:
        return ONE if size == 1 else (size,) if size <= KINDS else (size // KINDS, KINDS)

    return row_type(**{name: shape(part.stop - part.start) for name, part in slices.items()})


_ANALYSIS = _observation_type({k: v for k, v in SLICES.items() if v.stop <= SLICES["recency"].stop})


def analysed(observations: Array) -> Array:
    """A record for each of classic Okey's `analysis` observations, with the slices as fields."""
    return np.ascontiguousarray(observations, np.float32).view(_ANALYSIS)[:, 0]
