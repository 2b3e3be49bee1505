"""`ModelAgent`: a Stable-Baselines3 model as a player, for the benchmark or as an opponent."""

from typing import Any, cast

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from torch import Tensor, nn

from okey_env.engine.rules.view import Views
from okey_env.engine.runtime.agent import Agent
from okey_env.observation import observe
from okey_env.sb3.spaces import identify
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr


class ModelAgent(Agent):
    """Plays the legal action that a model rates highest, with the weights that it has now.

    The model may be MaskablePPO, or one that knows no masks, such as PPO, A2C or DQN. Its game and
    observation follow from its spaces.
    """

    def __init__(self, model: BaseAlgorithm) -> None:
        self.network = score_network(model)
        self.game = self.network.game
        self.name = type(model).__name__

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        observations = torch.from_numpy(observe(views, self.network.observation))
        with torch.no_grad():
            scores = np.nan_to_num(self.network(observations).numpy())
        actions: Array = np.where(views.action_mask, scores, -np.inf).argmax(axis=1)
        return actions


def score_network(model: BaseAlgorithm) -> "ScoreNetwork":
    """Return a copy of a model's policy on the CPU, or raise `ValueError` if it cannot play."""
    if not isinstance(model, BaseAlgorithm):
        raise TypeError(f"expected a Stable-Baselines3 model, not {short_repr(model)}")
    try:
        return ScoreNetwork(_copy_of_policy(model), _normaliser(model))
    except ValueError as error:
        raise ValueError(f"this model cannot play: {error}") from None


class ScoreNetwork(nn.Module):
    """A policy as a plain network, from Okey's own observations to a score for every action."""

    def __init__(self, policy: Any, normalise: nn.Module) -> None:
        super().__init__()
        ruleset, self.observation = identify(policy.observation_space, policy.action_space)
        self.game = ruleset.name
        self.policy = policy
        self.normalise = normalise
        self.eval()

    def forward(self, observations: Tensor) -> Tensor:
        observations = self.normalise(observations)
        policy = self.policy
        if isinstance(policy, ActorCriticPolicy | MaskableActorCriticPolicy):
            features = policy.pi_features_extractor(observations)
            scores = policy.action_net(policy.mlp_extractor.forward_actor(features))
        elif hasattr(policy, "quantile_net"):  # QR-DQN.
            scores = policy.quantile_net(observations).mean(dim=1)
        else:
            scores = policy.q_net(observations)
        return cast(Tensor, scores)


class _Normalise(nn.Module):
    """What a `VecNormalize` does to observations, with its statistics as they are now."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, wrapper: Any) -> None:
        super().__init__()
        deviation = np.sqrt(wrapper.obs_rms.var + wrapper.epsilon)
        self.register_buffer("mean", torch.tensor(wrapper.obs_rms.mean, dtype=torch.float32))
        self.register_buffer("deviation", torch.tensor(deviation, dtype=torch.float32))
        self.limit = float(wrapper.clip_obs)

    def forward(self, observations: Tensor) -> Tensor:
        return ((observations - self.mean) / self.deviation).clamp(-self.limit, self.limit)


def _normaliser(model: BaseAlgorithm) -> nn.Module:
    """Return what the model's `VecNormalize` does to observations, if it has one."""
    identify(model.observation_space, model.action_space)  # Its refusals come first.
    wrapper = model.get_vec_normalize_env()
    if wrapper is not None and wrapper.norm_obs:
        return _Normalise(wrapper)
    # A model does not list its wrappers, but it keeps the last observations that they gave it.
    last_seen = model._last_obs
    if isinstance(last_seen, np.ndarray) and (last_seen.min() < 0 or last_seen.max() > 1):
        raise ValueError(
            "it was trained on normalised or otherwise changed observations. If VecNormalize "
            "changed them, load the model with env=VecNormalize.load(...)"
        )
    return nn.Identity()


def _copy_of_policy(model: BaseAlgorithm) -> Any:
    """Return the policy without its optimiser and its last batch, so that it can be pickled."""
    policy: BasePolicy = getattr(model.policy, "_orig_mod", model.policy)  # After torch.compile.
    if hasattr(policy, "lstm_actor"):
        raise ValueError("its policy is recurrent, and an agent keeps no memory between moves")
    if not any(hasattr(policy, part) for part in ("mlp_extractor", "q_net", "quantile_net")):
        raise ValueError(f"{type(policy).__name__} gives no score for each action")
    with torch.random.fork_rng(devices=[]):  # Making layers must not disturb a seeded training.
        copy = type(policy)(
            model.observation_space, model.action_space, _no_learning, **model.policy_kwargs
        )
    weights = policy.state_dict()
    copy.load_state_dict({name.replace("_orig_mod.", ""): weights[name] for name in weights})
    del copy.optimizer
    return copy


def _no_learning(_progress: float) -> float:
    return 0.0
