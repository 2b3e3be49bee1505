"""What tells a classic rack that has been played from a random one: above all, its distance."""

from pathlib import Path

from agents.evidence import SHARED_FEATURES, turns_of
from okey_env.core.classic.api import NAME as NAME
from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.survey import distance
from okey_env.core.classic.view import PackedView
from okey_env.core.jit import Array, inline, popcount
from okey_env.core.tiles import COLUMN, NUMBERS, Bag, count_among

WEIGHTS = Path(__file__).with_suffix(".safetensors")
STAGES = 12  # Turns that a seat has begun.
_DISTANCES = 6
FEATURES = SHARED_FEATURES + _DISTANCES + 4
_ENDS = COLUMN * (0b11 | 1 << NUMBERS - 1)  # 1, 2 and 13, which are in the fewest runs.


def exchanges(turns: int) -> int:
    """How many the sampler tries after so many turns. A rack strays further from random in each."""
    return min(50 + 20 * turns, 550)


@inline
def stage_of(view: PackedView, seat: int) -> int:
    return min(turns_of(view, seat), STAGES - 1)


@inline
def is_bound(view: PackedView, seat: int) -> bool:
    return False


@inline
def describe(lookup: Lookup, view: PackedView, seat: int, rack: Bag, out: Array) -> None:
    short = distance(lookup, rack)
    for step in range(_DISTANCES):
        out[step] = short <= step
    has_drawn = seat == view.to_move and view.holding_extra != 0
    out[_DISTANCES] = short * popcount(view.taken[seat, 0]) / 2
    out[_DISTANCES + 1], out[_DISTANCES + 2] = has_drawn and short == 0, short * has_drawn
    out[0] *= not has_drawn  # Any other finished rack would have been declared.
    out[_DISTANCES + 3] = count_among(rack, _ENDS)
