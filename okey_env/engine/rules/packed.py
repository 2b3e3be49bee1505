"""Converts between the kernels' packed records and plain NumPy arrays."""

import operator
from typing import Any

import numpy as np

from okey_env.engine.tiles import KINDS
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

Rows = slice | list[int] | list[bool] | range | Array


def copy_of(records: Any) -> Array:
    """Return a copy of records, made from their bytes: NumPy's own copy is far slower."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)


def joined(parts: list[Array], dtype: np.dtype[Any]) -> Array:
    """Concatenate arrays of records."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), dtype)


def one_row(index: Any) -> int | None:
    """Return the index as an int, or None if it picks several rows."""
    try:
        return operator.index(index)
    except TypeError:
        return None


def copy_rows(records: Array, rows: Rows) -> Array:
    """Return a copy of the records that a slice, a list or a mask picks."""
    chosen = np.arange(len(records))[rows]
    if chosen.ndim != 1:
        raise IndexError(f"pick with a number, a slice, a list or a mask, not {short_repr(rows)}")
    as_bytes = records.view(np.dtype((np.void, records.itemsize)))
    return as_bytes.take(chosen).view(records.dtype)


def unpack_bits(words: Array, width: int) -> Array:
    """Return the first `width` bits of the int64 words along the last axis, as int8 flags."""
    as_bytes = np.array(words, "<i8", order="C").view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=width, bitorder="little").view(np.int8)


def bag_counts(bags: Array) -> Array:
    """Turn bags of shape (..., 2) into the copies of each kind, of shape (..., 53)."""
    counts: Array = unpack_bits(bags[..., None], KINDS).sum(axis=-2, dtype=np.int8)
    return counts


def bags_from(counts: Array) -> Array:
    """Turn the copies of each kind into bags. It is the inverse of `bag_counts`."""
    bits = 1 << np.arange(KINDS, dtype=np.int64)
    return np.stack([(counts > 0) @ bits, (counts > 1) @ bits], axis=-1)


def legal_words(records: Array) -> Array:
    """Return the `legal` field of states or views as (n, words), however many words it takes."""
    legal: Array = records["legal"]
    return legal[:, None] if legal.ndim == 1 else legal


def legal_bits(records: Array) -> int:
    """Return the first record's legal actions as one integer, with a bit for each action."""
    return int.from_bytes(records["legal"].tobytes(), "little")
