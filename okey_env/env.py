"""`Okey-v0`: one learner at one table, against three agents."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete

from okey_env.core.classic.table import ACTIONS
from okey_env.core.jit import Array
from okey_env.errors import IllegalMoveError, as_integer
from okey_env.observation import full_states, unit_box
from okey_env.rules.classic.view import View, not_an_action
from okey_env.running.agent import Opponents, make_opponents
from okey_env.running.episodes import Episodes, MaskAdvice
from okey_env.running.options import checked_options, deals_to_play
from okey_env.running.rendering import METADATA, Display


class OkeyEnv(gymnasium.Env[Array, Any]):
    """An episode is one hand. docs/environment.md describes the options."""

    metadata = METADATA

    def __init__(
        self,
        opponents: Opponents = "normal",
        seat: int | str = 0,
        observation: str = "tiles",
        reward: str = "win",
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._options = checked_options(seat, observation, reward, shaping, strict)
        self._display, self.render_mode = Display(render_mode), render_mode
        self._episodes = Episodes(1, make_opponents(opponents), self._options)
        self._advice = MaskAdvice()
        self._masks: Array | None = None
        self._running = False
        self.observation_space = unit_box(self._options.width)
        self.action_space = Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        deals = deals_to_play(options, 1)
        super().reset(seed=seed)
        self._episodes.seed([seed])
        self._running = False
        observations, masks = self._blanks()
        self._episodes.reset(deals, observations, masks)
        self._running = True
        return observations[0], self._show(masks)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._running:
            self._started()
            raise IllegalMoveError("the episode is over: call reset() to start another")
        episodes, actions = self._episodes, as_actions(action)
        if self._options.strict:
            episodes.refuse_masked(actions)
        self._running = False  # It stays so if an opponent raises.
        observations, masks = self._blanks()
        ended = episodes.step(actions, observations, masks)
        reward, info = episodes.chairs["reward"].item(), self._show(masks)
        if not ended:
            self._running = True
            return observations[0], reward, False, False, info
        chair = episodes.chairs[0]
        info["is_success"] = bool(episodes.won()[0])
        if chair.illegal:
            info["illegal_action"] = True
            self._advice.give()
        else:
            info["outcome"] = episodes.game(0).outcome
        return observations[0], reward, bool(chair.terminated), bool(chair.truncated), info

    def action_masks(self) -> Array:
        """1 for each action on offer."""
        mask: Array = self._started()[0].copy()
        return mask

    def view(self) -> View:
        """What the learner knows, for agents and for `sample_game`."""
        self._started()
        return self._episodes.view(0)

    def state(self) -> Array:
        """Every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        self._started()
        state: Array = full_states(self._episodes.tables, self._episodes.chairs["seat"])[0]
        return state

    def render(self) -> Any:
        return self._display.show(self.view())

    def close(self) -> None:
        self._display.close()

    def _blanks(self) -> tuple[Array, Array]:
        return np.empty((1, self._options.width), np.float32), np.empty((1, ACTIONS), np.int8)

    def _show(self, masks: Array) -> dict[str, Any]:
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        return {"action_mask": masks[0].copy()}

    def _started(self) -> Array:
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks


def as_actions(action: object) -> Array:
    """One action as a batch. A masked action loses, but what is no action at all is a bug."""
    number = as_integer(action)
    if number is None or not 0 <= number < ACTIONS:
        raise IllegalMoveError(f"{not_an_action(action)}. Nothing has moved.")
    return np.array([number], np.int64)
