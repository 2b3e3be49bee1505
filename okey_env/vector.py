"""`Okey-v0` at many tables at once, stepped in compiled loops."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv

from okey_env.core.classic.table import ACTIONS
from okey_env.core.jit import Array
from okey_env.errors import IllegalMoveError, as_integer, brief, checked_integer
from okey_env.observation import full_states, unit_box
from okey_env.rules.classic.view import Views, not_an_action
from okey_env.running.agent import Opponents, make_opponents
from okey_env.running.episodes import Episodes, MaskAdvice
from okey_env.running.options import checked_options, deals_to_play
from okey_env.running.rendering import METADATA, Display

MOST_TABLES = 1_000_000
MOST_THREADS = 256
# Threads share out whole rooms. The size is fixed so that results do not depend on their number.
ROOM_SIZE = 512


class OkeyVectorEnv(VectorEnv[Array, Array, Array]):
    """The options are `OkeyEnv`'s, with `autoreset_mode` and `threads`."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Opponents = "normal",
        seat: int | str = 0,
        observation: str = "tiles",
        reward: str = "win",
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
    ) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._display, self.render_mode = Display(render_mode), render_mode
        self.num_envs = size = checked_integer("num_envs", num_envs, 1, MOST_TABLES)
        self._threads = checked_integer("threads", threads, 1, MOST_THREADS)
        self._options = checked_options(seat, observation, reward, shaping, strict)
        self.metadata = METADATA | {"autoreset_mode": _checked_mode(autoreset_mode)}
        agents = make_opponents(opponents)
        self._rooms = [
            (slice(start, start + ROOM_SIZE), Episodes(count, agents, self._options))
            for start in range(0, size, ROOM_SIZE)
            for count in [min(ROOM_SIZE, size - start)]
        ]
        self._advice = MaskAdvice()
        self._masks: Array | None = None
        self.single_observation_space = unit_box(self._options.width)
        self.observation_space = unit_box(size, self._options.width)
        self.single_action_space = Discrete(ACTIONS)
        self.action_space = MultiDiscrete(np.full(size, ACTIONS))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Table i gets `seed + i`, and then the deals that a single environment would."""
        seeds, deals = self._checked_seeds(seed), deals_to_play(options, self.num_envs)
        super().reset(seed=seeds[0])
        observations, masks = self._blanks()

        def reset_room(rows: slice, room: Episodes) -> None:
            room.seed(seeds[rows])
            room.reset(deals[rows], observations[rows], masks[rows])

        self._in_each_room(reset_room)
        return observations, self._show(masks)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._started()
        actions = self._checked_actions(actions)
        observations, masks = self._blanks()
        rewards = np.empty(self.num_envs)
        terminated, truncated, illegal, won = np.zeros((4, self.num_envs), np.bool_)
        same_step = self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
        finals = np.full(self.num_envs if same_step else 0, None)

        def step_room(rows: slice, room: Episodes) -> None:
            ended = room.step(actions[rows], observations[rows], masks[rows])
            rewards[rows] = room.chairs["reward"]
            if not ended:
                return
            terminated[rows], truncated[rows] = room.chairs["terminated"], room.chairs["truncated"]
            illegal[rows], won[rows] = room.chairs["illegal"], room.won()
            if same_step:
                for row in rows.start + np.flatnonzero(terminated[rows] | truncated[rows]):
                    finals[row] = observations[row].copy()
                room.restart_ended(observations[rows], masks[rows])

        self._in_each_room(step_room)
        info, ended = self._show(masks), terminated | truncated
        if ended.any():
            ending = _entry("is_success", won & ended, ended)
            if illegal.any():
                ending |= _entry("illegal_action", illegal, illegal)
                self._advice.give()
            if same_step:
                ending = _entry("final_info", ending, ended) | _entry("final_obs", finals, ended)
            info |= ending
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Array:
        return self._started().copy()

    def set_opponents(self, opponents: Opponents) -> None:
        """Seat other opponents at every table, from the next move on."""
        agents = make_opponents(opponents)
        for _, room in self._rooms:
            room.opponents = agents

    def views(self) -> Views:
        """What each learner knows, for agents and for `sample_game`."""
        self._started()
        return Views(np.concatenate([room.sights() for _, room in self._rooms]))

    def state(self) -> Array:
        """Every tile, hidden ones included, for a critic. See `observation.STATE_SLICES`."""
        self._started()
        return np.concatenate(
            [full_states(room.tables, room.chairs["seat"]) for _, room in self._rooms]
        )

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each table, or in "human" mode a window on the first."""
        if self.render_mode in (None, "human"):
            self._display.show(self.views()[0])
            return None
        return tuple(map(self._display.show, self.views()))

    def close_extras(self, **kwargs: Any) -> None:
        self._display.close()
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pool": None}

    def _in_each_room(self, job: Callable[[slice, Episodes], None]) -> None:
        self._masks = None  # It stays so if an opponent raises, and a reset is needed.
        threads = min(self._threads, len(self._rooms))

        def do_share(thread: int) -> None:
            for rows, room in self._rooms[thread::threads]:
                job(rows, room)

        if threads == 1:
            do_share(0)
            return
        self._pool = self._pool or ThreadPoolExecutor(threads - 1)
        shares = [self._pool.submit(do_share, thread) for thread in range(1, threads)]
        try:
            do_share(0)
        finally:
            wait(shares)
        for share in shares:
            share.result()

    def _checked_seeds(self, seed: object) -> list[int | None]:
        first = as_integer(seed)
        if seed is None:
            return [None] * self.num_envs
        if first is not None and first >= 0:
            return list(range(first, first + self.num_envs))
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if isinstance(seed, list | tuple) and len(seed) == self.num_envs:
            return [s if s is None else checked_integer("a seed", s, 0, 2**64) for s in seed]
        raise ValueError(
            f"seed must be a whole number from 0, or a list of {self.num_envs}, not {brief(seed)}"
        )

    def _checked_actions(self, given: object) -> Array:
        try:
            actions = np.asarray(given)
        except ValueError:  # Rows of unequal length.
            actions = np.asarray(given, object)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"actions must be integers of shape ({self.num_envs},), "
                f"not {actions.dtype} of shape {actions.shape}. Nothing has moved."
            )
        if actions.min() < 0 or actions.max() >= ACTIONS:
            table = int(np.argmax((actions < 0) | (actions >= ACTIONS)))
            reason = not_an_action(actions[table])
            raise IllegalMoveError(f"at table {table}, {reason}. Nothing has moved.")
        actions = actions.astype(np.int64)
        for rows, room in self._rooms if self._options.strict else ():
            room.refuse_masked(actions[rows], rows.start)
        return actions

    def _blanks(self) -> tuple[Array, Array]:
        observations = np.empty((self.num_envs, self._options.width), np.float32)
        return observations, np.empty((self.num_envs, ACTIONS), np.int8)

    def _show(self, masks: Array) -> dict[str, Any]:
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        return _entry("action_mask", masks.copy(), np.ones(self.num_envs, np.bool_))

    def _started(self) -> Array:
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks


def _entry(key: str, values: object, present: Array) -> dict[str, Any]:
    """Gymnasium's form for batched info: the values, and under `_key` the tables that have one."""
    return {key: values, f"_{key}": present.copy()}


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for known in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP):
        if mode in (known, known.value):
            return known
    raise ValueError(f"autoreset_mode must be 'NextStep' or 'SameStep', not {brief(mode)}")
