"""One learner at each of many tables, stepped in compiled loops."""

from collections.abc import Sequence
from typing import Any

from gymnasium.vector import AutoresetMode

from okey_env.engine.runtime.agent import AgentSpecs, make_opponents
from okey_env.engine.runtime.batch import BatchEnv
from okey_env.engine.runtime.config import (
    Dealer,
    checked_config,
    checked_seat_option,
)
from okey_env.engine.runtime.rendering import new_metadata
from okey_env.games import get_ruleset


class OkeyVectorEnv(BatchEnv):
    """The options are `OkeyEnv`'s, with `autoreset_mode`, `threads` and `max_episode_steps`."""

    metadata = new_metadata(autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        num_envs: int = 1,
        opponents: AgentSpecs = "normal",
        seat: int | str = 0,
        observation: str = "tiles",
        reward: str | None = None,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        *,
        game: str = "classic",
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
            seat=checked_seat_option(seat),
            max_episode_steps=max_episode_steps,
        )
        agents = make_opponents(opponents, game)
        super().__init__(num_envs, agents, config, render_mode, autoreset_mode, threads)

    def _seeds_from(self, seed: int) -> Sequence[int]:
        """Give environment i the seed `seed + i`, as Gymnasium's own vector environments do."""
        return range(seed, seed + self.num_envs)

    def set_opponents(self, opponents: AgentSpecs) -> None:
        """Seat other opponents at every table, from the next move on."""
        agents = make_opponents(opponents, self._config.ruleset.name)
        for _, block in self._blocks:
            block.opponents = agents
