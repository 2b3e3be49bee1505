"""Fitted value iteration on paired options, for 101. Its flags are in `args/compare.py`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("compare")

import numpy as np
import torch
from torch import Tensor

from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.lines import NO_ACTION
from agents.okey101.expert.options import Options, list_options, play_lines
from okey_env import DRAW, TAKE, Games
from okey_env.constants import SEATS, Array
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import make_opponents
from okey_env.runtime.seating import Seating
from train.args.compare import Args
from train.networks.turn import POINTS, ValueNetwork
from train.runs.evaluation import Evaluator
from train.runs.folder import Run
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_weights, starting_from
from train.tables import mixed_games

SHARED_WEIGHT = 0.3
ABSENT = -1  # In place of an option, where a turn has too few.


def ranked(options: Options, scores: Array, games: int, most: int) -> Array:
    """(games, most): each game's options from the highest score down, then ABSENT."""
    order = np.lexsort((-scores, options.owners))
    ranks = np.arange(len(order)) - np.searchsorted(options.owners, options.owners)
    table, kept = np.full((games, most), ABSENT), ranks < most
    table[options.owners[kept], ranks[kept]] = order[kept]
    return table


class Transitions(NamedTuple):
    """Some turns, each with a few options that were played on until the player's next choice."""

    features: Array  # [turn, option]
    rewards: Array  # The points that it brought by then, or NaN where the turn has too few options.
    continues: Array  # Whether there was a next choice.
    next_features: Array  # The features of the best option at that choice.


class Collector:
    """Plays hands with the network at one seat, and tries out the options of each of its turns."""

    def __init__(self, args: Args, network: ValueNetwork) -> None:
        self.args, self.network = args, network
        self.opponents = make_opponents(args.opponents, args.variant.game)

    def transitions(self, rng: np.random.Generator) -> Iterator[Transitions]:
        """Those of one batch of hands, turn by turn."""
        args, games = self.args, self._deal(rng)
        seats = np.arange(args.tables) % SEATS
        options, values = self._next_choice(games, seats, rng)
        rows = np.flatnonzero(~games.over)
        while len(rows):
            perturbed = values + args.spread * rng.gumbel(size=len(values))
            perturbed[ranked(options, values, len(games), 1)[rows, 0]] = np.inf
            tried = ranked(options, perturbed, len(games), args.options)[rows]
            features, present = options.features[tried], tried != ABSENT
            owners = options.owners[tried[present]]
            games, seats = games[owners], seats[owners]
            before = _points_so_far(games, seats)
            play_lines(games, options.lines[tried[present]])
            options, values = self._next_choice(games, seats, rng)

            branches = np.cumsum(present).reshape(tried.shape) - 1
            points = _points_so_far(games, seats) - before
            best = ranked(options, values, len(games), 1)[branches, 0]
            next_features = options.features[best] if len(values) else features
            yield Transitions(
                features, np.where(present, points[branches], np.nan), best >= 0, next_features
            )

            # Epsilon-greedy, so that what follows the other options is learnt too.
            picks = rng.integers(present.sum(axis=1)) * (rng.random(len(rows)) < args.straying)
            rows = branches[np.arange(len(rows)), picks]
            rows = rows[~games.over[rows]]

    def _deal(self, rng: np.random.Generator) -> Games:
        args = self.args
        if args.mix:
            return mixed_games(args.variant.game, args.tables, rng)
        in_pairs = rng.random() < args.partners_share
        variant = replace(args.variant, partners=True) if in_pairs else args.variant
        return Games(args.tables, int(rng.integers(2**62)), **variant.keywords)

    def _next_choice(
        self, games: Games, seats: Array, rng: np.random.Generator
    ) -> tuple[Options, Array]:
        seating = Seating(games, lead=0)
        seating.leads[:] = seats
        seating.play(self.opponents, rng)
        mask = games.action_mask
        play_lines(games, np.where(mask[:, [DRAW]] > mask[:, [TAKE]], DRAW, NO_ACTION))
        options = list_options(games.views().packed, self.network.lookahead)
        return options, self.network.points(options.features)


def _points_so_far(games: Games, seats: Array) -> Array:
    payoffs: Array = games.payoffs_so_far("points")[np.arange(len(games)), seats]
    return payoffs * get_ruleset(games.rules).points_a_reward


class ReplayBuffer:
    """The latest transitions. It is not stored, so a resumed run fills it anew."""

    def __init__(self, args: Args) -> None:
        self.size, self.count = min(args.memory, args.steps), 0
        shapes = ((WIDTH,), (), (), (WIDTH,))
        self.parts = [
            torch.zeros((self.size, args.options, *shape), dtype=torch.half) for shape in shapes
        ]

    def add(self, transitions: Transitions) -> None:
        rows = (self.count + torch.arange(len(transitions.rewards))) % self.size
        for stored, part in zip(self.parts, transitions, strict=True):
            stored[rows] = torch.as_tensor(part).half()
        self.count += len(rows)

    def sample(self, count: int, device: torch.device) -> list[Tensor]:
        rows = torch.randint(min(self.count, self.size), (count,))
        return [part.index_select(0, rows).to(device).float() for part in self.parts]


def td_loss(network: ValueNetwork, batch: Sequence[Tensor]) -> Tensor:
    """The squared TD error. What a turn's options share is mostly noise, so it counts less."""
    features, rewards, continues, next_features = batch
    with torch.no_grad():
        targets = rewards.nan_to_num() / POINTS + continues * network(next_features)
    tried = ~rewards.isnan()
    errors = (network(features) - targets) * tried
    shared = errors.sum(1, keepdim=True) / tried.sum(1, keepdim=True)
    differences = ((errors - shared) * tried).square().sum(1)
    loss: Tensor = differences.mean() + SHARED_WEIGHT * shared.square().mean()
    return loss


def train(args: Args) -> None:
    device, (start, weights) = set_up_torch(args), first_weights(args)
    with starting_from(start):
        network = (ValueNetwork.of(weights) if weights else ValueNetwork()).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=args.weight_decay, fused=True)
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    collector, buffer = Collector(args, network), ReplayBuffer(args)

    with Run(args, network, optimizer, network.stored, evaluate).open() as run:
        rng = np.random.default_rng(run.deal_seed)
        while run.remaining:
            known = buffer.count
            for transitions in collector.transitions(rng):
                buffer.add(transitions)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for _ in range(1 + (buffer.count - known) * args.reuse // args.batch_size):
                loss = td_loss(network, buffer.sample(args.batch_size, device))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(buffer.count - known, {"train/loss": loss.item()})


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
