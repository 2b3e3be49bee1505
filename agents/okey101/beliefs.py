"""What tells a played rack of 101 from a random one: it could not open, or is what was left."""

from pathlib import Path

from agents.evidence import SHARED_FEATURES, turns_of
from okey_env.core.jit import Array, inline
from okey_env.core.okey101.api import NAME as NAME
from okey_env.core.okey101.board import CLOSED, MELDS, PAIRS, fitting_faces, minimum, opened_with
from okey_env.core.okey101.melds import ONES, most_pairs, value_of
from okey_env.core.okey101.solver import Lookup, best_value
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import NO_TILE, NUMBERS, Bag, count_among
from okey_env.core.turns import SEATS, TAKEN

WEIGHTS = Path(__file__).with_suffix(".safetensors")
# A closed seat goes by its turns, and one that is open with melds by how lately it has played.
_CLOSED_STAGES = 6
_WITH_PAIRS, _IN_MID_TURN = _CLOSED_STAGES + SEATS - 1, _CLOSED_STAGES + SEATS
STAGES = _IN_MID_TURN + 1
FEATURES = SHARED_FEATURES + 10
_POINTS = 20  # A typical difference in value.


def exchanges(turns: int) -> int:
    """How many the sampler tries after so many turns."""
    return min(40 + 25 * turns, 240)


@inline
def stage_of(view: PackedView, seat: int) -> int:
    if view.opened[seat] == CLOSED:
        return min(turns_of(view, seat), _CLOSED_STAGES - 1)
    if seat == view.to_move and view.holding_extra:
        return _IN_MID_TURN
    since = min((view.to_move - seat - 1) % SEATS, SEATS - 2)
    return _WITH_PAIRS if view.opened[seat] == PAIRS else _CLOSED_STAGES + since


@inline
def is_bound(view: PackedView, seat: int) -> bool:
    """Whether the seat has begun a move that only some racks can complete."""
    return seat == view.to_move and (view.owed != NO_TILE or view.laying != CLOSED)


@inline
def describe(lookup: Lookup, view: PackedView, seat: int, rack: Bag, out: Array) -> None:
    value, pairs, is_closed = (
        best_value(lookup, rack),
        most_pairs(rack),
        view.opened[seat] == CLOSED,
    )
    least = minimum(view, seat, MELDS) if is_closed else 1
    has_drawn = seat == view.to_move and view.holding_extra != 0
    out[0], out[1] = value >= least and not has_drawn, value >= least and has_drawn
    out[2], out[3] = value / _POINTS, max(0, value - least) / _POINTS
    out[4] = is_closed and pairs >= minimum(view, seat, PAIRS)
    out[5] = pairs * (opened_with(view, PAIRS) > 0)
    points = value_of(rack[0]) + value_of(rack[1])
    out[6], out[7] = points / _POINTS, count_among(rack, fitting_faces(view))
    last = view.discards - 1 - (view.discards - 1 - seat) % SEATS
    number = view.history[last] % TAKEN % NUMBERS if last >= 0 else 0
    lower = ONES * ((1 << number) - 1)
    out[8] = count_among(rack, lower)
    out[9] = count_among(rack, lower & ~(rack[0] << 1 | rack[0] >> 1))
