"""Classic Okey's own numbers, for code that does not import the core."""

from okey_env.core.classic.observe import FARTHEST, MOST_HELD
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.classic.table import ACTIONS, MOST_DISCARDS, STOCK_SIZE

__all__ = ["ACTIONS", "FARTHEST", "HAND_SIZE", "MOST_DISCARDS", "MOST_HELD", "STOCK_SIZE"]
