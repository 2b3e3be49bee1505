"""Fits an actor and its critic into MaskablePPO. Only the critic may be shown hidden tiles."""

from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import Tensor, nn

from agents.classic.expert.choices import IS_OFFERED, KEEPS
from okey_env.engine.runtime.episodes import Episodes
from okey_env.sb3 import OkeyVecEnv
from okey_env.util.arrays import Array
from train.networks.actor import Actor, mlp
from train.networks.critic import whole_hand_columns
from train.networks.privileged import Hidden, privileged_class
from train.networks.tile import TileActor, split_decisions
from train.networks.turn import TurnActor

_USUAL_SPARE_TILES = 4


class Preprocessed(VecEnvWrapper):
    """Turns observations into the actor's inputs, followed by the critic's privileged features.

    Without `privileged`, those features are all 0. A critic cannot read the inputs of `turn`, so
    for that actor the public facts about the hand follow too.
    """

    def __init__(self, envs: OkeyVecEnv, actor: Actor, privileged: bool) -> None:
        self._envs = envs
        self._actor = actor
        self._shows_racks = privileged
        self._privileged = privileged_class(actor.game)(actor.game, envs.num_envs)
        self._public_columns = (
            whole_hand_columns(actor.game) if isinstance(actor, TurnActor) else []
        )
        width = self.reset().shape[1]
        super().__init__(envs, Box(-np.inf, np.inf, (width,), np.float32))

    def reset(self) -> Array:
        return self._prepare(self._envs.reset())

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, dones, infos = self._envs.step_wait()
        # A truncated hand is a draw, so PPO must not add the value of a last observation to it.
        for row in np.flatnonzero(dones):
            del infos[row]["terminal_observation"]
        return self._prepare(observations), rewards, dones, infos

    def _prepare(self, observations: Array) -> Array:
        masks = self._envs.action_masks()

        def prepare_block(rows: slice, block: Episodes) -> Array:
            hidden = Hidden(rows, block)
            racks = self._privileged.features(hidden, observations[rows], masks[rows]).racks
            if not self._shows_racks:
                racks = np.zeros_like(racks)
            actor_inputs = self._actor.prepare(observations[rows], block.views())
            return np.hstack([actor_inputs, racks, observations[rows, self._public_columns]])

        return np.concatenate(self._envs.batch.map_blocks(prepare_block))


class ActorAndCritic(nn.Module):
    """Takes the place of Stable-Baselines3's `MlpExtractor`, on the rows of `Preprocessed`."""

    def __init__(self, actor: Actor, input_width: int) -> None:
        super().__init__()
        self.actor = actor
        critic_width = self._critic_inputs(torch.zeros(1, input_width)).shape[1]
        self.critic = mlp(critic_width, 128, 64, 1)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(inputs), self.forward_critic(inputs)

    def forward_actor(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.actor(inputs[:, : self.actor.input_width])
        return logits

    def forward_critic(self, inputs: Tensor) -> Tensor:
        value: Tensor = self.critic(self._critic_inputs(inputs))
        return value

    def _critic_inputs(self, inputs: Tensor) -> Tensor:
        critics_own = inputs[:, self.actor.input_width :]
        if isinstance(self.actor, TurnActor):
            return critics_own
        if isinstance(self.actor, TileActor):
            return torch.cat([*_pool_tiles(inputs), critics_own], dim=1)
        return inputs


def _pool_tiles(decisions: Tensor) -> list[Tensor]:
    """Return the `tile` network's inputs, summed up so that the rack's order does not matter.

    The parts are the sum of the spare tiles' features, the offered tile's, the spare tiles' largest
    and the situation. A tile is spare if throwing it keeps the distance from a finish.
    """
    tiles, situation = split_decisions(decisions)
    is_spare = tiles[..., KEEPS]
    weights = torch.stack([is_spare / _USUAL_SPARE_TILES, tiles[..., IS_OFFERED]], dim=1)
    spare_sum_and_offered = (weights @ tiles).flatten(1)
    spare_max = (tiles * is_spare[..., None]).amax(dim=1)
    return [spare_sum_and_offered, spare_max, situation]


class ActorPolicy(MaskableActorCriticPolicy):
    """A MaskablePPO policy whose logits and values come straight from an `ActorAndCritic`."""

    def __init__(self, space: Box, *args: Any, actor: Actor, **kwargs: Any) -> None:
        # Torch lets no module be assigned before the base class is set up, but setting it up calls
        # `_build`, which needs the networks. A list hides them from torch until then.
        self._networks = [ActorAndCritic(actor, space.shape[0])]
        super().__init__(space, *args, **kwargs)

    def set_training_mode(self, mode: bool) -> None:
        """Ignore the mode, since an update must see the network that the rollout saw."""
        self._networks[0].actor.set_ppo_mode()

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = self._networks[0]  # type: ignore[assignment]
        self.action_net = nn.Identity()
        self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-7)
