"""Hand-written rules that improve on a player, for a network to copy."""

import numpy as np

from agents.classic.widening import worth_widening
from okey_env import DECLARE, DRAW, TAKE, Agent, Views, make_agent
from okey_env.constants import OKEY, TILES, Array
from okey_env.observation import SLICES, observe
from okey_env.rules.classic.constants import FARTHEST, MOST_DISCARDS
from okey_env.runtime.agent import ask

DISCARDS_PER_WAIT = 2.0  # The later it is, the wider the wait must be to play on.


def _analysis(views: Views, *names: str) -> list[Array]:
    observations = observe(views, "analysis")
    parts = (observations[:, SLICES[name]] for name in names)
    return [part[:, 0] if part.shape[1] == 1 else part for part in parts]


class Widening(Agent):
    """Plays as `hard`, but also takes tiles that widen its wait."""

    game = "classic"

    def __init__(self) -> None:
        self._hard = make_agent("hard")

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = self._hard.act(views, rng)
        distance, now, after = _analysis(views, "distance", "useful_count", "take_useful_count")
        distance, now, after = np.rint([FARTHEST * distance, TILES * now, TILES * after])
        actions[(actions == DRAW) & worth_widening(distance, now, after, views.stock_size)] = TAKE
        return actions


class PlayingOn(Agent):
    """Plays as another agent, but passes up an early finish when many tiles would free its okey."""

    game = "classic"

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self._agent, views, rng)
        distance, waits, keeps, discards = _analysis(
            views, "distance", "discard_useful_count", "discard_keeps", "discards_made"
        )
        promising = TILES * waits.max(1) * DISCARDS_PER_WAIT > MOST_DISCARDS * discards
        plays_on = (actions == DECLARE) & promising
        actions[plays_on] = waits.argmax(1)[plays_on]
        finished = (distance == 0) & (views.offered >= 0)
        actions[finished] = np.where(keeps[finished, OKEY], TAKE, DRAW)
        return actions


class Teacher(PlayingOn):
    """Both rules, on top of `hard`."""

    def __init__(self) -> None:
        super().__init__(Widening())
