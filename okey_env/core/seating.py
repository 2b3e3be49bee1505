"""The loop that hands the turn from agent to agent at many tables. A template: see `game_api`.

Each table has a *lead* seat, and agents sit at the places after it: place 1 plays next after the
lead, and place 4 is the lead itself.
"""

from okey_env.core.game_api import UNBOUND, GameApi
from okey_env.core.jit import Array
from okey_env.core.turns import SEATS

ILLEGAL = -1

api: GameApi = UNBOUND


def relay(
    lookups: Array,
    tables: Array,
    leads: Array,
    last_place: int,
    place: int,
    rows: Array,
    actions: Array,
    views: Array,
) -> tuple[int, int]:
    """Play the actions of one place at `rows`, then gather the views for the next agent.

    Returns (place, count): the next place up to `last_place` with a move to make, at the tables
    now in `rows[:count]`; a count of 0 when there is none; or (ILLEGAL, index) for that action,
    in which case nothing has moved. Both jobs share a call because calls are dear.
    """
    for index in range(len(actions)):
        if not api.is_legal(tables[rows[index]], actions[index]):
            return ILLEGAL, index
    for index in range(len(actions)):
        api.move(lookups[0], tables[rows[index]], actions[index])

    # A place finishes its turn at every table before the next begins, which keeps batches large.
    for _ in range(last_place):
        count = 0
        for row in range(len(tables)):
            table = tables[row]
            if table.seat == (leads[row] + place) & SEATS - 1 and not api.is_over(table):
                api.look(table, table.seat, views[count])
                rows[count] = row
                count += 1
        if count:
            return place, count
        place = place % last_place + 1
    return place, 0
