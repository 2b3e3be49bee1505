"""How well each rack stands at some tables, for a critic."""

import numpy as np

from okey_env.core.classic.privileged import MELDS_WIDTH, RACK_WIDTH, SOLVED, describe_racks
from okey_env.core.classic.solver.lookup import lookups
from okey_env.core.jit import Array
from okey_env.core.turns import SEATS


class RackDescriber:
    """For a fixed number of tables. It remembers the racks that it solved last."""

    def __init__(self, size: int) -> None:
        self._solved = np.zeros((size, SEATS), SOLVED)

    def __call__(self, rows: slice, tables: Array, seats: Array) -> tuple[Array, Array, Array]:
        """Each place's rack and begun melds, and the set of tiles that is useful to each seat."""
        size, solved = len(tables), self._solved[rows]
        if not size == len(solved) == len(seats):
            raise ValueError(f"expected {len(solved)} tables with a seat each, not {size}")
        racks, melds = (np.empty((size, SEATS, n), np.float32) for n in (RACK_WIDTH, MELDS_WIDTH))
        useful = np.empty(size, np.int64)
        describe_racks(lookups(), tables, seats.astype(np.int64), solved, racks, melds, useful)
        return racks.reshape(size, -1), melds.reshape(size, -1), useful
