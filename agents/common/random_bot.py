"""`random`, for either game."""

import numpy as np

from okey_env import Agent, Views
from okey_env.engine.jit import inline, kernel, lowest, popcount
from okey_env.engine.rules.packed import legal_words
from okey_env.util.arrays import Array

WORD_BITS = 64


class RandomAgent(Agent):
    """Picks evenly among the legal moves, in either game."""

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = np.empty(len(views), np.int64)
        _random_moves(legal_words(views.packed).copy(), rng.random(len(views)), actions)
        return actions


@kernel
def _random_moves(legal: Array, uniform: Array, actions: Array) -> None:
    """Choose a set bit in each row of `legal`, which holds one bit an action in 64-bit words."""
    word_count = legal.shape[1]
    for row in range(len(legal)):
        choices = 0
        for word in range(word_count):
            choices += popcount(legal[row, word])
        to_skip = int(uniform[row] * choices)
        word = 0
        while word < word_count - 1 and to_skip >= popcount(legal[row, word]):
            to_skip -= popcount(legal[row, word])
            word += 1
        actions[row] = WORD_BITS * word + nth_member(legal[row, word], to_skip)


@inline
def nth_member(bits: int, skipped: int) -> int:
    """Return the index of the set bit that has `skipped` set bits below it."""
    for _ in range(skipped):
        bits &= bits - 1  # Clears the lowest set bit.
    return lowest(bits)
