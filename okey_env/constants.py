"""The numbers and types of both games, so that code above the rules never imports the core."""

from okey_env.core.jit import Array
from okey_env.core.tiles import COLOURS, FACES, KINDS, NUMBERS, OKEY, TILES
from okey_env.core.turns import NOBODY, SEATS

__all__ = ["COLOURS", "FACES", "KINDS", "NOBODY", "NUMBERS", "OKEY", "SEATS", "TILES", "Array"]
