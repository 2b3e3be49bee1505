"""When to take a tile that brings a hand no closer, but widens its wait."""

import numpy as np

from okey_env.constants import SEATS, Array

# By distance: how much wider, in percent, the wait must get to be worth the draw that is lost.
_WIDER_BY = {1: 30, 2: 60}


def worth_widening(
    distance: int | Array, helping: int | Array, after: int | Array, stock_size: int | Array
) -> Array:
    """For one hand or a batch. `helping` and `after` count the unseen useful tiles."""
    gain = np.subtract(after, helping)
    enough = [(distance == at) & (100 * gain >= by * helping) for at, by in _WIDER_BY.items()]
    another_turn = stock_size >= SEATS
    worth: Array = np.any(enough, axis=0) & (gain > 0) & another_turn
    return worth
