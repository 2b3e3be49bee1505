"""Loops over many hands of either game. They are templates, as `game_api` explains."""

from okey_env.engine.jit import scratch
from okey_env.engine.kernels.game_api import UNBOUND, GameApi
from okey_env.engine.kernels.shuffling import NO_SEED, scramble, shuffle
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

api: GameApi = UNBOUND


def deal(lookups: Array, states: Array) -> None:
    """Start each game from its seed, or from the tiles in its `deal` if it has none."""
    for row in range(len(states)):
        if states[row].seed != NO_SEED:
            shuffle(states[row].deal, states[row].seed)
        api.begin(lookups[0], states[row])


def sample(lookups: Array, views: Array, seed: int, racks: Array, states: Array) -> None:
    """Fill each state with a world that fits the one view. `racks` has four bags each, or none."""
    for row in range(len(states)):
        api.sample(lookups[0], views[0], scramble(seed, row), racks[row], states[row])
        states[row].seed = NO_SEED


def try_move(lookups: Array, states: Array, action: int) -> bool:
    """Play an action in the first game if it is legal, and return whether it was."""
    if not api.is_legal(states[0], action):
        return False
    api.move(lookups[0], states[0], action)
    return True


def play(lookups: Array, states: Array, actions: Array) -> int:
    """Move in every running game and return -1. If an action is illegal, only return its row."""
    for row in range(len(states)):
        if not api.is_over(states[row]) and not api.is_legal(states[row], actions[row]):
            return row
    for row in range(len(states)):
        if not api.is_over(states[row]):
            api.move(lookups[0], states[row], actions[row])
    return -1


def make_view(states: Array, seats: Array, views: Array) -> None:
    """Write what one seat knows in each game."""
    for row in range(len(states)):
        api.make_view(states[row], seats[row], views[row])


def make_first_view(states: Array, seat: int, views: Array) -> None:
    """Write what a seat knows in the first game. A single `Game` needs no array of seats."""
    api.make_view(states[0], seat, views[0])


def encode(lookups: Array, views: Array, observations: Array) -> None:
    """Write the observation of each view."""
    for row in range(len(views)):
        api.encode(lookups[0], views[row], observations[row])


def observe(lookups: Array, states: Array, observations: Array) -> None:
    """Write the observation of each game's mover."""
    view = scratch(api.VIEW)
    for row in range(len(states)):
        api.make_view(states[row], states[row].seat, view)
        api.encode(lookups[0], view, observations[row])


def encode_states(lookups: Array, states: Array, seats: Array, out: Array) -> None:
    """Write each game's hidden tiles for a critic, as seen from its entry in `seats`."""
    for row in range(len(states)):
        api.encode_state(lookups[0], states[row], seats[row], out[row])


def pay(states: Array, by_points: bool, payoffs: Array) -> None:
    """Write what each game pays each seat."""
    for row in range(len(states)):
        for seat in range(SEATS):
            payoffs[row, seat] = api.payoff(states[row], seat, by_points)
