"""This module names a view of either game, and caches what is too slow to read for every frame."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from okey_env import View, okey101

SeatView = View | okey101.View


@lru_cache(maxsize=8)
def history_of(view: SeatView) -> Sequence[Any]:
    return view.history


def last_kind(view: SeatView) -> str:
    """Return the kind of the last move, such as "draw" or "lay". Before any move it is "deal"."""
    history = history_of(view)
    return history[-1].kind if history else "deal"
