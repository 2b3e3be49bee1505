"""Episodes at many tables as a Gymnasium vector environment, for one learner or for all seats."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv

from okey_env.core.episodes import EVERY_SEAT
from okey_env.core.jit import Array
from okey_env.core.turns import SEATS
from okey_env.errors import IllegalMoveError, as_integer, brief, checked_integer
from okey_env.rules.games import MOST_GAMES, integer_actions
from okey_env.rules.packed import joined
from okey_env.rules.view import Views, not_an_action
from okey_env.runtime.agent import Agent
from okey_env.runtime.config import EnvConfig, deals_to_play, seats_to_take
from okey_env.runtime.conventions import Outcomes, let_outcomes_through, own_seed, unit_box
from okey_env.runtime.episodes import Episodes, MaskAdvice
from okey_env.runtime.rendering import Display, checked_mode, new_metadata
from okey_env.runtime.threads import Threads

MOST_THREADS = 256
# Threads share out whole blocks. The size is fixed so that results do not depend on their number.
BLOCK_SIZE = 512
_FLAGS = ("terminated", "truncated", "illegal", "won", "over")

T = TypeVar("T")


class BatchEnv(VectorEnv[Array, Array, Array]):
    closed = True  # Until it is whole: Gymnasium 1.2 closes even one whose arguments were refused.

    def __init__(
        self,
        num_envs: int,
        opponents: Sequence[Agent],
        config: EnvConfig,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        threads: int,
    ) -> None:
        self._size = size = checked_integer("num_envs", num_envs, 1, MOST_GAMES)
        self._config, self._mode = config, _checked_autoreset(autoreset_mode)
        self._display, self.render_mode = Display(), checked_mode(render_mode)
        self._blocks = [
            (slice(start, start + BLOCK_SIZE), Episodes(count, opponents, config))
            for start in range(0, size, BLOCK_SIZE)
            for count in [min(BLOCK_SIZE, size - start)]
        ]
        threads = checked_integer("threads", threads, 1, MOST_THREADS)
        self._threads, self._advice = Threads(min(threads, len(self._blocks))), MaskAdvice()
        self._masks: Array | None = None
        self._seeded = self.closed = False
        self.metadata = new_metadata(autoreset_mode=self._mode)
        self.single_observation_space = unit_box(config.width)
        self.observation_space = unit_box(size, config.width)
        self.single_action_space = Discrete(config.actions)
        self.action_space = MultiDiscrete(np.full(size, config.actions))

    @property
    def num_envs(self) -> int:  # type: ignore[override]
        """It cannot be set: the tables are made once."""
        return self._size

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return self._mode

    def _table_seeds(self, seed: int) -> Sequence[int]:
        raise NotImplementedError

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        known = ("deal", "reset_mask", *(["seat"] if self._config.seat != EVERY_SEAT else []))
        deals = deals_to_play(self._config.ruleset, options, self._size, known)
        seats = seats_to_take(self._config, options, self._size)
        chosen = self._checked_reset_mask(options or {})
        seeds = [s if on else None for s, on in zip(self._seeds(seed), chosen, strict=True)]
        observations, masks = self._config.blanks(self._size)
        let_outcomes_through()

        def reset_block(rows: slice, block: Episodes) -> None:
            some, seated = np.flatnonzero(chosen[rows]), None if seats is None else seats[rows]
            block.reset(some, deals[rows], observations[rows], masks[rows], seated)

        for rows, block in self._blocks:
            block.seed(seeds[rows])
        self._seeded = True
        self._in_each_block(reset_block)
        return observations, self._show(masks)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._started()
        actions, size = self._checked_actions(actions), self._size
        observations, masks = self._config.blanks(self._size)
        all_learn = self._config.seat == EVERY_SEAT
        rewards = np.empty((size, SEATS) if all_learn else size)
        flags = terminated, truncated, illegal, won, over = np.zeros((len(_FLAGS), size), np.bool_)
        same_step = self._mode is AutoresetMode.SAME_STEP
        outcomes, finals = np.empty(size, object), np.empty(size if same_step else 0, object)
        final_masks = np.zeros_like(masks) if same_step else masks

        def step_block(rows: slice, block: Episodes) -> None:
            anything_ended = block.step(actions[rows], observations[rows], masks[rows])
            rewards[rows] = block.episodes["rewards"][:, slice(None) if all_learn else 0]
            if not anything_ended:
                return
            for flag, name in zip(flags, _FLAGS, strict=True):
                flag[rows] = block.episodes[name]
            decided = np.flatnonzero(over[rows] & ~illegal[rows])
            outcomes[rows][decided] = block.ruleset.game_class.outcomes(block.tables, decided)
            if same_step:
                ended = np.flatnonzero(terminated[rows] | truncated[rows])
                finals[rows][ended] = np.fromiter(observations[rows][ended], object)
                final_masks[rows][ended] = masks[rows][ended]
                block.restart(ended, observations[rows], masks[rows])

        self._in_each_block(step_block)
        info, ended = self._show(masks), terminated | truncated
        if not ended.any():
            return observations, rewards, terminated, truncated, info
        ending = _entry("outcome", outcomes.view(Outcomes), over & ~illegal)
        if not all_learn:
            ending |= _entry("is_success", won & over, over)
        ending |= _entry("illegal_action", illegal, illegal)
        if illegal.any():
            self._advice.give()
        if same_step:
            ending |= _entry("action_mask", final_masks, ended)
            ending = _entry("final_info", ending, ended) | _entry("final_obs", finals, ended)
        return observations, rewards, terminated, truncated, info | ending

    def action_masks(self) -> Array:
        return self._started().copy()

    def views(self) -> Views:
        """What each learner knows, for agents and for `Games.sample`."""
        self._started()
        ruleset, parts = self._config.ruleset, [block.views().packed for _, block in self._blocks]
        return Views(joined(parts, ruleset.loops.api.VIEW), ruleset.view_class)

    def state(self) -> Array:
        """Every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        return np.concatenate(self.map_blocks(lambda _, block: block.states()))

    def map_blocks(self, job: Callable[[slice, Episodes], T]) -> list[T]:
        """What a job makes of each block's rows and tables, on the environment's threads."""
        self._started()
        results: dict[int, T] = {}
        self._threads.run(
            lambda rows, block: results.update({rows.start: job(rows, block)}), self._blocks
        )
        return [results[rows.start] for rows, _ in self._blocks]

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each table, or in "human" mode a window on the first."""
        if self.render_mode in (None, "human"):
            self._display.show(self, self.views()[0])
            return None
        return tuple(self._display.show(self, view) for view in self.views())

    def close_extras(self, **kwargs: Any) -> None:
        self._display.close()
        self._threads.close()

    def _in_each_block(self, job: Callable[[slice, Episodes], None]) -> None:
        self._masks = None  # It stays so if an opponent raises, and a reset is needed.
        self._threads.run(job, self._blocks)

    def _seeds(self, given: object) -> Sequence[int | None]:
        first = as_integer(given)
        if first is not None and first >= 0:
            super().reset(seed=first)
            return self._table_seeds(first)
        listed = given.tolist() if isinstance(given, np.ndarray) else given
        listed = [None] * self._size if given is None else listed
        if not isinstance(listed, list | tuple) or len(listed) != self._size:
            raise ValueError(
                f"seed must be a whole number from 0, or a list of {self._size}, not {brief(given)}"
            )
        if all(seed is None for seed in listed):
            own = own_seed(self, self._seeded)
            return listed if own is None else self._table_seeds(own)
        seeds = [s if s is None else checked_integer("a seed", s, 0, 2**64) for s in listed]
        super().reset(seed=next(seed for seed in seeds if seed is not None))
        return seeds if self._seeded else [secrets.randbits(63) if s is None else s for s in seeds]

    def _checked_reset_mask(self, options: Mapping[str, Any]) -> Array:
        chosen = options.get("reset_mask", np.ones(self._size, np.bool_))
        if not isinstance(chosen, np.ndarray) or (chosen.dtype, chosen.shape) != (
            np.bool_,
            (self._size,),
        ):
            raise ValueError(
                f"'reset_mask' must be a bool array of shape ({self._size},), not {brief(chosen)}"
            )
        if not chosen.all():
            self._started()
        return chosen

    def _checked_actions(self, given: object) -> Array:
        actions, limit = integer_actions(given, self._size, "table"), self._config.actions
        if actions.min() < 0 or actions.max() >= limit:
            table = int(np.argmax((actions < 0) | (actions >= limit)))
            reason = not_an_action(actions[table], limit)
            raise IllegalMoveError(f"at table {table}, {reason}. Nothing has moved.")
        actions = actions.astype(np.int64)
        for rows, block in self._blocks if self._mode is AutoresetMode.DISABLED else ():
            if (ended := block.episodes["terminated"] | block.episodes["truncated"]).any():
                raise ResetNeeded(
                    f"the episode at table {rows.start + ended.argmax()} is over: "
                    "call reset(options={'reset_mask': ended}) first"
                )
        for rows, block in self._blocks if self._config.strict else ():
            block.refuse_masked(actions[rows], rows.start)
        return actions

    def _show(self, masks: Array) -> dict[str, Any]:
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        everywhere = np.ones(self._size, np.bool_)
        info = _entry("action_mask", masks.copy(), everywhere)
        if self._config.seat == EVERY_SEAT:
            seats = np.concatenate([block.observers() for _, block in self._blocks], dtype=np.int64)
            info |= _entry("seat", seats, everywhere)
        return info

    def _started(self) -> Array:
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks


def _entry(key: str, values: object, present: Array) -> dict[str, Any]:
    """Gymnasium's form for batched info: the values, and under `_key` the tables that have one.

    A key that no table has is left out, as Gymnasium does and as TorchRL needs.
    """
    return {key: values, f"_{key}": present.copy()} if present.any() else {}


def _checked_autoreset(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise ValueError(
            f"autoreset_mode must be 'NextStep', 'SameStep' or 'Disabled', not {brief(mode)}"
        ) from None
