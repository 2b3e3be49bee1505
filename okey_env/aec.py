"""Okey for PettingZoo: four learners at one table, each with its own reward."""

from typing import Any

import numpy as np
from gymnasium import spaces

from okey_env.core.classic.state import STATE_WIDTH
from okey_env.core.classic.table import ACTIONS, SEATS
from okey_env.core.jit import Array
from okey_env.env import as_actions
from okey_env.errors import brief, checked_integer
from okey_env.observation import full_states, observe, unit_box
from okey_env.rules.classic.view import View, Views
from okey_env.running.episodes import Episodes, MaskAdvice
from okey_env.running.options import checked_options, deals_to_play
from okey_env.running.rendering import METADATA, Display

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"okey_env.aec needs {error.name}: in the Okey folder, run pip install -e '.[pettingzoo]'"
    ) from error

__all__ = ["env"]

PLAYERS = [f"player_{seat}" for seat in range(SEATS)]


def env(**options: Any) -> Any:
    """Takes `observation`, `reward`, `shaping`, `strict` and `render_mode`, as `Okey-v0` does."""
    return OrderEnforcingWrapper(OkeyAECEnv(**options))


class OkeyAECEnv(AECEnv):  # type: ignore[misc]
    metadata = METADATA | {"name": "okey_v0", "is_parallelizable": False}

    def __init__(
        self,
        observation: str = "tiles",
        reward: str = "win",
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._options = checked_options(0, observation, reward, shaping, strict)
        self._display, self.render_mode = Display(render_mode), render_mode
        self._episodes = Episodes(1, (), self._options)  # Its chair follows the turn.
        self._observation, self._advice = observation, MaskAdvice()
        self.possible_agents = list(PLAYERS)
        self.action_spaces = {player: spaces.Discrete(ACTIONS) for player in PLAYERS}
        self.observation_spaces = {
            player: spaces.Dict(
                observation=unit_box(self._options.width),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for player in PLAYERS
        }
        self.state_space = unit_box(STATE_WIDTH)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        deals = deals_to_play(options, 1, ignore_unknown=True)  # PettingZoo's tests pass some.
        self._episodes.seed([seed if seed is None else checked_integer("seed", seed, 0, 2**64)])
        self._episodes.deal(deals)
        self.agents = list(PLAYERS)
        self.agent_selection = PLAYERS[0]
        self.rewards = dict.fromkeys(PLAYERS, 0.0)
        self._cumulative_rewards = dict.fromkeys(PLAYERS, 0.0)
        self.terminations = dict.fromkeys(PLAYERS, False)
        self.truncations = dict.fromkeys(PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {player: {} for player in PLAYERS}
        self._standings = [self._episodes.standing(seat) for seat in range(SEATS)]
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        mover, episodes = self.agent_selection, self._episodes
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        actions = as_actions(action)
        if self._options.strict:
            episodes.refuse_masked(actions)
        episodes.move(actions)

        before, self._standings = self._standings, [episodes.standing(s) for s in range(SEATS)]
        self.rewards = {p: self._standings[s] - before[s] for s, p in enumerate(PLAYERS)}
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        game = episodes.game(0)
        if outcome := game.outcome:
            self.terminations = dict.fromkeys(PLAYERS, not outcome.truncated)
            self.truncations = dict.fromkeys(PLAYERS, outcome.truncated)
            if episodes.chairs["illegal"][0]:
                self.infos[mover] = {"illegal_action": True}
                self._advice.give()
            else:
                self.infos = {player: {"outcome": outcome} for player in PLAYERS}
        episodes.chairs["seat"] = game.seat
        self.agent_selection = PLAYERS[game.seat]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        view = self.view(agent)
        mask = Views.of([view]).action_mask[0]
        return {"observation": observe(view, self._observation), "action_mask": mask}

    def view(self, agent: str) -> View:
        """What one player knows, for agents and for `sample_game`."""
        if agent not in PLAYERS:
            raise ValueError(f"unknown player {brief(agent)}: use {', '.join(PLAYERS)}")
        return self._episodes.game(0).view(PLAYERS.index(agent))

    def state(self) -> Array:
        """Every tile, for a critic, with seats counted from the opener."""
        state: Array = full_states(self._episodes.tables, [0])[0]
        return state

    def render(self) -> Any:
        return self._display.show(self.view(self.agent_selection))

    def close(self) -> None:
        self._display.close()
