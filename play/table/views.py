"""A seat's view of either game, and the parts of it that are too slow to read for every frame."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from okey_env import View, okey101

SeatView = View | okey101.View


@lru_cache(maxsize=8)
def history_of(view: SeatView) -> Sequence[Any]:
    return view.history


def last_kind(view: SeatView) -> str:
    """What the last move was, such as "draw" or "lay"; before the first, "deal"."""
    history = history_of(view)
    return history[-1].kind if history else "deal"
