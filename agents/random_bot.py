"""`random`, for either game."""

import numpy as np

from okey_env import Agent, Views
from okey_env.core.jit import Array, inline, kernel, lowest, popcount
from okey_env.rules.packed import legal_words

WORD_BITS = 64


class RandomAgent(Agent):
    """Picks evenly among the legal moves, in either game."""

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = np.empty(len(views), np.int64)
        _random_moves(legal_words(views.packed).copy(), rng.random(len(views)), actions)
        return actions


@kernel
def _random_moves(legal: Array, uniform: Array, actions: Array) -> None:
    for index in range(len(legal)):
        choices = 0
        for word in range(legal.shape[1]):
            choices += popcount(legal[index, word])
        skipped, word = int(uniform[index] * choices), 0
        while word < legal.shape[1] - 1 and skipped >= popcount(legal[index, word]):
            skipped, word = skipped - popcount(legal[index, word]), word + 1
        actions[index] = WORD_BITS * word + nth_member(legal[index, word], skipped)


@inline
def nth_member(options: int, skipped: int) -> int:
    for _ in range(skipped):
        options &= options - 1
    return lowest(options)
