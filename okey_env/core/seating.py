"""Many tables at once, each with one chair that matters: a learner's or a challenger's.

A *place* counts seats on from that chair: place 1 plays next after it, and place 4 is the chair.
"""

from typing import Protocol

import numpy as np

from okey_env.core.classic.table import SEATS, Table, is_legal, move
from okey_env.core.classic.view import look
from okey_env.core.jit import Array, inline, kernel, record

CHAIR = record(
    ("seat", np.int64),
    ("seed", np.int64),
    ("stream", np.int64),
    ("episodes", np.int64),
    ("potential", np.float64),
    ("reward", np.float64),
    ("terminated", np.int8),
    ("truncated", np.int8),
    ("illegal", np.int8),
    ("fresh", np.int8),
)


class Chair(Protocol):
    """The seat and the deal's seed; the rest is an episode's book-keeping."""

    seat: int
    seed: int  # Negative for a deal that was given tile by tile.
    stream: int  # Seeds this table's later deals.
    episodes: int
    potential: float
    reward: float
    terminated: int
    truncated: int
    illegal: int
    fresh: int  # Dealt, and not yet shown to the learner.


@inline
def _place_to_move(table: Table, chair: Chair) -> int:
    return (table.seat - chair.seat - 1) % SEATS + 1 if table.legal else SEATS + 1


@kernel
def relay(
    lookups: Array,
    tables: Array,
    chairs: Array,
    last_place: int,
    rows: Array,
    actions: Array,
    sights: Array,
) -> tuple[int, int]:
    """Play one agent's actions at `rows`, then gather the views for the next agent.

    Returns (place, count): the earliest place up to `last_place` with a move to make, at the
    tables now in `rows[:count]`; or (0, 0) when there is none; or (-1, index) when that action is
    illegal, in which case nothing has moved. Both jobs share a call because calls are dear.
    """
    for index in range(len(actions)):
        if not is_legal(tables[rows[index]].legal, actions[index]):
            return -1, index
    for index in range(len(actions)):
        move(lookups[0], tables[rows[index]], actions[index])

    place = SEATS + 1
    for row in range(len(tables)):
        place = min(place, _place_to_move(tables[row], chairs[row]))
    if place > last_place:
        return 0, 0
    count = 0
    for row in range(len(tables)):
        if _place_to_move(tables[row], chairs[row]) == place:
            look(tables[row], tables[row].seat, sights[count])
            rows[count] = row
            count += 1
    return place, count
