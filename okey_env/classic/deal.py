"""Classic deals."""

import numpy as np

from okey_env.classic.constants import HAND_SIZE, MAX_RACK_SIZE
from okey_env.classic.kernels import api
from okey_env.classic.kernels.curriculum import deal_at_distance
from okey_env.deal import MAX_SEED
from okey_env.engine.rules.deal import BaseDeal, checked_seat
from okey_env.engine.tiles import TILES
from okey_env.engine.turns import SEATS
from okey_env.util.errors import checked_integer

MAX_DEAL_DISTANCE = 6  # Racks at distance 7 exist, but they are too rare to find by chance.


class Deal(BaseDeal):
    """The indicator, racks of 15, 14, 14 and 14 tiles, and 48 tiles in drawing order."""

    game_name = api.NAME
    rack_sizes = (MAX_RACK_SIZE, HAND_SIZE, HAND_SIZE, HAND_SIZE)

    @classmethod
    def at_distance(
        cls, distance: int, rng: np.random.Generator | int | None = None, seat: int | None = None
    ) -> "Deal":
        """Return a random deal in which one seat, or else all four, is so far from finishing."""
        goal = checked_integer("the distance", distance, 0, MAX_DEAL_DISTANCE)
        seats = np.arange(SEATS) if seat is None else np.array([checked_seat(seat)])
        seed = int(np.random.default_rng(rng).integers(MAX_SEED))
        kinds = np.empty(TILES, np.int8)
        deal_at_distance(api.lookups(), goal, seats, seed, kinds)
        return cls.from_kinds(kinds.tolist())
