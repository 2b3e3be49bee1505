"""What one tile more or less does to the runs of one colour.

The *effects* of a colour's tiles, with a given number of slots, are four sets of numbers that are
packed into one integer. The constants below say at which bit each set starts.
"""

from okey_env.engine.jit import inline
from okey_env.engine.tiles import NUMBERS, ROW

GAINS = 0  # With a new tile of this number, the runs would cover one tile more.
LONE = NUMBERS  # A held tile of this number may be alone in three slots, so it may start a group.
SPARE = 2 * NUMBERS  # Without a held tile of this number, the runs would cover as many tiles.
NEEDED = 3 * NUMBERS  # Without a held tile of this number, the runs would cover one tile less.


@inline
def with_effect(effects: int, effect: int, number: int) -> int:
    """Return the effects with a number added to one of the four sets."""
    return effects | (1 << (effect + number))


@inline
def numbers_with(effects: int, effect: int) -> int:
    """Return one of the four sets of numbers."""
    return (effects >> effect) & ROW
