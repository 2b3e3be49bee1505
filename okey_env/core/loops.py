"""One game's copy of every loop. Each is compiled when it is first called."""

import numpy as np

from okey_env.core import episodes, games, seating
from okey_env.core.game_api import GameApi, compiled_for
from okey_env.core.jit import Array


class Loops:
    def __init__(self, api: GameApi) -> None:
        self.api, self.lookups = api, api.lookups
        self._view, self._view_size = api.VIEW, api.VIEW.itemsize
        self.deal = compiled_for(api, games.deal)
        self.sample = compiled_for(api, games.sample)
        self.try_move = compiled_for(api, games.try_move)
        self.play = compiled_for(api, games.play)
        self.look = compiled_for(api, games.look)
        self.look_at_first = compiled_for(api, games.look_at_first)
        self.encode = compiled_for(api, games.encode)
        self.observe = compiled_for(api, games.observe)
        self.encode_states = compiled_for(api, games.encode_states)
        self.pay = compiled_for(api, games.pay)
        self.relay = compiled_for(api, seating.relay)
        self.deal_next = compiled_for(api, episodes.deal_next)
        self.first_masked = compiled_for(api, episodes.first_masked)
        self.play_learners = compiled_for(api, episodes.play_learners)
        self.report = compiled_for(api, episodes.report)

    def blank_views(self, count: int) -> Array:
        """As np.zeros, which is more than twice as slow to make a few records."""
        return np.ndarray(count, self._view, bytearray(count * self._view_size))
