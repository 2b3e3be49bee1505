"""What tells a played rack of 101 from a random one: how near it is to opening and finishing."""

from pathlib import Path

from agents.common.evidence import SHARED_FEATURES, describe_rack, turns_begun
from okey_env.engine.face_sets import completing_faces, same_numbers
from okey_env.engine.jit import helper, inline, popcount, scratch
from okey_env.engine.tiles import ALL_FACES, COLUMN, NO_TILE, NUMBERS, OKEY, Bag, count, count_among
from okey_env.engine.turns import SEATS, TAKEN, UNSEEN
from okey_env.okey101.kernels.api import NAME as NAME
from okey_env.okey101.kernels.board import CLOSED, MELDS, PAIRS, fitting_faces, minimum, opened_with
from okey_env.okey101.kernels.melds import most_pairs, value_of, within_two
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

WEIGHTS = Path(__file__).with_suffix(".safetensors")

# The stages. A closed seat's stage is the number of turns that it has begun. A seat that is open
# with melds has three, by how many others have moved since it did.
_CLOSED_STAGES = 6
_OPEN_WITH_MELDS = _CLOSED_STAGES
_OPEN_WITH_PAIRS = _OPEN_WITH_MELDS + SEATS - 1
_OPEN_IN_MID_TURN = _OPEN_WITH_PAIRS + 1
STAGES = _OPEN_IN_MID_TURN + 1

# The features that follow the shared ones.
(
    _COULD_HAVE_LAID,
    _CAN_LAY_NOW,
    _MELD_VALUE,
    _SPARE_VALUE,
    _COULD_OPEN_PAIRS,
    _LAYABLE_PAIRS,
    _RACK_POINTS,
    _FITTING_TILES,
    _BELOW_DISCARD,
    _LOOSE_BELOW_DISCARD,
    _LEFT_TILES,
    _LEFT_IF_COULD_LAY,
    _OKEYS_IF_COULD_LAY,
    _NEARLY_OUT,
    _HELD_BY_CLOSED_SEATS,
    _HELD_WITH_NOBODY_OPEN,
    _HELD_BY_STOCK,
    _HELD_WHEN_RISING,
    _HELD_WITH_PARTNERS,
    _LEFT_BY_CLOSED_SEATS,
    _LONE_TILES,
    _FEW_LONE_TILES,
    _WAIT,
    _WAIT_IF_NEARLY_OUT,
    _MANY_PAIRS,
    FEATURES,
) = range(SHARED_FEATURES, SHARED_FEATURES + 26)
_FEW_TILES = 4
_POINTS_SCALE = 20  # A typical difference in value, by which points are divided.


def sampler_steps(discards: int) -> int:
    """Return how many exchanges to try. A rack strays further from random with each turn."""
    return min(40 + 30 * discards, 360)


@inline
def stage_of(view: PackedView, seat: int) -> int:
    if view.opened[seat] == CLOSED:
        return min(turns_begun(view, seat), _CLOSED_STAGES - 1)
    if seat == view.to_move and view.holding_extra:
        return _OPEN_IN_MID_TURN
    if view.opened[seat] == PAIRS:
        return _OPEN_WITH_PAIRS
    moved_since: int = (view.to_move - seat - 1) % SEATS
    return _OPEN_WITH_MELDS + min(moved_since, SEATS - 2)


@inline
def is_bound(view: PackedView, seat: int) -> bool:
    """Return whether the seat has begun a move that only some racks can complete."""
    return seat == view.to_move and (view.must_play != NO_TILE or view.laying != CLOSED)


@helper
def describe(
    lookup: Lookup, view: PackedView, seat: int, rack: Bag, evidence: Array, out: Array
) -> None:
    """Write the features of a rack that the seat might hold."""
    describe_rack(rack, evidence, out)
    is_closed = view.opened[seat] == CLOSED
    has_drawn = seat == view.to_move and view.holding_extra != 0

    layout = scratch(LAYOUT)
    loose = best_melds(lookup, rack, layout)
    value = layout.value
    value_needed = minimum(view, seat, MELDS) if is_closed else 1
    out[_COULD_HAVE_LAID] = value >= value_needed and not has_drawn
    out[_CAN_LAY_NOW] = value >= value_needed and has_drawn
    out[_MELD_VALUE] = value / _POINTS_SCALE
    out[_SPARE_VALUE] = max(0, value - value_needed) / _POINTS_SCALE

    _describe_holding_back(view, rack, loose, value >= value_needed, out)
    _describe_wait(view, loose, out)

    pairs = most_pairs(rack)
    out[_COULD_OPEN_PAIRS] = is_closed and pairs >= minimum(view, seat, PAIRS)
    out[_MANY_PAIRS] = max(0, pairs + 2 - minimum(view, seat, PAIRS)) if is_closed else 0
    out[_LAYABLE_PAIRS] = pairs if opened_with(view, PAIRS) > 0 else 0

    out[_RACK_POINTS] = (value_of(rack[0]) + value_of(rack[1])) / _POINTS_SCALE
    out[_FITTING_TILES] = count_among(rack, fitting_faces(view))

    # A closed player throws its low tiles first, since they add least to an opening.
    lower = _faces_below_last_discard(view, seat)
    next_to_held = (rack[0] << 1) | (rack[0] >> 1)
    out[_BELOW_DISCARD] = count_among(rack, lower)
    out[_LOOSE_BELOW_DISCARD] = count_among(rack, lower & ~next_to_held)


@inline
def _describe_holding_back(
    view: PackedView, rack: Bag, loose: Bag, could_lay: bool, out: Array
) -> None:
    """Write how near a rack is to finishing in one turn, and how safe it was to wait for that.

    Holding melds back is safe while the others are closed and the stock lasts.
    """
    left_tiles = count_among(loose, ALL_FACES & ~fitting_faces(view)) / _FEW_TILES
    out[_LEFT_TILES] = left_tiles
    out[_LEFT_IF_COULD_LAY] = could_lay * left_tiles
    out[_OKEYS_IF_COULD_LAY] = could_lay * count(rack, OKEY)
    out[_NEARLY_OUT] = _FEW_TILES * max(0, 1 - left_tiles)

    held_back = out[_COULD_HAVE_LAID]
    closed_seats = opened_with(view, CLOSED)
    out[_HELD_BY_CLOSED_SEATS] = held_back * closed_seats
    out[_HELD_WITH_NOBODY_OPEN] = held_back * (closed_seats == SEATS)
    out[_HELD_BY_STOCK] = held_back * view.stock_size / SEATS
    out[_HELD_WHEN_RISING] = held_back * view.rising
    out[_HELD_WITH_PARTNERS] = held_back * view.partners
    out[_LEFT_BY_CLOSED_SEATS] = left_tiles * closed_seats


@inline
def _describe_wait(view: PackedView, loose: Bag, out: Array) -> None:
    """Write how well the tiles that are in no meld, and fit none on the board, go together."""
    left = loose[0] & ALL_FACES & ~fitting_faces(view)
    lone_tiles = popcount(left & ~within_two(left) & ~same_numbers(left))
    wait = popcount(completing_faces(left) & view.bags[UNSEEN, 0]) / _FEW_TILES
    out[_LONE_TILES] = lone_tiles
    out[_FEW_LONE_TILES] = lone_tiles <= 1 and popcount(left) <= _FEW_TILES + 1
    out[_WAIT] = wait
    out[_WAIT_IF_NEARLY_OUT] = wait > 0 and popcount(left) <= _FEW_TILES


@inline
def _faces_below_last_discard(view: PackedView, seat: int) -> int:
    """Return the faces, in every colour, with a lower number than the seat's last discard."""
    latest_turn = view.discards - 1
    turn = latest_turn - (latest_turn - seat) % SEATS
    if turn < 0:
        return 0
    kind = view.history[turn] % TAKEN
    lower_numbers: int = (1 << (kind % NUMBERS)) - 1
    return COLUMN * lower_numbers  # The product repeats the numbers in each colour.
