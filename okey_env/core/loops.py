"""One game's copy of every loop. Each is compiled when it is first called."""

import numpy as np

from okey_env.core import episodes, games, seating
from okey_env.core.jit import Array
from okey_env.core.seam import Seam, compiled_for


class Loops:
    def __init__(self, game: Seam) -> None:
        self.game, self.lookups = game, game.lookups
        self._view, self._view_size = game.VIEW, game.VIEW.itemsize
        self.deal = compiled_for(game, games.deal)
        self.sample = compiled_for(game, games.sample)
        self.try_move = compiled_for(game, games.try_move)
        self.play = compiled_for(game, games.play)
        self.look = compiled_for(game, games.look)
        self.look_at_first = compiled_for(game, games.look_at_first)
        self.encode = compiled_for(game, games.encode)
        self.observe = compiled_for(game, games.observe)
        self.encode_states = compiled_for(game, games.encode_states)
        self.pay = compiled_for(game, games.pay)
        self.relay = compiled_for(game, seating.relay)
        self.deal_next = compiled_for(game, episodes.deal_next)
        self.first_masked = compiled_for(game, episodes.first_masked)
        self.play_learners = compiled_for(game, episodes.play_learners)
        self.report = compiled_for(game, episodes.report)

    def blank_views(self, count: int) -> Array:
        """As np.zeros, which is more than twice as slow to make a few records."""
        return np.ndarray(count, self._view, bytearray(count * self._view_size))
