"""Self-play: many tables, at which every seat is the learner's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from okey_env.deal import MAX_SEED
from okey_env.engine.kernels.shuffling import spread_seeds
from okey_env.engine.runtime.batch import BatchEnv
from okey_env.engine.runtime.config import Dealer, checked_config
from okey_env.engine.runtime.rendering import new_metadata
from okey_env.games import get_ruleset


class SelfPlayEnv(BatchEnv):
    """Each step is one move at every table, by the seat in `info["seat"]`.

    Rewards have a column for each seat. The options are those of `OkeyVectorEnv`.
    """

    metadata = new_metadata(autoreset_mode=AutoresetMode.SAME_STEP)

    def __init__(
        self,
        num_envs: int = 1,
        *,
        game: str = "classic",
        observation: str = "tiles",
        reward: str | None = None,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: int = 1,
        deals: Dealer | None = None,
        max_episode_steps: int | None = None,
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
            max_episode_steps=max_episode_steps,
        )
        super().__init__(num_envs, (), config, render_mode, autoreset_mode, threads)

    def _seeds_from(self, seed: int) -> Sequence[int]:
        """Spread the seed as `Games` does, so that neighbouring seeds share no deal."""
        seeds = np.empty(self.num_envs, np.int64)
        spread_seeds(seed & MAX_SEED, seeds)
        listed: list[int] = seeds.tolist()
        return listed
