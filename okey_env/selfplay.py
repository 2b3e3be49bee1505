"""Self-play: many tables, at which every seat is the learner's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from okey_env.core.shuffling import spread_seeds
from okey_env.rules.deal import HIGHEST_SEED
from okey_env.rules.variant import Variant
from okey_env.runtime.batch import BatchEnv
from okey_env.runtime.config import GAMES_OWN_REWARD, Dealer, checked_config
from okey_env.runtime.rendering import new_metadata

__all__ = ["SelfPlayEnv"]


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
        reward: str = GAMES_OWN_REWARD,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: int = 1,
        deals: Dealer | None = None,
        max_episode_steps: int | None = None,
        partners: bool = False,
        rising: bool = False,
        **house_rules: Any,
    ) -> None:
        variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
        config = checked_config(
            *(variant, observation, reward, shaping, strict, deals),
            max_episode_steps=max_episode_steps,
        )
        super().__init__(num_envs, (), config, render_mode, autoreset_mode, threads)

    def _table_seeds(self, seed: int) -> Sequence[int]:
        """As in `Games`, so neighbouring seeds share no deal."""
        seeds = np.empty(self.num_envs, np.int64)
        spread_seeds(seed & HIGHEST_SEED, seeds)
        listed: list[int] = seeds.tolist()
        return listed
