"""The loop that hands the turn from agent to agent in many games. It is a `game_api` template.

Each game has a *lead* seat, and agents sit at the *places* after it: place 1 plays next after the
lead, and place 4 is the lead itself.
"""

from okey_env.engine.kernels.game_api import UNBOUND, GameApi
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

ILLEGAL = -1

api: GameApi = UNBOUND


def relay(
    lookups: Array,
    states: Array,
    leads: Array,
    last_place: int,
    place: int,
    rows: Array,
    actions: Array,
    views: Array,
) -> tuple[int, int]:
    """Play one agent's actions in the games at `rows`, then gather the views for the next agent.

    The two jobs share a kernel because each call from Python is slow.

    Returns:
        (place, count): The next place, up to `last_place`, that has a move to make. Its games are
            now in `rows[:count]`, with their views in `views[:count]`. A count of 0 means that no
            agent has a move.
        (ILLEGAL, index): If the action at that index is illegal. Then nothing has moved.
    """
    for index in range(len(actions)):
        if not api.is_legal(states[rows[index]], actions[index]):
            return ILLEGAL, index
    for index in range(len(actions)):
        api.move(lookups[0], states[rows[index]], actions[index])

    # A place finishes its turn in every game before the next begins, which keeps batches large.
    for _ in range(last_place):
        count = 0
        for row in range(len(states)):
            state = states[row]
            if state.seat == (leads[row] + place) % SEATS and not api.is_over(state):
                api.make_view(state, state.seat, views[count])
                rows[count] = row
                count += 1
        if count:
            return place, count
        place = place % last_place + 1
    return place, 0
