"""What tells a classic rack that has been played from a random one: above all, its distance."""

from pathlib import Path

from agents.common.evidence import SHARED_FEATURES, describe_rack, turns_begun
from okey_env.classic.kernels.api import NAME as NAME
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.solver.survey import distance
from okey_env.classic.kernels.view import PackedView
from okey_env.engine.jit import helper, inline, popcount
from okey_env.engine.tiles import COLUMN, NUMBERS, Bag, count_among
from okey_env.util.arrays import Array

WEIGHTS = Path(__file__).with_suffix(".safetensors")
STAGES = 12  # A seat's stage is the number of turns that it has begun.

# The features that follow the shared ones.
_WITHIN_DISTANCE = SHARED_FEATURES  # Six switches: the distance is at most 0, at most 1, and so on.
_DISTANCES = 6
_DISTANCE_BY_TAKES, _CAN_DECLARE, _DISTANCE_IN_TURN, _END_TILES, FEATURES = range(
    _WITHIN_DISTANCE + _DISTANCES, _WITHIN_DISTANCE + _DISTANCES + 5
)

# The faces numbered 1, 2 and 13, which are in the fewest runs.
_END_FACES = COLUMN | (COLUMN << 1) | (COLUMN << (NUMBERS - 1))


def sampler_steps(discards: int) -> int:
    """Return how many exchanges to try. A rack strays further from random with each turn."""
    return min(50 + 20 * discards, 550)


@inline
def stage_of(view: PackedView, seat: int) -> int:
    return min(turns_begun(view, seat), STAGES - 1)


@inline
def is_bound(view: PackedView, seat: int) -> bool:
    """Return False, since a classic move is never left half made."""
    return False


@helper
def describe(
    lookup: Lookup, view: PackedView, seat: int, rack: Bag, evidence: Array, out: Array
) -> None:
    """Write the features of a rack that the seat might hold."""
    describe_rack(rack, evidence, out)
    short = distance(lookup, rack)
    has_drawn = seat == view.to_move and view.holding_extra != 0
    # Outside its own turn a finished rack is most unlikely, since it would have been declared.
    out[_WITHIN_DISTANCE] = short == 0 and not has_drawn
    for limit in range(1, _DISTANCES):
        out[_WITHIN_DISTANCE + limit] = short <= limit
    out[_DISTANCE_BY_TAKES] = short * popcount(view.taken[seat, 0]) / 2
    out[_CAN_DECLARE] = has_drawn and short == 0
    out[_DISTANCE_IN_TURN] = short if has_drawn else 0
    out[_END_TILES] = count_among(rack, _END_FACES)
