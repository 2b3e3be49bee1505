"""Classic deals."""

import numpy as np

from okey_env.core.classic import api
from okey_env.core.classic.curriculum import deal_at_distance
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.tiles import TILES
from okey_env.core.turns import SEATS
from okey_env.errors import checked_integer
from okey_env.rules.deal import HIGHEST_SEED, BaseDeal, checked_seat

FARTHEST_DEAL = 6  # Racks at distance 7 exist, but they are too rare to find by chance.


class Deal(BaseDeal):
    """The indicator, racks of 15, 14, 14 and 14 tiles, and 48 tiles in drawing order."""

    rules = api.NAME
    rack_sizes = (HAND_SIZE + 1, HAND_SIZE, HAND_SIZE, HAND_SIZE)

    @classmethod
    def at_distance(
        cls, distance: int, rng: np.random.Generator | int | None = None, seat: int | None = None
    ) -> "Deal":
        """A random deal in which one seat, or else all four, is so many tiles from finishing."""
        goal = checked_integer("the distance", distance, 0, FARTHEST_DEAL)
        seats = (1 << SEATS) - 1 if seat is None else 1 << checked_seat(seat)
        seed, kinds = int(np.random.default_rng(rng).integers(HIGHEST_SEED)), np.empty(TILES, "i1")
        deal_at_distance(api.lookups(), goal, seats, seed, kinds)
        return cls.from_kinds(kinds.tolist())
