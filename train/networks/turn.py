"""The torch twins of `agents.okey101.expert.network`: one learns values, and the other a policy."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from agents.networks.network import NEVER
from agents.okey101.expert.features import NARROW_WIDTH, WIDTH, WIDTH_WITHOUT_HABITS
from agents.okey101.expert.network import LOOKAHEADS, POINTS, POLICY_MARK
from agents.okey101.expert.options import Options, list_options
from agents.trained import Weights
from okey_env import Views
from okey_env.games import get_ruleset
from okey_env.okey101 import ACTIONS
from okey_env.util.arrays import Array
from train.networks.actor import Actor, Sampled, arrays_of, masked_log_probs, mlp, sample_actions

HIDDEN_WIDTHS = (96, 48)
LOGITS_PER_OUTPUT = POINTS / 2  # The NumPy twin makes a logit of every two points.


def layer_widths(tensors: Mapping[str, Array]) -> list[int]:
    """Return the widths of a stored network, from its input to its output."""
    widths = [tensors["layers.0.weight"].shape[1]]
    index = 0
    while f"layers.{index}.bias" in tensors:
        widths.append(len(tensors[f"layers.{index}.bias"]))
        index += 2  # The ReLUs between the linear layers have the odd numbers.
    return widths


class ValueNetwork(nn.Module):
    """Estimates, from an option's features, its return by the end of the hand in `POINTS` units.

    It reads the first `input_width` features, which for some stored weights are not all.
    """

    network = "turn"

    def __init__(
        self, hidden_widths: tuple[int, ...] = HIDDEN_WIDTHS, input_width: int = WIDTH
    ) -> None:
        super().__init__()
        self.hidden_widths = hidden_widths
        self.input_width = input_width
        self.lookahead = LOOKAHEADS[input_width]
        self.layers = mlp(input_width, *hidden_widths, 1)

    @classmethod
    def from_weights(cls, weights: Weights) -> "ValueNetwork":
        if weights.network != cls.network:
            raise ValueError(f"its network is {weights.network}, which train/selfplay.py trains")
        if POLICY_MARK in weights.tensors:
            raise ValueError("it was trained as a policy, so its outputs are not points")
        input_width, *hidden_widths, _output_width = layer_widths(weights.tensors)
        network = cls(tuple(hidden_widths), input_width)
        state = {name: torch.tensor(weights.tensors[name]) for name in network.state_dict()}
        network.load_state_dict(state)
        return network

    @torch.no_grad()
    def grown(self, width: int = 0) -> "ValueNetwork":
        """Return a network that gives the same values, but can learn more.

        It reads all the features, unless its own come from another search. Its first hidden layer
        has at least `width` units, and each later one at least half as many as the one before.
        """
        hidden_widths = [max(old, width >> depth) for depth, old in enumerate(self.hidden_widths)]
        input_width = NARROW_WIDTH if self.input_width == NARROW_WIDTH else WIDTH
        grown = ValueNetwork(tuple(hidden_widths), input_width)
        for old, new in zip(self.parameters(), grown.parameters(), strict=True):
            # A row is a unit. The old units ignore the new inputs, and the new units stay random.
            new[: len(old)] = 0
            new[tuple(map(slice, old.shape))] = old
        return grown

    def forward(self, features: Tensor) -> Tensor:
        values: Tensor = self.layers(features[..., : self.input_width]).squeeze(-1)
        return values

    @torch.no_grad()
    def expected_points(self, features: Array) -> Array:
        inputs = torch.as_tensor(features, device=next(self.parameters()).device)
        points: Array = POINTS * self(inputs).cpu().numpy()
        return points

    def freeze(self) -> Weights:
        """Return a copy that no longer learns, to save or to seat."""
        return Weights(self.network, arrays_of(self), game="101")


class TurnActor(Actor):
    """A softmax over a turn's options. An action has the chance of all the options that it begins.

    A position has from 1 to about 100 options, but the trainers need inputs of one width. So a row
    of inputs holds the bytes of a view, and `forward` lists the options.
    """

    network = "turn"
    observations = ("analysis",)
    default_width = 64
    first_bias = "layers.0.bias"
    afterstate_width = WIDTH_WITHOUT_HABITS

    def __init__(
        self, game_name: str, observation: str, width: int, tensors: Mapping[str, Array]
    ) -> None:
        self._ruleset = get_ruleset(game_name)
        self._view_dtype = self._ruleset.loops.api.VIEW
        # It reads no observation, so the environments may build their cheapest.
        super().__init__(game_name, "tiles", self._view_dtype.itemsize)
        # A new policy reads no habits, which say nothing where all the other seats play alike.
        new_widths = [WIDTH_WITHOUT_HABITS, width, max(1, width // 2), 1]
        widths = layer_widths(tensors) if tensors else new_widths
        self._feature_count = widths[0]
        self._lookahead = LOOKAHEADS[self._feature_count]
        self.layers = mlp(*widths)

    def prepare(self, observations: Array, views: Views) -> Array:
        return views.packed.view(np.uint8).reshape(len(views), self.input_width)

    def forward(self, inputs: Tensor) -> Tensor:
        options, option_logits = self._score_options(inputs)
        return _action_logits(options, option_logits, len(inputs))

    def sample(self, inputs: Tensor, illegal: Tensor) -> Sampled:
        options, option_logits = self._score_options(inputs)
        log_probs = masked_log_probs(_action_logits(options, option_logits, len(inputs)), illegal)
        actions = sample_actions(log_probs)
        afterstates = _afterstates(
            options, option_logits.cpu().numpy(), actions.cpu().numpy()[:, 0]
        )
        return Sampled(actions, log_probs.gather(1, actions), afterstates)

    def _score_options(self, inputs: Tensor) -> tuple[Options, Tensor]:
        """Return the options of the rows that have several legal actions, and a logit for each."""
        view_bytes = np.ascontiguousarray(inputs.cpu().numpy(), np.uint8)
        views = Views(view_bytes.view(self._view_dtype)[:, 0], self._ruleset.view_class)
        rows = np.flatnonzero(views.action_mask.sum(axis=1) > 1)
        options = list_options(views[rows].packed, self._lookahead, shortened=True)
        features = torch.as_tensor(options.features[:, : self._feature_count], device=inputs.device)
        return options._replace(view_rows=rows[options.view_rows]), self.layers(features)[:, 0]

    # The last layer gives logits here, and a file's gives `POINTS` units. Learning in those units
    # would make each of Adam's steps on that layer 25 times too long.

    def load_tensors(self, tensors: Mapping[str, Array]) -> None:
        super().load_tensors(self._with_output_scaled(tensors, LOGITS_PER_OUTPUT))

    def weights(self) -> Weights:
        tensors = self._with_output_scaled(self.tensors(), 1 / LOGITS_PER_OUTPUT)
        tensors[POLICY_MARK] = np.ones(1, np.float32)
        return Weights(self.network, tensors, game=self.game)

    def _with_output_scaled(self, tensors: Mapping[str, Array], factor: float) -> dict[str, Array]:
        last_layer = f"layers.{len(self.layers) - 1}."
        return {
            name: array * factor if name.startswith(last_layer) else array
            for name, array in tensors.items()
        }


def _action_logits(options: Options, option_logits: Tensor, row_count: int) -> Tensor:
    """Return (row, action): the log-sum-exp of the options that each action begins."""
    logits = np.zeros((row_count, ACTIONS), np.float32)  # A row without options has no choice.
    logits[np.unique(options.view_rows)] = NEVER
    # A cell is one action of one row, in the flattened logits.
    cells, groups = np.unique(
        ACTIONS * options.view_rows + options.sequences[:, 0], return_inverse=True
    )
    on_device = partial(torch.as_tensor, device=option_logits.device)
    cell_logits = _logsumexp_by_group(option_logits, on_device(groups), len(cells))
    return on_device(logits).put_(on_device(cells), cell_logits)


def _afterstates(options: Options, option_logits: Array, actions: Array) -> Array:
    """Return the features of the best option that each row's action begins.

    A row with fewer than two options gets zeros, since a shortened list may not describe it.
    """
    is_begun = options.sequences[:, 0] == actions[options.view_rows]
    has_rivals = np.bincount(options.view_rows)[options.view_rows] > 1
    candidates = np.flatnonzero(is_begun & has_rivals)
    best_first = candidates[np.argsort(-option_logits[candidates])]
    rows, first_of_row = np.unique(options.view_rows[best_first], return_index=True)
    afterstates = np.zeros((len(actions), WIDTH_WITHOUT_HABITS), np.float32)
    afterstates[rows] = options.features[best_first[first_of_row], :WIDTH_WITHOUT_HABITS]
    return afterstates


def _logsumexp_by_group(values: Tensor, groups: Tensor, group_count: int) -> Tensor:
    """Return the log-sum-exp of each group's values. `groups` has each value's group number."""
    zeros = values.new_zeros(group_count)
    # Each group's largest value is taken out first, so that the exponentials cannot overflow.
    largest = zeros.scatter_reduce(0, groups, values.detach(), "amax", include_self=False)
    sums = zeros.index_add(0, groups, (values - largest[groups]).exp())
    return largest + sums.log()
