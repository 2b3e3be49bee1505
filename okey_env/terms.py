"""The numbers and types that code above the rules needs, so that it never imports the core."""

from okey_env.core.classic.observe import FARTHEST, MOST_HELD
from okey_env.core.classic.table import ACTIONS, MOST_DISCARDS, STOCK_SIZE
from okey_env.core.jit import Array
from okey_env.core.solver.melds import HAND_SIZE
from okey_env.core.tiles import COLOURS, FACES, KINDS, NUMBERS, OKEY, TILES
from okey_env.core.turns import NOBODY, SEATS

__all__ = [
    "ACTIONS",
    "COLOURS",
    "FACES",
    "FARTHEST",
    "HAND_SIZE",
    "KINDS",
    "MOST_DISCARDS",
    "MOST_HELD",
    "NOBODY",
    "NUMBERS",
    "OKEY",
    "SEATS",
    "STOCK_SIZE",
    "TILES",
    "Array",
]
