"""The batched environment as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from okey_env.engine.runtime.agent import AgentSpecs
from okey_env.engine.runtime.config import deals_to_play
from okey_env.engine.runtime.rendering import new_metadata
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.vector import OkeyVectorEnv

# The single environment's methods that the batch can answer, each with its name for it.
_BATCHED_METHODS = {"action_masks": "action_masks", "state": "state", "view": "views"}


class OkeyVecEnv(VecEnv):
    """Many tables in one batch, with the options of `gym.make_vec`. Each restarts as it ends."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        self.batch = OkeyVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self._ruleset = get_ruleset(options.get("game", "classic"))
        super().__init__(
            self.batch.num_envs, self.batch.single_observation_space, self.batch.single_action_space
        )
        self.metadata = new_metadata()

    def reset(self) -> Array:
        deals = [deals_to_play(self._ruleset, options, 1)[0] for options in self._options]
        seats = [(options or {}).get("seat") for options in self._options]
        observations, info = self.batch.reset(
            seed=self._seeds, options={"deal": deals, "seat": seats}
        )
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = [{"action_mask": mask} for mask in info["action_mask"]]
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.batch.step(self._actions)
        masks = info["action_mask"]
        ended = terminated | truncated
        infos = [{"action_mask": mask, "TimeLimit.truncated": False} for mask in masks]
        for row in np.flatnonzero(ended).tolist():
            final = info["final_info"]
            self.reset_infos[row] = {"action_mask": masks[row].copy()}
            infos[row]["terminal_observation"] = info["final_obs"][row]
            infos[row]["TimeLimit.truncated"] = bool(truncated[row] and not terminated[row])
            for key in ("is_success", "illegal_action", "outcome"):
                if key in final and final[f"_{key}"][row]:
                    infos[row][key] = final[key].item(row)
        return observations, rewards.astype(np.float32), ended, infos

    def action_masks(self) -> Array:
        return self.batch.action_masks()

    def state(self) -> Array:
        """Return every tile at every table, for a critic."""
        return self.batch.state()

    def set_opponents(self, opponents: AgentSpecs) -> None:
        self.batch.set_opponents(opponents)

    def close(self) -> None:
        self.batch.close()

    def get_images(self) -> Sequence[Array | None]:
        return self.batch.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name in ("observation_space", "action_space"):
            attr_name = f"single_{attr_name}"
        return [getattr(self.batch, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._require_all(indices)
        setattr(self.batch, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name in _BATCHED_METHODS:
            rows = getattr(self.batch, _BATCHED_METHODS[method_name])()
            return [rows[index] for index in self._get_indices(indices)]
        self._require_all(indices)
        return [getattr(self.batch, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the tables share one environment, so this applies to all or none")
