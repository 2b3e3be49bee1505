"""`OkeyPolicy`: a small policy for MaskablePPO that learns either game with the stock settings.

A plain MLP has separate weights for each of the 53 tiles, so it must learn 53 times over that a
useless tile is the one to throw, and it never wins often enough to begin. This policy describes
every tile by the same few numbers and scores them all with the same weights.
"""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from okey_env.sb3.features import ClassicFeatures, Features, Features101
from okey_env.sb3.spaces import CHANGED_OBSERVATIONS, identify

_FEATURES: dict[str, type[Features]] = {"classic": ClassicFeatures, "101": Features101}
_TILE_UNITS = 16
_HAND_UNITS = 32
_CRITIC_UNITS = 64
# The stock learning rate is low for so small a network. Larger logits make each update count more.
_LOGIT_SCALE = 1.5


class OkeyPolicy(MaskableActorCriticPolicy):
    """Pass this class to MaskablePPO, with an environment made with `observation="analysis"`."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
        optimizer_kwargs: dict[str, Any] | None = None,
        **others: Any,
    ) -> None:
        if others:
            raise TypeError(
                f"OkeyPolicy has no option {next(iter(others))!r}: it is for MaskablePPO, "
                "and its layers are fixed"
            )
        try:
            ruleset, observation = identify(observation_space, action_space)
        except ValueError as error:
            raise ValueError(f"OkeyPolicy cannot read this environment: {error}") from None
        if observation != "analysis":
            raise ValueError(
                f"OkeyPolicy reads what the solver finds in the rack, and the {observation!r} "
                "observation lacks that: make the environment with observation='analysis'"
            )
        self._features_class = _FEATURES[ruleset.name]
        super().__init__(
            observation_space,
            action_space,
            lr_schedule,
            optimizer_class=optimizer_class,
            optimizer_kwargs=optimizer_kwargs,
        )

    def _get_constructor_parameters(self) -> dict[str, Any]:
        """Return what `policy.save` stores, for `OkeyPolicy.load` to make the policy again."""
        stored = super()._get_constructor_parameters()
        names = ("observation_space", "action_space", "lr_schedule", "optimizer_class")
        return {name: stored[name] for name in (*names, "optimizer_kwargs")}

    def _build(self, lr_schedule: Schedule) -> None:
        """Put our actor and critic where the base class has its MLPs."""
        self.mlp_extractor: Any = _ActorCritic(self._features_class())
        self.action_net = nn.Identity()
        self.value_net: Any = nn.Identity()
        optimizer_class: Any = self.optimizer_class
        self.optimizer = optimizer_class(self.parameters(), lr_schedule(1), **self.optimizer_kwargs)

    def forward(self, obs: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor, Tensor]:
        """Choose actions while MaskablePPO collects its steps."""
        if obs.min() < 0:  # VecNormalize changes the numbers, but not the space.
            raise ValueError(f"OkeyPolicy cannot read this environment: {CHANGED_OBSERVATIONS}")
        return super().forward(obs, *args, **kwargs)


class _ActorCritic(nn.Module):
    """Turns observations into logits and values, under the names that the base class calls."""

    def __init__(self, features: Features) -> None:
        super().__init__()
        self.features = features
        self.tile = nn.Linear(features.tile_width, _TILE_UNITS)
        self.hand_for_tiles = nn.Linear(features.hand_width, _TILE_UNITS, bias=False)
        self.tile_scores = nn.Linear(_TILE_UNITS, features.tile_outputs)
        self.tile_shortcut = nn.Linear(features.tile_width, features.tile_outputs)
        self.hand = nn.Linear(features.hand_width, _HAND_UNITS)
        self.hand_scores = nn.Linear(_HAND_UNITS, features.hand_outputs)
        self.critic = nn.Linear(features.hand_width, _CRITIC_UNITS)
        self.value = nn.Linear(_CRITIC_UNITS, 1)
        for layer in (self.tile_scores, self.tile_shortcut, self.hand_scores, self.value):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        nn.init.constant_(self.tile_shortcut.weight[0, :1], features.first_feature_weight)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        tiles, hand = self.features(observations)
        return self._logits(tiles, hand), self._values(hand)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self._logits(*self.features(observations))

    def forward_critic(self, observations: Tensor) -> Tensor:
        _, hand = self.features(observations)
        return self._values(hand)

    def _values(self, hand: Tensor) -> Tensor:
        values: Tensor = self.value(torch.tanh(self.critic(hand)))
        return values

    def _logits(self, tiles: Tensor, hand: Tensor) -> Tensor:
        tile_codes = torch.relu(self.tile(tiles) + self.hand_for_tiles(hand)[:, None])
        hand_codes = torch.relu(self.hand(hand))
        tile_scores = self.tile_scores(tile_codes) + self.tile_shortcut(tiles)
        logits = self.features.logits(tile_scores, self.hand_scores(hand_codes))
        return _LOGIT_SCALE * logits
