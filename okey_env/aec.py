"""Okey for PettingZoo: four learners at one table, each with its own reward."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces

from okey_env.engine.rules.view import Views
from okey_env.engine.runtime.config import Dealer, checked_config, deals_to_play
from okey_env.engine.runtime.conventions import unit_box
from okey_env.engine.runtime.episodes import ONLY_ROW, Episodes, MaskAdvice
from okey_env.engine.runtime.rendering import Display, checked_mode, new_metadata
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.observation import observe
from okey_env.util.arrays import Array
from okey_env.util.errors import checked_integer, short_repr

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'okey_env.aec needs {error.name}: in the Okey folder, run pip install -e ".[pettingzoo]"'
    ) from error


PLAYERS = [f"player_{seat}" for seat in range(SEATS)]


def env(**options: Any) -> Any:
    """Return the environment. It takes the options of `Okey-v0`, except `opponents` and `seat`."""
    return OrderEnforcingWrapper(OkeyAECEnv(**options))


class OkeyAECEnv(AECEnv):  # type: ignore[misc]
    """One hand as an agent-environment cycle. `env` wraps it in PettingZoo's usual checks."""

    metadata = new_metadata(name="okey_v0", is_parallelizable=False)

    def __init__(
        self,
        observation: str = "tiles",
        reward: str | None = None,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        *,
        game: str = "classic",
        deals: Dealer | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        config = checked_config(
            get_ruleset(game),
            options,
            observation=observation,
            reward=reward,
            shaping=shaping,
            strict=strict,
            deals=deals,
        )
        self.render_mode = checked_mode(render_mode)
        self._display = Display()
        self._batch = Episodes(1, (), config)  # A batch of one, with no opponents.
        self._seeded = False
        self._observation = observation
        self._mask_advice = MaskAdvice()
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
        batch = self._batch
        # Unknown options are let through, since PettingZoo's own tests pass some.
        deals = deals_to_play(batch.ruleset, options, 1, known=None)
        if seed is not None or not self._seeded:
            seed = secrets.randbits(63) if seed is None else checked_integer("seed", seed, 0, 2**64)
            batch.seed([seed])
        self._seeded = True
        batch.reset(ONLY_ROW, deals, *batch.config.new_outputs(1))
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
        batch = self._batch
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        ended = batch.step(batch.one_action(action), *batch.config.new_outputs(1))
        episode = batch.episodes[0]
        self.rewards = dict(zip(PLAYERS, episode.rewards.tolist(), strict=True))
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        if ended:
            self.terminations = dict.fromkeys(PLAYERS, bool(episode.terminated))
            self.truncations = dict.fromkeys(PLAYERS, bool(episode.truncated))
            if episode.illegal:
                self.infos[mover] = {"illegal_action": True}
                self._mask_advice.give()
            else:
                outcome = batch.game(0).outcome
                self.infos = {player: {"outcome": outcome} for player in PLAYERS}
        self.agent_selection = PLAYERS[batch.observers()[0]]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        view = self.view(agent)
        mask = Views.of([view]).action_mask[0]
        return {"observation": observe(view, self._observation), "action_mask": mask}

    def view(self, agent: str) -> Any:
        """Return what one player knows, for agents and for `Games.sample`."""
        if agent not in PLAYERS:
            raise ValueError(f"unknown player {short_repr(agent)}: use {', '.join(PLAYERS)}")
        return self._batch.game(0).view(PLAYERS.index(agent))

    def state(self) -> Array:
        """Return every tile, for a critic, with seats counted from the opener."""
        state: Array = self._batch.ruleset.encode_states(self._batch.packed, np.zeros(1))[0]
        return state

    def render(self) -> Any:
        return self._display.show(self, self._batch.game(0), PLAYERS.index(self.agent_selection))

    def close(self) -> None:
        self._display.close()
