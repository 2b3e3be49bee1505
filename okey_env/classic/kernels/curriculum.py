"""Deals whose racks lie at a chosen distance from finishing."""

from okey_env.classic.constants import HAND_SIZE, STOCK_SIZE, STOCK_START
from okey_env.classic.kernels.solver.distance import distance
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.engine.jit import helper, kernel
from okey_env.engine.kernels.shuffling import below, scramble, shuffle
from okey_env.engine.tiles import OKEY, add, remove
from okey_env.engine.turns import SEATS, rack_start
from okey_env.util.arrays import Array

_MAX_TRADES = 5_000  # For one rack. With two okeys, some distances are out of reach.

# Which outputs of a seed's generator give the next seed, and each seat's stream of trades.
_NEXT_SEED = SEATS
_FIRST_STREAM = _NEXT_SEED + 1


@kernel
def deal_at_distance(lookups: Array, goal: int, seats: Array, seed: int, deal: Array) -> None:
    """Fill in a deal in which these seats are at the goal, by hill climbing with restarts."""
    while True:
        seed = scramble(seed, _NEXT_SEED)
        shuffle(deal, seed)
        for seat in seats:
            stream = scramble(seed, _FIRST_STREAM + seat)
            if not _trade_to_distance(lookups[0], goal, seat, stream, deal):
                break
        else:
            return


@helper
def _trade_to_distance(lookup: Lookup, goal: int, seat: int, stream: int, deal: Array) -> bool:
    """Swap random tiles between a rack and the stock, and return whether the goal was reached.

    A swap is kept unless it leads away from the goal. Okeys are never swapped, or else the first
    rack would get both.
    """
    start = rack_start(seat, HAND_SIZE)
    stop = rack_start(seat + 1, HAND_SIZE)
    rack = (0, 0)
    for index in range(start, stop):
        rack = add(rack, int(deal[index]))
    gap = abs(distance(lookup, rack) - goal)
    for attempt in range(_MAX_TRADES):
        if gap == 0:
            break
        on_rack = start + below(stop - start, stream, 2 * attempt)
        in_stock = STOCK_START + below(STOCK_SIZE, stream, 2 * attempt + 1)
        if deal[on_rack] == OKEY or deal[in_stock] == OKEY:
            continue
        new_rack = add(remove(rack, int(deal[on_rack])), int(deal[in_stock]))
        new_gap = abs(distance(lookup, new_rack) - goal)
        if new_gap <= gap:
            rack = new_rack
            gap = new_gap
            deal[on_rack], deal[in_stock] = deal[in_stock], deal[on_rack]
    return gap == 0
