"""One learner at each of many tables, stepped in compiled loops."""

from collections.abc import Sequence
from typing import Any

from gymnasium.vector import AutoresetMode

from okey_env.rules.games import MOST_GAMES as MOST_TABLES
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import AgentSpecs, make_opponents
from okey_env.runtime.batch import BatchEnv
from okey_env.runtime.config import GAMES_OWN_REWARD, Dealer, checked_config, checked_seat_option
from okey_env.runtime.rendering import new_metadata

__all__ = ["MOST_TABLES", "OkeyVectorEnv"]


class OkeyVectorEnv(BatchEnv):
    """The options are `OkeyEnv`'s, with `autoreset_mode`, `threads` and `max_episode_steps`."""

    metadata = new_metadata(autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        num_envs: int = 1,
        opponents: AgentSpecs = "normal",
        seat: int | str = 0,
        observation: str = "tiles",
        reward: str = GAMES_OWN_REWARD,
        shaping: float = 0.0,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        *,
        game: str = "classic",
        deals: Dealer | None = None,
        max_episode_steps: int | None = None,
        partners: bool = False,
        rising: bool = False,
        **house_rules: Any,
    ) -> None:
        variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
        config = checked_config(
            *(variant, observation, reward, shaping, strict, deals),
            seat=checked_seat_option(seat),
            max_episode_steps=max_episode_steps,
        )
        agents = make_opponents(opponents, game)
        super().__init__(num_envs, agents, config, render_mode, autoreset_mode, threads)

    def _table_seeds(self, seed: int) -> Sequence[int]:
        """Table i gets `seed + i`, and then the deals that a single environment would."""
        return range(seed, seed + self.num_envs)

    def set_opponents(self, opponents: AgentSpecs) -> None:
        """Seat other opponents at every table, from the next move on."""
        agents = make_opponents(opponents, self._config.ruleset.name)
        for _, block in self._blocks:
            block.opponents = agents
