"""Loops over many tables of either game. They are templates: see `game_api`."""

from okey_env.core.game_api import UNBOUND, GameApi
from okey_env.core.jit import Array, scratch
from okey_env.core.shuffling import NO_SEED, scramble, shuffle
from okey_env.core.turns import SEATS

api: GameApi = UNBOUND


def deal(lookups: Array, tables: Array) -> None:
    """Start each table from its seed, or from the tiles in its `deal` if it has none."""
    for row in range(len(tables)):
        if tables[row].seed != NO_SEED:
            shuffle(tables[row].deal, tables[row].seed)
        api.begin(lookups[0], tables[row])


def sample(lookups: Array, views: Array, seed: int, racks: Array, tables: Array) -> None:
    """`racks` has four bags for each table, or none."""
    for row in range(len(tables)):
        api.sample(lookups[0], views[0], scramble(seed, row), racks[row], tables[row])
        tables[row].seed = NO_SEED


def try_move(lookups: Array, tables: Array, action: int) -> bool:
    """Play an action at the first table if it is legal."""
    if not api.is_legal(tables[0], action):
        return False
    api.move(lookups[0], tables[0], action)
    return True


def play(lookups: Array, tables: Array, actions: Array) -> int:
    """Move at every running table and return -1, or else the first row with an illegal action."""
    for row in range(len(tables)):
        if not api.is_over(tables[row]) and not api.is_legal(tables[row], actions[row]):
            return row
    for row in range(len(tables)):
        if not api.is_over(tables[row]):
            api.move(lookups[0], tables[row], actions[row])
    return -1


def look(tables: Array, seats: Array, views: Array) -> None:
    for row in range(len(tables)):
        api.look(tables[row], seats[row], views[row])


def look_at_first(tables: Array, seat: int, views: Array) -> None:
    api.look(tables[0], seat, views[0])


def encode(lookups: Array, views: Array, observations: Array) -> None:
    for row in range(len(views)):
        api.encode(lookups[0], views[row], observations[row])


def observe(lookups: Array, tables: Array, observations: Array) -> None:
    view = scratch(api.VIEW)
    for row in range(len(tables)):
        api.look(tables[row], tables[row].seat, view)
        api.encode(lookups[0], view, observations[row])


def encode_states(lookups: Array, tables: Array, seats: Array, states: Array) -> None:
    for row in range(len(tables)):
        api.encode_state(lookups[0], tables[row], seats[row], states[row])


def pay(tables: Array, by_points: bool, payoffs: Array) -> None:
    for row in range(len(tables)):
        for seat in range(SEATS):
            payoffs[row, seat] = api.payoff(tables[row], seat, by_points)
