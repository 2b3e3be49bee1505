"""`Okey-v0` and `Okey101-v0`: one learner at one table, against three agents."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete

from okey_env.core.jit import Array
from okey_env.errors import IllegalMoveError
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import AgentSpecs, make_opponents
from okey_env.runtime.config import (
    GAMES_OWN_REWARD,
    Dealer,
    checked_config,
    checked_seat_option,
    deals_to_play,
    seats_to_take,
)
from okey_env.runtime.conventions import let_outcomes_through, own_seed, unit_box
from okey_env.runtime.episodes import ONLY_TABLE, Episodes, MaskAdvice
from okey_env.runtime.rendering import Display, checked_mode, new_metadata


class OkeyEnv(gymnasium.Env[Array, Any]):
    """An episode is one hand. docs/environment.md describes the options."""

    metadata = new_metadata()

    def __init__(
        self,
        opponents: AgentSpecs = "normal",
        seat: int | str = 0,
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
        variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
        config = checked_config(
            *(variant, observation, reward, shaping, strict, deals),
            seat=checked_seat_option(seat),
        )
        self._display, self.render_mode = Display(), checked_mode(render_mode)
        self._table = Episodes(1, make_opponents(opponents, game), config)
        self._advice = MaskAdvice()
        self._masks: Array | None = None
        self._seeded = self._running = False
        self.metadata = new_metadata()
        self.observation_space = unit_box(config.width)
        self.action_space = Discrete(config.ruleset.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        deals = deals_to_play(self._table.ruleset, options, 1)
        seats = seats_to_take(self._table.config, options, 1)
        super().reset(seed=seed)
        self._table.seed([own_seed(self, self._seeded) if seed is None else seed])
        self._seeded, self._running = True, False
        let_outcomes_through()
        observations, masks = self._table.config.blanks(1)
        self._table.reset(ONLY_TABLE, deals, observations, masks, seats)
        self._running = True
        return observations[0], self._show(masks)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._running:
            self._started()
            raise IllegalMoveError("the episode is over: call reset() to start another")
        table = self._table
        actions, (observations, masks) = table.one_action(action), table.config.blanks(1)
        self._running = False  # It stays so if an opponent raises.
        ended = table.step(actions, observations, masks)
        reward, info = table.episodes["rewards"].item(0), self._show(masks)
        if not ended:
            self._running = True
            return observations[0], reward, False, False, info
        episode = table.episodes[0]
        info["is_success"] = bool(episode.won)
        if episode.illegal:
            info["illegal_action"] = True
            self._advice.give()
        else:
            info["outcome"] = table.games[0].outcome
        return observations[0], reward, bool(episode.terminated), bool(episode.truncated), info

    def action_masks(self) -> Array:
        """1 for each action on offer."""
        mask: Array = self._started()[0].copy()
        return mask

    def view(self) -> Any:
        """What the learner knows, for agents and for `Games.sample`."""
        self._started()
        return self._table.views()[0]

    def state(self) -> Array:
        """Every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        self._started()
        state: Array = self._table.states()[0]
        return state

    def render(self) -> Any:
        return self._display.show(self, self.view())

    def close(self) -> None:
        self._display.close()

    def _show(self, masks: Array) -> dict[str, Any]:
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        return {"action_mask": masks[0].copy()}

    def _started(self) -> Array:
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks
