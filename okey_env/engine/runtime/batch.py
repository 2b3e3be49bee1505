"""Episodes at many tables as a Gymnasium vector environment, for one learner or for all seats."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv

from okey_env.engine.kernels.episodes import EVERY_SEAT
from okey_env.engine.rules.packed import joined
from okey_env.engine.rules.view import Views, not_an_action
from okey_env.engine.runtime.agent import Agent
from okey_env.engine.runtime.config import EnvConfig, deals_to_play, seats_to_take
from okey_env.engine.runtime.conventions import Outcomes, let_outcomes_through, own_seed, unit_box
from okey_env.engine.runtime.episodes import Episodes, MaskAdvice
from okey_env.engine.runtime.games import MAX_GAMES, integer_actions
from okey_env.engine.runtime.rendering import Display, checked_mode, new_metadata
from okey_env.engine.runtime.threads import Threads
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, as_integer, checked_integer, short_repr

MAX_THREADS = 256
# Threads share out whole blocks. The size is fixed so that results do not depend on their number.
BLOCK_SIZE = 512

T = TypeVar("T")


class _Endings(NamedTuple):
    """How each environment's episode stands after a step. The names are those of `EPISODE`."""

    terminated: Array
    truncated: Array
    illegal: Array
    won: Array
    over: Array


class BatchEnv(VectorEnv[Array, Array, Array]):
    """The base of the vector and self-play environments. It keeps its episodes in blocks."""

    # Gymnasium 1.2 closes even an environment whose arguments were refused, unless it is closed.
    closed = True

    def __init__(
        self,
        num_envs: int,
        opponents: Sequence[Agent],
        config: EnvConfig,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        threads: int,
    ) -> None:
        self._size = size = checked_integer("num_envs", num_envs, 1, MAX_GAMES)
        self._config = config
        self._mode = _checked_autoreset(autoreset_mode)
        self.render_mode = checked_mode(render_mode)
        self._display = Display()
        self._blocks: list[tuple[slice, Episodes]] = []
        for start in range(0, size, BLOCK_SIZE):
            stop = min(start + BLOCK_SIZE, size)
            self._blocks.append((slice(start, stop), Episodes(stop - start, opponents, config)))
        threads = checked_integer("threads", threads, 1, MAX_THREADS)
        self._threads = Threads(min(threads, len(self._blocks)))
        self._mask_advice = MaskAdvice()
        self._masks: Array | None = None  # None while a reset is needed.
        self._seeded = False
        self.closed = False
        self.metadata = new_metadata(autoreset_mode=self._mode)
        self.single_observation_space = unit_box(config.width)
        self.observation_space = unit_box(size, config.width)
        self.single_action_space = Discrete(config.actions)
        self.action_space = MultiDiscrete(np.full(size, config.actions))

    @property
    def num_envs(self) -> int:  # type: ignore[override]
        """The number of environments, which cannot be changed."""
        return self._size

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return self._mode

    def _seeds_from(self, seed: int) -> Sequence[int]:
        """Return each environment's seed, when `reset` is given one for all."""
        raise NotImplementedError

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        known = ("deal", "reset_mask") if self._all_learn else ("deal", "reset_mask", "seat")
        deals = deals_to_play(self._config.ruleset, options, self._size, known)
        seats = seats_to_take(self._config, options, self._size)
        chosen = self._checked_reset_mask(options or {})
        seeds = [
            new_seed if is_chosen else None
            for new_seed, is_chosen in zip(self._seeds_for_reset(seed), chosen, strict=True)
        ]
        observations, masks = self._config.new_outputs(self._size)
        let_outcomes_through()

        def reset_block(rows: slice, block: Episodes) -> None:
            block_seats = None if seats is None else seats[rows]
            to_reset = np.flatnonzero(chosen[rows])
            block.reset(to_reset, deals[rows], observations[rows], masks[rows], block_seats)

        for rows, block in self._blocks:
            block.seed(seeds[rows])
        self._seeded = True
        self._move_blocks(reset_block)
        return observations, self._publish(masks)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._current_masks()
        actions = self._checked_actions(actions)
        size = self._size
        observations, masks = self._config.new_outputs(size)
        rewards = np.empty((size, SEATS) if self._all_learn else size)
        endings = _Endings(*np.zeros((len(_Endings._fields), size), np.bool_))
        outcomes = np.empty(size, object)
        restarts_at_once = self._mode is AutoresetMode.SAME_STEP
        final_observations = np.empty(size if restarts_at_once else 0, object)
        final_masks = np.zeros_like(masks) if restarts_at_once else masks

        def step_block(rows: slice, block: Episodes) -> None:
            ended_count = block.step(actions[rows], observations[rows], masks[rows])
            by_seat = block.episodes["rewards"]
            rewards[rows] = by_seat if self._all_learn else by_seat[:, 0]
            if not ended_count:
                return
            for flags, name in zip(endings, _Endings._fields, strict=True):
                flags[rows] = block.episodes[name]
            played_out = np.flatnonzero(endings.over[rows] & ~endings.illegal[rows])
            outcomes[rows][played_out] = block.ruleset.game_class.outcomes(block.packed, played_out)
            if restarts_at_once:
                ended = np.flatnonzero(endings.terminated[rows] | endings.truncated[rows])
                final_observations[rows][ended] = np.fromiter(observations[rows][ended], object)
                final_masks[rows][ended] = masks[rows][ended]
                block.restart(ended, observations[rows], masks[rows])

        self._move_blocks(step_block)
        info = self._publish(masks)
        ended = endings.terminated | endings.truncated
        if ended.any():
            final_info = self._ending_info(endings, outcomes)
            if restarts_at_once:
                final_info |= _info_entry("action_mask", final_masks, ended)
                info |= _info_entry("final_info", final_info, ended)
                info |= _info_entry("final_obs", final_observations, ended)
            else:
                info |= final_info
        return observations, rewards, endings.terminated, endings.truncated, info

    def action_masks(self) -> Array:
        return self._current_masks().copy()

    def views(self) -> Views:
        """Return what each learner knows, for agents and for `Games.sample`."""
        self._current_masks()
        ruleset = self._config.ruleset
        parts = [block.views().packed for _, block in self._blocks]
        return Views(joined(parts, ruleset.loops.api.VIEW), ruleset.view_class)

    def state(self) -> Array:
        """Return every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        return np.concatenate(self.map_blocks(lambda _, block: block.states()))

    def map_blocks(self, job: Callable[[slice, Episodes], T]) -> list[T]:
        """Return `job(rows, block)` for each block, computed on the environment's threads."""
        self._current_masks()
        results: dict[int, T] = {}

        def run(rows: slice, block: Episodes) -> None:
            results[rows.start] = job(rows, block)

        self._threads.run(run, self._blocks)
        return [results[rows.start] for rows, _ in self._blocks]

    def render(self) -> tuple[Any, ...] | None:
        """Return a frame for each environment, or in "human" mode show the first in a window."""
        self._current_masks()
        frames = (
            self._display.show(self, block.game(row), seat)
            for _, block in self._blocks
            for row, seat in enumerate(block.observers())
        )
        if self.render_mode in (None, "human"):
            next(frames)
            return None
        return tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        self._display.close()
        self._threads.close()

    @property
    def _all_learn(self) -> bool:
        return self._config.seat == EVERY_SEAT

    def _move_blocks(self, job: Callable[[slice, Episodes], None]) -> None:
        self._masks = None  # If an opponent raises, it stays None until the next reset.
        self._threads.run(job, self._blocks)

    def _ending_info(self, endings: _Endings, outcomes: Array) -> dict[str, Any]:
        """Return the info about the episodes that have ended."""
        info = _info_entry("outcome", outcomes.view(Outcomes), endings.over & ~endings.illegal)
        if not self._all_learn:
            info |= _info_entry("is_success", endings.won & endings.over, endings.over)
        if endings.illegal.any():
            info |= _info_entry("illegal_action", endings.illegal, endings.illegal)
            self._mask_advice.give()
        return info

    def _seeds_for_reset(self, given: object) -> Sequence[int | None]:
        """Return each environment's new seed, or None for one that goes on with its deals."""
        for_all = as_integer(given)
        if for_all is not None and for_all >= 0:
            super().reset(seed=for_all)
            return self._seeds_from(for_all)
        listed = given.tolist() if isinstance(given, np.ndarray) else given
        if given is None:
            listed = [None] * self._size
        if not isinstance(listed, list | tuple) or len(listed) != self._size:
            raise ValueError(
                f"seed must be a whole number from 0, or a list of {self._size}, "
                f"not {short_repr(given)}"
            )
        if all(seed is None for seed in listed):
            own = own_seed(self, self._seeded)
            return listed if own is None else self._seeds_from(own)
        seeds = [
            None if seed is None else checked_integer("a seed", seed, 0, 2**64) for seed in listed
        ]
        super().reset(seed=next(seed for seed in seeds if seed is not None))
        if self._seeded:
            return seeds
        return [secrets.randbits(63) if seed is None else seed for seed in seeds]

    def _checked_reset_mask(self, options: Mapping[str, Any]) -> Array:
        """Return which environments to reset. Before the first reset, that must be all of them."""
        chosen = options.get("reset_mask", np.ones(self._size, np.bool_))
        shape = (self._size,)
        if not isinstance(chosen, np.ndarray) or chosen.dtype != np.bool_ or chosen.shape != shape:
            raise ValueError(
                f"'reset_mask' must be a bool array of shape {shape}, not {short_repr(chosen)}"
            )
        if not chosen.all():
            self._current_masks()
        return chosen

    def _checked_actions(self, given: object) -> Array:
        """Return the actions as int64, or raise before any environment has moved."""
        actions = integer_actions(given, self._size, "table")
        limit = self._config.actions
        if actions.min() < 0 or actions.max() >= limit:
            env_index = int(np.argmax((actions < 0) | (actions >= limit)))
            reason = not_an_action(actions[env_index], limit)
            raise IllegalMoveError(f"at table {env_index}, {reason}. Nothing has moved.")
        actions = actions.astype(np.int64)
        if self._mode is AutoresetMode.DISABLED:
            self._refuse_ended_episodes()
        if self._config.strict:
            for rows, block in self._blocks:
                block.refuse_masked(actions[rows], rows.start)
        return actions

    def _refuse_ended_episodes(self) -> None:
        for rows, block in self._blocks:
            ended = block.episodes["terminated"] | block.episodes["truncated"]
            if ended.any():
                raise ResetNeeded(
                    f"the episode at table {rows.start + ended.argmax()} is over: "
                    "call reset(options={'reset_mask': ended}) first"
                )

    def _publish(self, masks: Array) -> dict[str, Any]:
        """Keep the new masks, show the window if there is one, and return the step's info."""
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        everywhere = np.ones(self._size, np.bool_)
        info = _info_entry("action_mask", masks.copy(), everywhere)
        if self._all_learn:
            seats = np.concatenate([block.observers() for _, block in self._blocks], dtype=np.int64)
            info |= _info_entry("seat", seats, everywhere)
        return info

    def _current_masks(self) -> Array:
        """Return the masks, or raise `ResetNeeded` if no episodes are running."""
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks


def _info_entry(key: str, values: object, present: Array) -> dict[str, Any]:
    """Return Gymnasium's form of a batched info: the values, and under `_key` who has one.

    A key that no environment has is left out, as Gymnasium does and as TorchRL needs.
    """
    return {key: values, f"_{key}": present.copy()} if present.any() else {}


def _checked_autoreset(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise ValueError(
            f"autoreset_mode must be 'NextStep', 'SameStep' or 'Disabled', not {short_repr(mode)}"
        ) from None
