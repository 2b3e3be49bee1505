"""Teach the tile network's forecaster to read the table, by supervised learning.

From what one seat can see it guesses, for every tile, whether it lies in the stock, whether the
previous seat will throw it next, and whether it would help the next seat. The answers come from the
hidden state, which the forecaster is never shown. Pass the result to --start of the other scripts.

example:
  python train/forecast.py --out runs/forecast
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.forecast")

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from agents.classic.expert.choices import FORECASTS, OFFERED_NEXT
from agents.classic.expert.faces import FACE_WIDTH, describe_faces
from agents.trained.weights import Weights
from okey_env import Agent, make_agent
from okey_env.constants import Array
from okey_env.observation import SLICES, STATE_SLICES
from okey_env.rules.classic.constants import FARTHEST
from okey_env.runtime.agent import make_opponents
from train.networks.actor import arrays_of, stack
from train.networks.choosing import make_actor
from train.networks.critic import by_place
from train.runs.command import option
from train.runs.curve import Score
from train.runs.folder import Run
from train.runs.lessons import tables_for, turns_of
from train.runs.settings import RunArgs, carry_out

NEXT_SEAT = 1
HELD_OUT_SEED = 0  # A run draws its own seed from 10^15.


@dataclass(frozen=True)
class Args(RunArgs):
    game: str = option("classic", "only classic Okey has the tile network", choices=("classic",))
    partners: bool = option(False, "watch hands that are played in pairs")
    steps: int = option(2_000_000, "positions to learn from", least=1)
    opponents: tuple[str, ...] = option(("hard",), "the agents whose play it learns to read")
    width: int = option(48, "the forecaster's hidden width", least=2, most=2048)
    batch_size: int = option(64, "positions in each gradient step", least=1, most=512)
    learning_rate: float = option(4e-3, "Adam's step size, which falls to 0", most=1)


def positions(
    opponents: Sequence[Agent], partners: bool, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Batches of observations before a discard, with the truth about every tile."""
    tables = tables_for(1024, opponents=opponents, partners=partners, observation="analysis")
    for turn in turns_of(make_agent("hard"), tables, seed, with_states=True):
        rows = np.flatnonzero(turn.observations[:, SLICES["must_discard"].start])
        states = turn.states[rows]
        helps = by_place(states, "useful")[:, NEXT_SEAT]
        distance = np.rint(FARTHEST * states[:, STATE_SLICES["distances"]])[:, NEXT_SEAT, None]
        offered = turn.following[rows, SLICES["offered"]] * ~turn.ended[rows, None]
        in_stock = states[:, STATE_SLICES["in_stock"]]
        truth = [in_stock, offered, helps, helps * (distance == 2), helps * (distance == 1)]
        yield turn.observations[rows], np.stack(truth, 2)


def held_out(opponents: Sequence[Agent], partners: bool) -> tuple[Tensor, Tensor]:
    """The same positions for every checkpoint, from all stages of a hand."""
    observations, truth = zip(
        *islice(positions(opponents, partners, HELD_OUT_SEED), 0, 35, 7), strict=True
    )
    faces = describe_faces(np.concatenate(observations))
    return torch.from_numpy(faces), torch.from_numpy(np.concatenate(truth))


def skill(scores: Tensor, truth: Tensor) -> Score:
    """How much of the log loss of guessing each forecast's average the forecaster saves."""
    losses = binary_cross_entropy_with_logits(scores, truth, reduction="none").mean(1)
    blind = binary_cross_entropy(truth.mean((0, 1)).expand_as(truth), truth, reduction="none")
    saved = ((blind.mean(1) - losses) / blind.mean((0, 1)).clamp(min=1e-6)).mean(1)
    mean, margin = float(saved.mean()), 1.96 * float(saved.std(correction=0)) / len(saved) ** 0.5
    return Score("log loss saved", mean, mean - margin, mean + margin)


def train(args: Args) -> None:
    device = args.set_up_torch()
    opponents, untrained = make_opponents(args.opponents), make_actor("tile").weights()
    forecaster = stack(FACE_WIDTH, args.width, args.width // 2, len(FORECASTS)).to(device)
    optimizer = torch.optim.Adam(forecaster.parameters())
    emphasis = torch.ones(len(FORECASTS), device=device)
    emphasis[OFFERED_NEXT] = 3  # It is rare, so its loss is small.
    test_faces, test_truth = (part.to(device) for part in held_out(opponents, args.partners))

    with Run(args, forecaster, optimizer).open() as run:
        lessons = positions(opponents, args.partners, run.deal_seed)
        while run.remaining:
            observations, truth = next(lessons)
            checkpoint_due = run.reach(run.step + len(observations))
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for start in range(0, len(observations), args.batch_size):
                rows = slice(start, start + args.batch_size)
                batch = describe_faces(observations[rows]), truth[rows]
                faces, answers = (torch.as_tensor(part, device=device) for part in batch)
                optimizer.zero_grad()
                binary_cross_entropy_with_logits(forecaster(faces), answers, emphasis).backward()
                optimizer.step()
            if checkpoint_due:
                with torch.no_grad():
                    score = skill(forecaster(test_faces), test_truth)
                tensors = {**untrained.tensors, **arrays_of(forecaster, "forecaster.")}
                run.checkpoint(Weights("tile", tensors), score)


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv)
