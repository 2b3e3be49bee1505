"""One game's copy of every loop. Each is compiled when it is first called."""

import numpy as np

from okey_env.engine.kernels import episodes, games, seating
from okey_env.engine.kernels.game_api import GameApi, compiled_for
from okey_env.util.arrays import Array


class Loops:
    """The kernels of one game, under the names of their templates."""

    def __init__(self, api: GameApi) -> None:
        self.api = api
        self.lookups = api.lookups
        self._view = api.VIEW
        self._view_size = api.VIEW.itemsize
        self.deal = compiled_for(api, games.deal)
        self.sample = compiled_for(api, games.sample)
        self.try_move = compiled_for(api, games.try_move)
        self.play = compiled_for(api, games.play)
        self.make_view = compiled_for(api, games.make_view)
        self.make_first_view = compiled_for(api, games.make_first_view)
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
        """Return zeroed view records. For a few records, np.zeros is more than twice as slow."""
        return np.ndarray(count, self._view, bytearray(count * self._view_size))
