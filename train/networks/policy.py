"""Fits an actor and its critic into MaskablePPO. Only the critic may be shown hidden tiles."""

from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import Tensor, nn

from agents.classic.expert.choices import IS_OFFERED, KEEPS, SITUATION_WIDTH, TILE_WIDTH
from okey_env.constants import Array
from okey_env.runtime.episodes import Episodes
from okey_env.sb3 import OkeyVecEnv
from train.networks.actor import Actor, mlp
from train.networks.privileged import Hidden, privileged_of
from train.networks.tile import TileActor, split_decisions


class Preprocessed(VecEnvWrapper):
    """Observations become the actor's inputs, followed by the critic's privileged features."""

    def __init__(self, envs: OkeyVecEnv, actor: Actor, privileged: bool) -> None:
        self._envs, self._actor, self._shows_racks = envs, actor, privileged
        self._privileged = privileged_of(actor.game)(actor.game, envs.num_envs)
        width = self.reset().shape[1]
        super().__init__(envs, Box(-np.inf, np.inf, (width,), np.float32))

    def reset(self) -> Array:
        return self._prepare(self._envs.reset())

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, dones, infos = self._envs.step_wait()
        for row in np.flatnonzero(dones):
            del infos[row]["terminal_observation"]  # A truncated hand is drawn: nothing follows.
        return self._prepare(observations), rewards, dones, infos

    def _prepare(self, observations: Array) -> Array:
        masks = self._envs.action_masks()

        def prepare(rows: slice, block: Episodes) -> Array:
            racks, _ = self._privileged.features(
                Hidden(rows, block), observations[rows], masks[rows]
            )
            return np.hstack([self._actor.prepare(observations[rows]), racks * self._shows_racks])

        return np.concatenate(self._envs.batch.map_blocks(prepare))


class ActorAndCritic(nn.Module):
    """Takes the place of Stable-Baselines3's `MlpExtractor`."""

    def __init__(self, actor: Actor, inputs: int) -> None:
        super().__init__()
        self.actor, self._pools_tiles = actor, isinstance(actor, TileActor)
        seen = 3 * TILE_WIDTH + SITUATION_WIDTH if self._pools_tiles else actor.inputs
        self.critic = mlp(seen + inputs - actor.inputs, 128, 64, 1)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(inputs), self.forward_critic(inputs)

    def forward_actor(self, inputs: Tensor) -> Tensor:
        scores: Tensor = self.actor(inputs[:, : self.actor.inputs])
        return scores

    def forward_critic(self, inputs: Tensor) -> Tensor:
        if self._pools_tiles:
            tiles, situation = split_decisions(inputs)
            keeps, offered = tiles[..., KEEPS], tiles[..., IS_OFFERED]
            sums = (torch.stack([keeps / 4, offered], 1) @ tiles).flatten(1)
            most = (tiles * keeps[..., None]).amax(1)
            inputs = torch.cat([sums, most, situation, inputs[:, self.actor.inputs :]], 1)
        value: Tensor = self.critic(inputs)
        return value


class OkeyPolicy(MaskableActorCriticPolicy):
    def __init__(self, space: Box, *args: Any, actor: Actor, **kwargs: Any) -> None:
        # In a list, since a module cannot be assigned this early.
        self._networks = [ActorAndCritic(actor, space.shape[0])]
        super().__init__(space, *args, **kwargs)

    def set_training_mode(self, mode: bool) -> None:
        """An update must see the network that the rollout saw: see `Actor.on_policy`."""
        self._networks[0].actor.on_policy()

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = self._networks[0]  # type: ignore[assignment]
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-7)
