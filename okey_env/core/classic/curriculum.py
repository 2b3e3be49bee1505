"""Deals whose racks lie at a chosen distance from finishing."""

from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.classic.solver.survey import distance
from okey_env.core.classic.table import STOCK_SIZE, STOCK_START
from okey_env.core.jit import Array, helper, kernel
from okey_env.core.shuffling import below, scramble, shuffle
from okey_env.core.tiles import OKEY, add, remove
from okey_env.core.turns import SEATS, rack_start

_PATIENCE = 5_000  # Trades to try for one rack. With two okeys, some distances are out of reach.


@kernel
def deal_at_distance(lookups: Array, goal: int, seats: int, seed: int, deal: Array) -> None:
    """Shuffle, and bring the racks of a set of seats to the goal. Begin again if one sticks."""
    stuck = True
    while stuck:
        seed, stuck = scramble(seed, SEATS), False
        shuffle(deal, seed)
        for seat in range(SEATS):
            if seats >> seat & 1 and not stuck:
                stuck = not _approach(
                    lookups[0], goal, seat, scramble(seed, 1 + SEATS + seat), deal
                )


@helper
def _approach(lookup: Lookup, goal: int, seat: int, stream: int, deal: Array) -> bool:
    """Trade tiles with the stock, never for the worse. Okeys stay, or the first rack gets both."""
    start, stop, rack = rack_start(seat, HAND_SIZE), rack_start(seat + 1, HAND_SIZE), (0, 0)
    for index in range(start, stop):
        rack = add(rack, int(deal[index]))
    miss = abs(distance(lookup, rack) - goal)
    for attempt in range(_PATIENCE):
        if miss == 0:
            break
        ours = start + below(stop - start, stream, 2 * attempt)
        theirs = STOCK_START + below(STOCK_SIZE, stream, 2 * attempt + 1)
        if deal[ours] != OKEY and deal[theirs] != OKEY:
            traded = add(remove(rack, int(deal[ours])), int(deal[theirs]))
            traded_miss = abs(distance(lookup, traded) - goal)
            if traded_miss <= miss:
                rack, miss = traded, traded_miss
                deal[ours], deal[theirs] = deal[theirs], deal[ours]
    return miss == 0
