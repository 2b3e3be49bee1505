"""Between the core's records and NumPy's arrays: copying rows, and unpacking bits."""

import operator
from typing import Any

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.tiles import KINDS
from okey_env.errors import brief

Rows = slice | list[int] | list[bool] | range | Array


def copy_of(records: Any) -> Array:
    """NumPy copies records field by field; their bytes copy several times faster."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)


def joined(parts: list[Array], dtype: np.dtype[Any]) -> Array:
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), dtype)


def one_row(index: Any) -> int | None:
    """The index as an int, or None if it picks several rows."""
    try:
        return operator.index(index)
    except TypeError:
        return None


def copy_rows(records: Array, rows: Rows) -> Array:
    chosen = np.arange(len(records))[rows]
    if chosen.ndim != 1:
        raise IndexError(f"pick with a number, a slice, a list or a mask, not {brief(rows)}")
    whole = records.view(np.dtype((np.void, records.itemsize)))
    return whole.take(chosen).view(records.dtype)


def unpack_bits(words: Array, width: int) -> Array:
    """int8 flags from int64 words, which lie along the last axis."""
    as_bytes = np.array(words, "<i8", order="C").view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=width, bitorder="little").view(np.int8)


def bag_counts(bags: Array) -> Array:
    counts: Array = unpack_bits(bags[..., None], KINDS).sum(axis=-2, dtype=np.int8)
    return counts


def bags_from(counts: Array) -> Array:
    """The opposite of `bag_counts`."""
    bits = 1 << np.arange(KINDS, dtype=np.int64)
    return np.stack([(counts > 0) @ bits, (counts > 1) @ bits], axis=-1)


def legal_words(records: Array) -> Array:
    """(n, words): the `legal` of tables or views, whether it takes one word or several."""
    legal: Array = records["legal"]
    return legal[:, None] if legal.ndim == 1 else legal


def legal_bits(records: Array) -> int:
    """The first record's `legal` as one number."""
    return int.from_bytes(records["legal"].tobytes(), "little")
