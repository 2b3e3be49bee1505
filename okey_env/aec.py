"""Okey for PettingZoo: four learners at one table, each with its own reward."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces

from okey_env.core.jit import Array
from okey_env.core.turns import SEATS
from okey_env.errors import brief, checked_integer
from okey_env.observation import observe
from okey_env.rules.variant import Variant
from okey_env.rules.view import Views
from okey_env.runtime.config import GAMES_OWN_REWARD, Dealer, checked_config, deals_to_play
from okey_env.runtime.conventions import unit_box
from okey_env.runtime.episodes import ONLY_TABLE, Episodes, MaskAdvice
from okey_env.runtime.rendering import Display, checked_mode, new_metadata

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'okey_env.aec needs {error.name}: in the Okey folder, run pip install -e ".[pettingzoo]"'
    ) from error

__all__ = ["env"]

PLAYERS = [f"player_{seat}" for seat in range(SEATS)]


def env(**options: Any) -> Any:
    """Takes the options of `Okey-v0`, but for `opponents` and `seat`."""
    return OrderEnforcingWrapper(OkeyAECEnv(**options))


class OkeyAECEnv(AECEnv):  # type: ignore[misc]
    metadata = new_metadata(name="okey_v0", is_parallelizable=False)

    def __init__(
        self,
        observation: str = "tiles",
        reward: str = GAMES_OWN_REWARD,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        *,
        game: str = "classic",
        deals: Dealer | None = None,
        partners: bool = False,
        rising: bool = False,
        **house_rules: Any,
    ) -> None:
        super().__init__()
        variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
        config = checked_config(variant, observation, reward, shaping, strict, deals)
        self._display, self.render_mode = Display(), checked_mode(render_mode)
        self._table, self._seeded = Episodes(1, (), config), False
        self._observation, self._advice = observation, MaskAdvice()
        name = f"okey{config.ruleset.name.removeprefix('classic')}_v0"
        self.metadata = new_metadata(name=name, is_parallelizable=False)
        self.possible_agents = list(PLAYERS)
        self.action_spaces = {player: spaces.Discrete(config.actions) for player in PLAYERS}
        self.observation_spaces = {
            player: spaces.Dict(
                observation=unit_box(config.width),
                action_mask=spaces.Box(0, 1, (config.actions,), np.int8),
            )
            for player in PLAYERS
        }
        self.state_space = unit_box(config.ruleset.state_width)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        table = self._table
        deals = deals_to_play(
            table.ruleset, options, 1, known=None
        )  # PettingZoo's tests pass more.
        if seed is not None or not self._seeded:
            seed = secrets.randbits(63) if seed is None else checked_integer("seed", seed, 0, 2**64)
            table.seed([seed])
        self._seeded = True
        table.reset(ONLY_TABLE, deals, *table.config.blanks(1))
        self.agents = list(PLAYERS)
        self.agent_selection = PLAYERS[0]
        self.rewards = dict.fromkeys(PLAYERS, 0.0)
        self._cumulative_rewards = dict.fromkeys(PLAYERS, 0.0)
        self.terminations = dict.fromkeys(PLAYERS, False)
        self.truncations = dict.fromkeys(PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {player: {} for player in PLAYERS}
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        mover, table = self.agent_selection, self._table
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        ended = table.step(table.one_action(action), *table.config.blanks(1))
        episode = table.episodes[0]
        self.rewards = dict(zip(PLAYERS, episode.rewards.tolist(), strict=True))
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        if ended:
            self.terminations = dict.fromkeys(PLAYERS, bool(episode.terminated))
            self.truncations = dict.fromkeys(PLAYERS, bool(episode.truncated))
            if episode.illegal:
                self.infos[mover] = {"illegal_action": True}
                self._advice.give()
            else:
                outcome = table.games[0].outcome
                self.infos = {player: {"outcome": outcome} for player in PLAYERS}
        self.agent_selection = PLAYERS[table.observers()[0]]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        view = self.view(agent)
        mask = Views.of([view]).action_mask[0]
        return {"observation": observe(view, self._observation), "action_mask": mask}

    def view(self, agent: str) -> Any:
        """What one player knows, for agents and for `Games.sample`."""
        if agent not in PLAYERS:
            raise ValueError(f"unknown player {brief(agent)}: use {', '.join(PLAYERS)}")
        return self._table.games[0].view(PLAYERS.index(agent))

    def state(self) -> Array:
        """Every tile, for a critic, with seats counted from the opener."""
        state: Array = self._table.ruleset.states(self._table.tables, np.zeros(1))[0]
        return state

    def render(self) -> Any:
        return self._display.show(self, self.view(self.agent_selection))

    def close(self) -> None:
        self._display.close()
