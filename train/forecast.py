"""Train the tile network's forecaster, a belief model, by supervised learning.

From what one seat can see it predicts, for every tile, whether it lies in the stock, whether the
previous seat will throw it next, and whether it would help the next seat. The labels come from the
hidden state, which the forecaster is never shown. Pass the run to --start of the other scripts.

example:
  python train/forecast.py --out runs/forecast
"""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from agents.classic.expert.choices import FORECASTS, OFFERED_NEXT
from agents.classic.expert.faces import FACE_WIDTH, describe_faces
from agents.networks.network import Stored
from agents.trained import Weights
from okey_env import Agent, make_agent
from okey_env.classic.constants import MAX_DISTANCE
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import make_opponents
from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import SEATS
from okey_env.observation import SLICES, STATE_SLICES
from okey_env.util.arrays import Array
from train.common.demonstrations import Transitions, make_envs, transitions_of
from train.common.evaluation import Score
from train.common.flags import Count, Fraction, Range
from train.common.recent_hands import RecentHands
from train.common.run import Run
from train.common.run_args import RunArgs
from train.common.script import run_command, run_training, set_up_torch
from train.common.start import first_built_in_actor, starting_from
from train.common.trainer_state import load_weights
from train.networks.actor import arrays_of, mlp


@dataclass(frozen=True)
class Args(RunArgs):
    """This script's flags. `RunArgs` has --out, --start, --seed and the like."""

    script = "train.forecast"

    game: Literal["classic"] = "classic"
    steps: Count = 2_000_000
    """positions to learn from"""
    opponents: tuple[str, ...] = ("hard",)
    """the agents whose play it learns to read"""
    width: Annotated[int, Range(2, 2048)] = 48
    """the forecaster's hidden width"""
    batch_size: Annotated[int, Range(1, 512)] = 64
    """the minibatch size"""
    learning_rate: Fraction = 4e-3
    """Adam's learning rate, annealed linearly to 0"""


ENV_COUNT = 1024
NEXT_PLAYER = 1  # The state counts the players from the mover.
TENSOR_PREFIX = "forecaster."  # In a weights file.
OFFERED_NEXT_WEIGHT = 3  # That label is seldom true, so its loss would be too small to count.
VALIDATION_SEED = 0  # A run draws its own first deal from some 10^15.
# The validation positions are those of every seventh step, to cover all stages of a hand.
VALIDATION_STEPS = 35
VALIDATION_STRIDE = 7
NORMAL_QUANTILE = 1.96  # For a 95% interval.


def labelled_positions(
    opponents: Sequence[Agent], variant: Variant, hands: RecentHands, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Yield batches of observations from just before a discard of `hard`'s, with their labels."""
    envs = make_envs(ENV_COUNT, variant, opponents, "analysis")
    for step in transitions_of(make_agent("hard"), envs, hands, seed, with_states=True):
        rows = np.flatnonzero(step.observations[:, SLICES["must_discard"].start])
        yield step.observations[rows], labels_of(step, rows)


def labels_of(step: Transitions, rows: Array) -> Array:
    """Return the truth about some rows of a step, as (row, kind, forecast)."""
    states = step.states[rows]
    in_stock = states[:, STATE_SLICES["in_stock"]]
    # After a hand's end, the next observation is already of a new deal.
    offered_next = step.next_observations[rows, SLICES["offered"]]
    offered_next[step.dones[rows]] = 0
    helps_next = states[:, STATE_SLICES["useful"]].reshape(-1, SEATS, KINDS)[:, NEXT_PLAYER]
    distances = np.rint(MAX_DISTANCE * states[:, STATE_SLICES["distances"]])
    next_distance = distances[:, NEXT_PLAYER, None]
    readies_next = np.where(next_distance == 2, helps_next, 0)
    finishes_next = np.where(next_distance == 1, helps_next, 0)
    return np.stack([in_stock, offered_next, helps_next, readies_next, finishes_next], axis=2)


def validation_set(opponents: Sequence[Agent], variant: Variant) -> tuple[Tensor, Tensor]:
    """Return the inputs and labels on which every checkpoint is scored."""
    batches = labelled_positions(opponents, variant, RecentHands(), VALIDATION_SEED)
    chosen = islice(batches, 0, VALIDATION_STEPS, VALIDATION_STRIDE)
    observations, labels = (np.concatenate(parts) for parts in zip(*chosen, strict=True))
    return torch.from_numpy(describe_faces(observations)), torch.from_numpy(labels)


def skill_score(logits: Tensor, labels: Tensor) -> Score:
    """Return the share of log loss that the forecaster saves over always giving the base rate.

    Both tensors are (position, kind, forecast), and each forecast counts equally.
    """
    base_rates = labels.mean(dim=(0, 1)).expand_as(labels)
    base_losses = binary_cross_entropy(base_rates, labels, reduction="none").mean(dim=1)
    losses = binary_cross_entropy_with_logits(logits, labels, reduction="none").mean(dim=1)
    usual_base_loss = base_losses.mean(dim=0).clamp(min=1e-6)
    saved_by_position = ((base_losses - losses) / usual_base_loss).mean(dim=1)

    mean = float(saved_by_position.mean())
    standard_error = float(saved_by_position.std(correction=0)) / math.sqrt(len(labels))
    margin = NORMAL_QUANTILE * standard_error
    return Score("log loss saved", mean, mean - margin, mean + margin)


def make_forecaster(tensors: Mapping[str, Array], width: int, base_rates: Tensor) -> nn.Module:
    """Return the forecaster among a tile network's tensors, or else a random one of this width.

    A random one starts near the base rates, so that its curve starts near 0.
    """
    stored = {
        name.removeprefix(TENSOR_PREFIX): torch.tensor(array)
        for name, array in tensors.items()
        if name.startswith(TENSOR_PREFIX)
    }
    if stored:
        width = len(stored["0.bias"])
    forecaster = mlp(FACE_WIDTH, width, width // 2, len(FORECASTS))
    if stored:
        load_weights(forecaster, stored)
    else:
        forecaster[-1].get_parameter("bias").data.copy_(base_rates.logit(eps=1e-4))
    return forecaster


def train(args: Args) -> None:
    device = set_up_torch(args)
    opponents = make_opponents(args.opponents)
    tile_network = first_built_in_actor(args, "tile").tensors()  # Its policy is passed on as it is.
    validation_inputs, validation_labels = validation_set(opponents, args.variant)
    base_rates = validation_labels.mean(dim=(0, 1))
    with starting_from(args.start):
        forecaster = make_forecaster(tile_network, args.width, base_rates).to(device)
    optimizer = torch.optim.Adam(forecaster.parameters())
    loss_weights = torch.ones(len(FORECASTS), device=device)
    loss_weights[OFFERED_NEXT] = OFFERED_NEXT_WEIGHT

    def freeze() -> Weights:
        return Weights("tile", tile_network | arrays_of(forecaster, TENSOR_PREFIX))

    @torch.no_grad()
    def evaluate(_: Stored) -> Score:
        return skill_score(forecaster(validation_inputs.to(device)), validation_labels.to(device))

    run = Run(args, forecaster, optimizer, freeze, evaluate)
    with run.open():
        hands = RecentHands()
        batches = labelled_positions(opponents, args.variant, hands, run.deal_seed)
        while run.remaining:
            observations, labels = next(batches)
            if len(observations) == 0:
                continue
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for start in range(0, len(observations), args.batch_size):
                rows = slice(start, start + args.batch_size)
                inputs = torch.as_tensor(describe_faces(observations[rows]), device=device)
                targets = torch.as_tensor(labels[rows], device=device)
                loss = binary_cross_entropy_with_logits(forecaster(inputs), targets, loss_weights)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(len(observations), {"train/loss": loss.item()} | hands.metrics())


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
