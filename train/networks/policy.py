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
from okey_env.sb3 import OkeyVecEnv
from train.networks.actor import Actor, mlp
from train.networks.privileged import privileged_of
from train.networks.tile import TileActor, split_decisions


class Preprocessed(VecEnvWrapper):
    """Observations become the actor's inputs, followed by the critic's privileged features."""

    def __init__(self, tables: OkeyVecEnv, actor: Actor, privileged: bool) -> None:
        self._tables, self._actor, self._privileged = tables, actor, privileged
        width = actor.inputs + privileged_of(actor.game).width
        super().__init__(tables, Box(-np.inf, np.inf, (width,), np.float32))

    def reset(self) -> Array:
        return self._prepare(self._tables.reset())

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, ended, infos = self._tables.step_wait()
        for row in np.flatnonzero(ended):
            del infos[row]["terminal_observation"]  # A truncated hand is drawn: nothing follows.
        return self._prepare(observations), rewards, ended, infos

    def _prepare(self, observations: Array) -> Array:
        features = np.zeros((self.num_envs, privileged_of(self._actor.game).width), np.float32)
        if self._privileged:
            features = privileged_of(self._actor.game).features(self._tables.state())
        return np.concatenate([self._actor.prepare(observations), features], 1)


class ActorAndCritic(nn.Module):
    """Takes the place of Stable-Baselines3's `MlpExtractor`."""

    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.actor, self._pools_tiles = actor, isinstance(actor, TileActor)
        seen = 3 * TILE_WIDTH + SITUATION_WIDTH if self._pools_tiles else actor.inputs
        self.critic = mlp(seen + privileged_of(actor.game).width, 128, 64, 1)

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
    def __init__(self, *args: Any, actor: Actor, **kwargs: Any) -> None:
        vars(self)["_networks"] = ActorAndCritic(actor)  # A module cannot be assigned this early.
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = vars(self).pop("_networks")
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-7)
