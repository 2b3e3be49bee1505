"""Hand-written rules that improve on a player of classic Okey, for a network to copy."""

import numpy as np

from okey_env import DECLARE, DRAW, TAKE, Agent, Views, make_agent
from okey_env.classic.constants import MAX_DISCARDS, MAX_DISTANCE
from okey_env.engine.runtime.agent import ask
from okey_env.engine.tiles import OKEY, TILES
from okey_env.engine.turns import SEATS
from okey_env.observation import SLICES, observe
from okey_env.util.arrays import Array

# Playing on needs one tile to wait for, for every so many discards that have been made.
DISCARDS_PER_WAIT = 2.0
# By distance: how much wider, in percent, the wait must get to be worth the draw that is lost.
_MIN_PERCENT_WIDER = {1: 30, 2: 60}


def worth_widening(
    distance: int | Array, wait_now: int | Array, wait_after: int | Array, stock_size: int | Array
) -> Array:
    """Return whether to take a tile that changes the wait so, for one hand or for a batch.

    A hand's *wait* is its unseen useful tiles.
    """
    gain = np.subtract(wait_after, wait_now)
    is_enough = np.zeros(np.shape(gain), bool)
    for at_distance, percent in _MIN_PERCENT_WIDER.items():
        is_enough |= (distance == at_distance) & (100 * gain >= percent * wait_now)
    has_another_turn = stock_size >= SEATS
    worth: Array = is_enough & (gain > 0) & has_another_turn
    return worth


def _number(observations: Array, name: str) -> Array:
    """Return a slice of the observations that holds one number, as the observation scales it."""
    return observations[:, SLICES[name].start]


class Widening(Agent):
    """Plays as `hard`, but also takes a tile that widens its wait."""

    game = "classic"

    def __init__(self) -> None:
        self._hard = make_agent("hard")

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = self._hard.act(views, rng)
        observations = observe(views, "analysis")
        distance = np.rint(MAX_DISTANCE * _number(observations, "distance"))
        wait_now = np.rint(TILES * _number(observations, "useful_count"))
        wait_after_taking = np.rint(TILES * _number(observations, "take_useful_count"))
        widens = worth_widening(distance, wait_now, wait_after_taking, views.stock_size)
        actions[(actions == DRAW) & widens] = TAKE
        return actions


class PlayingOn(Agent):
    """Plays as another agent, but passes up an early finish when many tiles would free its okey."""

    game = "classic"

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self._agent, views, rng)
        observations = observe(views, "analysis")

        # In place of declaring, throw the tile that leaves the widest wait for an okey finish.
        wait_by_discard = TILES * observations[:, SLICES["discard_useful_count"]]
        discards_made = MAX_DISCARDS * _number(observations, "discards_made")
        is_promising = wait_by_discard.max(axis=1) * DISCARDS_PER_WAIT > discards_made
        plays_on = (actions == DECLARE) & is_promising
        actions[plays_on] = wait_by_discard.argmax(axis=1)[plays_on]

        # With a finished rack, take the tile on offer only if that frees the okey.
        is_waiting = (_number(observations, "distance") == 0) & (views.offered >= 0)
        frees_okey = observations[:, SLICES["discard_keeps"]][:, OKEY] > 0
        actions[is_waiting] = np.where(frees_okey[is_waiting], TAKE, DRAW)
        return actions


class Teacher(PlayingOn):
    """Plays by both rules, on top of `hard`."""

    def __init__(self) -> None:
        super().__init__(Widening())
