"""`Okey-v0` and `Okey101-v0`: one learner at one table, against three agents."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete

from okey_env.engine.runtime.agent import AgentSpecs, make_opponents
from okey_env.engine.runtime.config import (
    Dealer,
    checked_config,
    checked_seat_option,
    deals_to_play,
    seats_to_take,
)
from okey_env.engine.runtime.conventions import let_outcomes_through, own_seed, unit_box
from okey_env.engine.runtime.episodes import ONLY_ROW, Episodes, MaskAdvice
from okey_env.engine.runtime.rendering import Display, checked_mode, new_metadata
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError


class OkeyEnv(gymnasium.Env[Array, Any]):
    """An episode is one hand. docs/environment.md describes the arguments.

    `options` are those of the game: `partners`, `rising` and the house rules.
    """

    metadata = new_metadata()

    def __init__(
        self,
        opponents: AgentSpecs = "normal",
        seat: int | str = 0,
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
        config = checked_config(
            get_ruleset(game),
            options,
            observation=observation,
            reward=reward,
            shaping=shaping,
            strict=strict,
            deals=deals,
            seat=checked_seat_option(seat),
        )
        self.render_mode = checked_mode(render_mode)
        self._display = Display()
        self._batch = Episodes(1, make_opponents(opponents, game), config)  # A batch of one.
        self._mask_advice = MaskAdvice()
        self._masks: Array | None = None  # None until the first reset.
        self._seeded = False
        self._running = False
        self.metadata = new_metadata()
        self.observation_space = unit_box(config.width)
        self.action_space = Discrete(config.ruleset.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        batch = self._batch
        deals = deals_to_play(batch.ruleset, options, 1)
        seats = seats_to_take(batch.config, options, 1)
        super().reset(seed=seed)
        batch.seed([own_seed(self, self._seeded) if seed is None else seed])
        self._seeded = True
        let_outcomes_through()
        observations, masks = batch.config.new_outputs(1)
        self._running = False  # It stays so if an opponent raises.
        batch.reset(ONLY_ROW, deals, observations, masks, seats)
        self._running = True
        return observations[0], self._publish(masks)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._running:
            self._current_masks()
            raise IllegalMoveError("the episode is over: call reset() to start another")
        batch = self._batch
        actions = batch.one_action(action)
        observations, masks = batch.config.new_outputs(1)
        self._running = False  # It stays so if an opponent raises.
        has_ended = batch.step(actions, observations, masks)
        reward = batch.episodes["rewards"].item(0)
        info = self._publish(masks)
        if not has_ended:
            self._running = True
            return observations[0], reward, False, False, info
        episode = batch.episodes[0]
        info["is_success"] = bool(episode.won)
        if episode.illegal:
            info["illegal_action"] = True
            self._mask_advice.give()
        else:
            info["outcome"] = batch.game(0).outcome
        return observations[0], reward, bool(episode.terminated), bool(episode.truncated), info

    def action_masks(self) -> Array:
        """Return a 1 for each action that may be played."""
        mask: Array = self._current_masks()[0].copy()
        return mask

    def view(self) -> Any:
        """Return what the learner knows, for agents and for `Games.sample`."""
        self._current_masks()
        return self._batch.views()[0]

    def state(self) -> Array:
        """Return every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        self._current_masks()
        state: Array = self._batch.states()[0]
        return state

    def render(self) -> Any:
        self._current_masks()
        return self._display.show(self, self._batch.game(0), self._batch.observers()[0])

    def close(self) -> None:
        self._display.close()

    def _publish(self, masks: Array) -> dict[str, Any]:
        """Keep the new mask, show the window if there is one, and return the step's info."""
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        return {"action_mask": masks[0].copy()}

    def _current_masks(self) -> Array:
        """Return the mask as a batch of one, or raise `ResetNeeded` before the first reset."""
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks
