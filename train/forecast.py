"""Supervised learning of the tile network's forecaster. Its flags are in `args/forecast.py`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("forecast")

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from agents.classic.expert.choices import FORECASTS, OFFERED_NEXT
from agents.classic.expert.faces import FACE_WIDTH, describe_faces
from agents.trained.network import Stored
from agents.trained.weights import Weights
from okey_env import Agent, make_agent
from okey_env.constants import KINDS, SEATS, Array
from okey_env.observation import SLICES, STATE_SLICES
from okey_env.rules.classic.constants import FARTHEST
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import make_opponents
from train.args.forecast import Args
from train.networks.actor import arrays_of, mlp
from train.runs.demonstrations import make_envs, transitions_of
from train.runs.evaluation import Score
from train.runs.folder import Run
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_actor, load_weights, starting_from

NEXT_SEAT = 1
HELD_OUT_SEED = 0  # A run draws its own seed from 10^15.
PREFIX = "forecaster."  # Of its tensors in a weights file.


def positions(
    opponents: Sequence[Agent], variant: Variant, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Batches of observations before a discard, with labels for every tile."""
    envs = make_envs(1024, variant, opponents, "analysis")
    for step in transitions_of(make_agent("hard"), envs, seed, with_states=True):
        rows = np.flatnonzero(step.observations[:, SLICES["must_discard"].start])
        states = step.states[rows]
        helps = states[:, STATE_SLICES["useful"]].reshape(-1, SEATS, KINDS)[:, NEXT_SEAT]
        distance = np.rint(FARTHEST * states[:, STATE_SLICES["distances"]])[:, NEXT_SEAT, None]
        offered = step.next_observations[rows, SLICES["offered"]] * ~step.dones[rows, None]
        in_stock = states[:, STATE_SLICES["in_stock"]]
        labels = [in_stock, offered, helps, helps * (distance == 2), helps * (distance == 1)]
        yield step.observations[rows], np.stack(labels, 2)


def held_out(opponents: Sequence[Agent], variant: Variant) -> tuple[Tensor, Tensor]:
    """The same positions for every checkpoint, from all stages of a hand."""
    observations, labels = zip(
        *islice(positions(opponents, variant, HELD_OUT_SEED), 0, 35, 7), strict=True
    )
    faces = describe_faces(np.concatenate(observations))
    return torch.from_numpy(faces), torch.from_numpy(np.concatenate(labels))


def skill(scores: Tensor, labels: Tensor) -> Score:
    """How much of the log loss of forward_with_aux each forecast's average the forecaster saves."""
    losses = binary_cross_entropy_with_logits(scores, labels, reduction="none").mean(1)
    blind = binary_cross_entropy(labels.mean((0, 1)).expand_as(labels), labels, reduction="none")
    saved = ((blind.mean(1) - losses) / blind.mean((0, 1)).clamp(min=1e-6)).mean(1)
    mean, margin = float(saved.mean()), 1.96 * float(saved.std(correction=0)) / len(saved) ** 0.5
    return Score("log loss saved", mean, mean - margin, mean + margin)


def make_forecaster(tensors: Mapping[str, Array], width: int) -> nn.Module:
    """The one among a tile network's tensors, if it has one."""
    own = {
        k.removeprefix(PREFIX): torch.tensor(tensors[k]) for k in tensors if k.startswith(PREFIX)
    }
    width = len(own["0.bias"]) if own else width
    forecaster = mlp(FACE_WIDTH, width, width // 2, len(FORECASTS))
    if own:
        load_weights(forecaster, own)
    return forecaster


def train(args: Args) -> None:
    device, opponents = set_up_torch(args), make_opponents(args.opponents)
    policy = first_actor(args, "tile", 0).tensors()  # It is passed on as it is.
    with starting_from(args.start):
        forecaster = make_forecaster(policy, args.width).to(device)
    optimizer = torch.optim.Adam(forecaster.parameters())
    emphasis = torch.ones(len(FORECASTS), device=device)
    emphasis[OFFERED_NEXT] = 3  # It is rare, so its loss is small.
    test_faces, test_labels = (part.to(device) for part in held_out(opponents, args.variant))

    def freeze() -> Weights:
        return Weights("tile", policy | arrays_of(forecaster, PREFIX))

    @torch.no_grad()
    def evaluate(_: Stored) -> Score:
        return skill(forecaster(test_faces), test_labels)

    with Run(args, forecaster, optimizer, freeze, evaluate).open() as run:
        batches = positions(opponents, args.variant, run.deal_seed)
        while run.remaining:
            observations, labels = next(batches)
            if not len(observations):
                continue
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for start in range(0, len(observations), args.batch_size):
                rows = slice(start, start + args.batch_size)
                batch = describe_faces(observations[rows]), labels[rows]
                faces, targets = (torch.as_tensor(part, device=device) for part in batch)
                loss = binary_cross_entropy_with_logits(forecaster(faces), targets, emphasis)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(len(observations), {"train/loss": loss.item()})


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
