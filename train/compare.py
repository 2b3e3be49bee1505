"""Teach the `turn` network Okey 101 by trying several options of each turn in the same hand.

Each option is played on until the player's next choice, where the network's own estimate stands in
for the rest of the hand. The options share the hidden tiles and the order of the stock, so their
results differ by little but the choice. The network learns them from what the player could see.

examples:
  python train/compare.py --out runs/turns
  python train/compare.py --start runs/turns/agent.safetensors --opponents expert --out runs/further
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.compare")

import numpy as np
import torch
from torch import Tensor

from agents.benchmark import benchmark
from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.lines import NO_ACTION
from agents.okey101.expert.network import POINTS
from agents.okey101.expert.options import Options, list_options, play_lines
from agents.trained import TrainedAgent, expert_path
from agents.trained.weights import Weights, read_weights
from okey_env import DRAW, TAKE, Games, make_agent
from okey_env.constants import SEATS, Array
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import make_opponents
from okey_env.runtime.seating import Seating
from train.networks.actor import arrays_of, stack
from train.runs.command import option
from train.runs.curve import Score
from train.runs.folder import Run
from train.runs.settings import RunArgs, carry_out

GAME = "101"
HIDDEN = (96, 48)
SHARED_WEIGHT = 0.3
ABSENT = -1  # In place of an option, where a turn has too few.


@dataclass(frozen=True)
class Args(RunArgs):
    steps: int = option(500_000, "turns to learn from", least=1)
    checkpoint_every: int = option(250_000, "steps between checkpoints", least=1)
    start: str = option("", "a weights file, or expert, to go on from instead of random weights")
    opponents: tuple[str, ...] = option(("hard",), "one agent or three")
    partners_share: float = option(0.15, "the share of hands that are played in pairs", most=1)
    tables: int = option(512, "hands played at once", least=SEATS, most=65_536)
    options: int = option(4, "options tried in each turn", least=2, most=64)
    spread: float = option(5.0, "how far below the best option, in points, others are tried")
    straying: float = option(0.2, "how often a hand goes on with any option tried", most=1)
    memory: int = option(500_000, "the latest turns that are kept to learn from", least=1)
    reuse: int = option(8, "how often a turn is learnt from, on average", least=1, most=1000)
    batch_size: int = option(512, "turns in each gradient step", least=1, most=2**20)
    learning_rate: float = option(3e-3, "Adam's step size, which falls to 0", most=1)
    weight_decay: float = option(0.03, "Adam's weight decay", most=10)
    eval_against: str = option("hard", "the agent that checkpoints are judged against")
    eval_deals: int = option(1000, "validation deals, each played four times", least=2, most=10**7)


class Judgement(torch.nn.Module):
    """The torch twin of `agents.okey101.expert.network`."""

    def __init__(self, start: str) -> None:
        super().__init__()
        self.layers = stack(WIDTH, *HIDDEN, 1)
        if start:
            tensors = read_weights(expert_path(GAME) if start == "expert" else start).tensors
            shapes = {name: tensor.shape for name, tensor in arrays_of(self).items()}
            if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
                raise ValueError(f"cannot go on from {start}: this script did not make its network")
            self.load_state_dict({name: torch.tensor(tensors[name]) for name in shapes})

    def forward(self, features: Tensor) -> Tensor:
        values: Tensor = self.layers(features)[..., 0]
        return values

    def points(self, options: Options) -> Array:
        with torch.no_grad():
            features = torch.as_tensor(options.features, device=next(self.parameters()).device)
            points: Array = POINTS * self(features).cpu().numpy()
        return points


def ranked(options: Options, scores: Array, games: int, most: int) -> Array:
    """(games, most): each game's options from the highest score down, then ABSENT."""
    order = np.lexsort((-scores, options.owners))
    ranks = np.arange(len(order)) - np.searchsorted(options.owners, options.owners)
    table, kept = np.full((games, most), ABSENT), ranks < most
    table[options.owners[kept], ranks[kept]] = order[kept]
    return table


class Lessons(NamedTuple):
    """Some turns, each with a few options that were played on until the player's next choice."""

    features: Array  # [turn, option]
    points: Array  # What the option brought by then, or NaN where the turn has too few options.
    goes_on: Array  # Whether there was a next choice.
    following: Array  # The features of the best option at that choice.


class Practice:
    """Plays hands with the network at one seat, and tries out the options of each of its turns."""

    def __init__(self, args: Args, network: Judgement, rng: np.random.Generator) -> None:
        self.args, self.network, self.rng = args, network, rng
        self.opponents = make_opponents(args.opponents, GAME)

    def lessons(self) -> Iterator[Lessons]:
        """Those of one batch of hands, turn by turn."""
        args, rng = self.args, self.rng
        partners = bool(rng.random() < args.partners_share)
        games = Games(args.tables, int(rng.integers(2**62)), game=GAME, partners=partners)
        seats = np.arange(args.tables) % SEATS
        options, values = self._next_choice(games, seats)
        rows = np.flatnonzero(~games.over)
        while len(rows):
            keenness = values + args.spread * rng.gumbel(size=len(values))
            keenness[ranked(options, values, len(games), 1)[rows, 0]] = np.inf
            tried = ranked(options, keenness, len(games), args.options)[rows]
            features, present = options.features[tried], tried != ABSENT
            owners = options.owners[tried[present]]
            games, seats = games[owners], seats[owners]
            before = _points_so_far(games, seats, partners)
            play_lines(games, options.lines[tried[present]])
            options, values = self._next_choice(games, seats)

            branches = np.cumsum(present).reshape(tried.shape) - 1
            points = _points_so_far(games, seats, partners) - before
            best = ranked(options, values, len(games), 1)[branches, 0]
            following = options.features[best] if len(values) else features
            yield Lessons(
                features, np.where(present, points[branches], np.nan), best >= 0, following
            )

            # Now and then go on with another option, so that what follows it is learnt too.
            picks = rng.integers(present.sum(axis=1)) * (rng.random(len(rows)) < args.straying)
            rows = branches[np.arange(len(rows)), picks]
            rows = rows[~games.over[rows]]

    def _next_choice(self, games: Games, seats: Array) -> tuple[Options, Array]:
        seating = Seating(games, lead=0)
        seating.leads[:] = seats
        seating.play(self.opponents, self.rng)
        mask = games.action_mask
        play_lines(games, np.where(mask[:, [DRAW]] > mask[:, [TAKE]], DRAW, NO_ACTION))
        options = list_options(games.views().packed)
        return options, self.network.points(options)


def _points_so_far(games: Games, seats: Array, partners: bool) -> Array:
    """A seat's points for a hand that is over; until then, those of the penalties alone."""
    rows, opposite = np.arange(len(games)), (seats + SEATS // 2) % SEATS
    penalties = games.packed["penalties"]
    allies = np.stack([penalties[rows, seats], penalties[rows, opposite]][: 1 + partners])
    others = (penalties.sum(axis=1) - allies.sum(axis=0)) / (SEATS - len(allies))
    payoffs = games.payoffs("points")[rows, seats] * get_ruleset(GAME).points_a_reward
    return np.where(games.over, payoffs, others - allies.mean(axis=0))


class Memory:
    """The latest lessons. It is not stored, so a resumed run fills it anew."""

    def __init__(self, args: Args) -> None:
        self.size, self.count = min(args.memory, args.steps), 0
        shapes = ((WIDTH,), (), (), (WIDTH,))
        self.parts = [
            torch.zeros((self.size, args.options, *shape), dtype=torch.half) for shape in shapes
        ]

    def add(self, lessons: Lessons) -> None:
        rows = (self.count + torch.arange(len(lessons.points))) % self.size
        for stored, part in zip(self.parts, lessons, strict=True):
            stored[rows] = torch.as_tensor(part).half()
        self.count += len(rows)

    def sample(self, count: int, device: torch.device) -> list[Tensor]:
        rows = torch.randint(min(self.count, self.size), (count,))
        return [part.index_select(0, rows).to(device).float() for part in self.parts]


def lesson_loss(network: Judgement, batch: Sequence[Tensor]) -> Tensor:
    """The squared error. The part that a turn's options share is mostly luck, so it counts less."""
    features, points, goes_on, following = batch
    with torch.no_grad():
        targets = points.nan_to_num() / POINTS + goes_on * network(following)
    tried = ~points.isnan()
    errors = (network(features) - targets) * tried
    shared = errors.sum(1, keepdim=True) / tried.sum(1, keepdim=True)
    differences = ((errors - shared) * tried).square().sum(1)
    loss: Tensor = differences.mean() + SHARED_WEIGHT * shared.square().mean()
    return loss


def train(args: Args) -> None:
    device = args.set_up_torch()
    network = Judgement("" if args.resume else args.start).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=args.weight_decay, fused=True)
    field, memory = make_agent(args.eval_against, GAME), Memory(args)
    make_opponents(args.opponents, GAME)  # A bad name should fail before the folder is made.

    with Run(args, network, optimizer).open() as run:
        rng = np.random.default_rng(run.deal_seed)
        practice = Practice(args, network, rng)
        while run.remaining:
            known = memory.count
            for lessons in practice.lessons():
                memory.add(lessons)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for _ in range(1 + (memory.count - known) * args.reuse // args.batch_size):
                loss = lesson_loss(network, memory.sample(args.batch_size, device))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            checkpoint_due = run.reach(run.step + memory.count - known)
            run.log({"train/loss": loss.item()}, run.step)
            if checkpoint_due:
                weights = Weights("turn", arrays_of(network), game=GAME)
                result = benchmark(
                    TrainedAgent(weights),
                    field,
                    deals=args.eval_deals,
                    split="validation",
                    game=GAME,
                )
                run.checkpoint(weights, Score.of(result, args.eval_against, GAME))


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv)
