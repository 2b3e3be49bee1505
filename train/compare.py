"""Train the `turn` network, 101's expert, by fitted value iteration on paired options.

Each option of a turn is played on until the player's next choice, where the network's own value
stands in for the rest of the hand. The options share the hidden tiles and the order of the stock,
so their returns differ by little but the choice. The network sees only what the player could see.

With --worlds, search is the teacher. As in agents.search, the options are then played in several
worlds that are sampled from the beliefs, and the network learns their mean returns.

examples:
  python train/compare.py --mix --out runs/turns
  python train/compare.py --start runs/turns --opponents expert --out runs/further
  python train/compare.py --start expert --population hard expert --pool 2 --out runs/any
  python train/compare.py --start expert --worlds 8 --steps 1e5 --out runs/taught
  python train/compare.py --start expert --rising --rule opening=81 --out runs/house
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
import torch
from torch import Tensor

from agents.beliefs import sample_worlds
from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.network import POINTS
from agents.okey101.expert.options import Options, list_options, play_sequences
from agents.okey101.melding import NO_ACTION
from agents.trained import load
from okey_env import DRAW, TAKE, Games, Views, make_agent
from okey_env.engine.rules.packed import joined
from okey_env.engine.runtime.agent import AgentSpec, make_opponents
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.okey101.ruleset import OKEY_101
from okey_env.util.arrays import Array
from train.common.evaluation import Evaluator
from train.common.flags import Count, Deals, Fraction, Range
from train.common.mixed_games import mixed_games
from train.common.recent_hands import RecentHands
from train.common.run import Run
from train.common.run_args import RunArgs
from train.common.script import run_command, run_training, set_up_torch
from train.common.start import read_start, start_of, starting_from
from train.networks.turn import ValueNetwork

MAX_OPTIONS_AT_ONCE = 2**20  # So many, in play or in a minibatch, take about 3 GB.
MAX_STORED_OPTIONS = 2**25  # So many in the replay buffer take about 16 GB.


@dataclass(frozen=True)
class Args(RunArgs):
    """This script's flags. `RunArgs` has --out, --start, --rule and the like."""

    script = "train.compare"
    exclusive_flags = (("population", "opponents"), ("pool", "opponents"))

    game: Literal["101"] = "101"
    steps: Count = 500_000
    """turns to learn from"""
    opponents: tuple[str, ...] = ("hard",)
    """one agent or three"""
    population: tuple[str, ...] = ()
    """agents from which the opponents are drawn instead; name one twice to meet it more often"""
    pool: Annotated[int, Range(0, 1000)] = 0
    """how many of the latest checkpoints join the population"""
    mix: bool = False
    """train on a mixture of all rules, and only evaluate on those given"""
    partners_share: Fraction = 0.15
    """without --partners, the share of hands that are played with partners"""
    width: Annotated[int, Range(0, 2048)] = 0
    """widen the network's first hidden layer to so many units, and its second to half as many"""
    worlds: Annotated[int, Range(0, 4096)] = 0
    """the worlds in which search tries each turn's options; with 0 they are tried in the hand"""
    tables: Annotated[int, Range(4, 65_536)] = 512
    """parallel environments"""
    options: Annotated[int, Range(2, 64)] = 4
    """options tried in each turn"""
    spread: float = 5.0
    """the temperature, in points, at which the options besides the best are sampled"""
    straying: Fraction = 0.2
    """epsilon: how often a hand goes on with a random option"""
    memory: Count = 500_000
    """the replay buffer's size, in turns"""
    reuse: Annotated[int, Range(1, 1000)] = 8
    """the replay ratio: how often a turn is sampled"""
    batch_size: Annotated[int, Range(1, 2**20)] = 512
    """the minibatch size, in turns"""
    learning_rate: Fraction = 3e-3
    """Adam's learning rate, annealed linearly to 0"""
    weight_decay: Annotated[float, Range(0, 10)] = 0.03
    """AdamW's weight decay"""
    eval_against: str = "hard"
    """the agent that checkpoints are evaluated against"""
    eval_deals: Deals = 400
    """validation deals, each played from every seat"""

    def check(self) -> None:
        super().check()
        for flag, turns, limit in (
            ("--memory", min(self.memory, self.steps), MAX_STORED_OPTIONS),
            ("--tables", self.tables, MAX_OPTIONS_AT_ONCE),
            ("--tables times --worlds", self.tables * self.worlds, MAX_OPTIONS_AT_ONCE),
            ("--batch-size", self.batch_size, MAX_OPTIONS_AT_ONCE),
        ):
            if turns * self.options > limit:
                raise ValueError(f"{flag} times --options must be at most {limit:,}")


SHARED_ERROR_WEIGHT = 0.3
UNMIXED_SHARE = 0.7  # The share of tables at which one member of a population has all three seats.
ABSENT = -1  # Stands for an option where a turn has too few.


class Transitions(NamedTuple):
    """Some turns, each with a few options that were played on until the player's next choice.

    The first two dimensions of every array are (turn, option).
    """

    features: Array
    rewards: Array  # The points that the option brought by then, or NaN for an absent option.
    continues: Array  # Whether there was a next choice, and not the end of the hand.
    next_features: Array  # The features of the best option at that choice.


def top_options(options: Options, scores: Array, game_count: int, count: int) -> Array:
    """Return the indices of each game's `count` best options, best first, padded with ABSENT."""
    by_game_then_score = np.lexsort((-scores, options.view_rows))
    first_of_same_game = np.searchsorted(options.view_rows, options.view_rows)
    ranks = np.arange(len(scores)) - first_of_same_game
    is_top = ranks < count
    top = np.full((game_count, count), ABSENT)
    top[options.view_rows[is_top], ranks[is_top]] = by_game_then_score[is_top]
    return top


def best_options(options: Options, scores: Array, game_count: int) -> Array:
    """Return the index of each game's best option, or ABSENT for a game that has none."""
    return top_options(options, scores, game_count, count=1)[:, 0]


def points_so_far(games: Games, seats: Array) -> Array:
    """Return what each game has paid one of its seats so far, in points of the score sheet."""
    payoffs: Array = games.payoffs_so_far("points")[np.arange(len(games)), seats]
    return payoffs * get_ruleset(games.game_name).points_per_reward


class Collector:
    """Plays hands with the network in one seat, and tries out the options of each of its turns."""

    def __init__(self, args: Args, network: ValueNetwork) -> None:
        self.args = args
        self.network = network
        self.opponents = make_opponents(args.opponents, args.game)
        self.named_members = [make_agent(spec, args.game) for spec in args.population]
        self.hands = RecentHands()

    def draw_opponents(self, checkpoints: Sequence[Path], rng: np.random.Generator) -> None:
        """Seat members of the population for the next batch of hands, if there is a population."""
        latest = checkpoints[::-1][: self.args.pool]
        members = [*self.named_members, *(load(path, self.args.game) for path in latest)]
        if not members:
            return
        drawn = rng.integers(len(members), size=SEATS - 1)
        if rng.random() < UNMIXED_SHARE:
            drawn[:] = drawn[0]
        self.opponents = tuple(members[index] for index in drawn)

    def transitions(self, rng: np.random.Generator) -> Iterator[Transitions]:
        """Play one batch of hands to the end, and yield the transitions of each round of turns.

        At each turn a hand is copied into a branch for every option that is tried. One of the
        branches then goes on as the hand.
        """
        games = self._deal(rng)
        seats = np.arange(self.args.tables) % SEATS
        options, values = self._play_to_next_choice(games, seats, rng)
        going_on = np.flatnonzero(~games.over)
        while len(going_on) > 0:
            tried = self._options_to_try(options, values, len(games), going_on, rng)
            features = options.features[tried]
            is_present = tried != ABSENT
            # For each turn and option, this is the row of its branch among the new games.
            branches = np.cumsum(is_present).reshape(tried.shape) - 1

            sequences = options.sequences[tried[is_present]]
            if self.args.worlds:
                returns = self.search(games[going_on].views(), sequences, is_present, rng)
                yield Transitions(features, returns, np.zeros_like(is_present), features)

            parents = options.view_rows[tried[is_present]]
            games = games[parents]
            seats = seats[parents]
            points_gained, options, values = self._play_options(games, seats, sequences, rng)
            if not self.args.worlds:
                next_best = best_options(options, values, len(games))[branches]
                has_next = len(values) > 0  # If all have ended, no next features are used.
                yield Transitions(
                    features=features,
                    rewards=np.where(is_present, points_gained[branches], np.nan),
                    continues=next_best != ABSENT,
                    next_features=options.features[next_best] if has_next else features,
                )
            followed = self._branches_to_follow(branches, is_present, rng)
            going_on = followed[~games.over[followed]]
            self._count_hands(games, seats, ended=followed[games.over[followed]])

    def search(
        self, views: Views, sequences: Array, is_present: Array, rng: np.random.Generator
    ) -> Array:
        """Return (turn, option): each option's mean return in worlds that fit its turn's view."""
        count = self.args.worlds
        sampled = [sample_worlds(view, count, rng, self._players(view.seat)) for view in views]
        states = joined([worlds.packed for worlds in sampled], sampled[0].packed.dtype)
        turns, _ = np.nonzero(is_present)
        rows = count * turns[:, None] + np.arange(count)  # (option, world)
        games = Games.around(OKEY_101, states)[rows.ravel()]

        sequences = sequences.repeat(count, axis=0)
        points, options, values = self._play_options(games, games.seat.copy(), sequences, rng)
        best = best_options(options, values, len(games))
        points[best != ABSENT] += values[best[best != ABSENT]]
        returns = np.full(is_present.shape, np.nan)
        returns[is_present] = points.reshape(rows.shape).mean(axis=1)
        return returns

    def _players(self, learner_seat: int) -> list[AgentSpec]:
        """Return who sits in each seat. The beliefs take any trained agent for `expert`."""
        from_learner: list[AgentSpec] = ["expert", *self.opponents]
        return [from_learner[(seat - learner_seat) % SEATS] for seat in range(SEATS)]

    def _play_options(
        self, games: Games, seats: Array, sequences: Array, rng: np.random.Generator
    ) -> tuple[Array, Options, Array]:
        """Play an option in each game. Return the points gained, and then the next choice."""
        points_before = points_so_far(games, seats)
        play_sequences(games, sequences)
        options, values = self._play_to_next_choice(games, seats, rng)
        return points_so_far(games, seats) - points_before, options, values

    def _count_hands(self, games: Games, seats: Array, ended: Array) -> None:
        learners = (ended, seats[ended])
        finished = games.payoffs_so_far("win")[learners] > 0
        self.hands.add_hands(games.payoffs_so_far("points")[learners], finished)

    def _deal(self, rng: np.random.Generator) -> Games:
        args = self.args
        if args.mix:
            return mixed_games(args.game, args.tables, rng)
        variant = args.variant
        if rng.random() < args.partners_share:
            variant = replace(variant, partners=True)
        return Games(args.tables, int(rng.integers(2**62)), **variant.keywords)

    def _play_to_next_choice(
        self, games: Games, seats: Array, rng: np.random.Generator
    ) -> tuple[Options, Array]:
        """Play on until the learner has a choice. Return its options, and their values."""
        seating = games.seating(lead=0)
        seating.leads[:] = seats
        seating.play(self.opponents, rng)
        is_legal = games.action_mask > 0
        must_draw = is_legal[:, DRAW] & ~is_legal[:, TAKE]
        play_sequences(games, np.where(must_draw, DRAW, NO_ACTION)[:, None])
        options = list_options(games.views().packed, self.network.lookahead)
        return options, self.network.expected_points(options.features)

    def _options_to_try(
        self,
        options: Options,
        values: Array,
        game_count: int,
        rows: Array,
        rng: np.random.Generator,
    ) -> Array:
        """Return, for the games in some rows, the best option and then a sample of the others.

        Taking the top few after adding Gumbel noise samples from a softmax without replacement.
        """
        noisy_values = values + self.args.spread * rng.gumbel(size=len(values))
        noisy_values[best_options(options, values, game_count)[rows]] = np.inf
        tried: Array = top_options(options, noisy_values, game_count, self.args.options)[rows]
        return tried

    def _branches_to_follow(
        self, branches: Array, is_present: Array, rng: np.random.Generator
    ) -> Array:
        """Return a branch of each turn, epsilon-greedily, so that all that may follow is learnt."""
        random_options = rng.integers(is_present.sum(axis=1))
        explores = rng.random(len(branches)) < self.args.straying
        chosen = np.where(explores, random_options, 0)  # Option 0 is the best.
        followed: Array = branches[np.arange(len(branches)), chosen]
        return followed


class ReplayBuffer:
    """Holds the latest transitions in half precision. A resumed run fills it anew."""

    def __init__(self, args: Args) -> None:
        self.capacity = min(args.memory, args.steps)
        self.added = 0
        by_option = (self.capacity, args.options)
        by_feature = (*by_option, WIDTH)
        shapes = (by_feature, by_option, by_option, by_feature)  # As the fields of `Transitions`.
        self.columns = [torch.zeros(shape, dtype=torch.half) for shape in shapes]

    def add(self, transitions: Transitions) -> None:
        rows = (self.added + torch.arange(len(transitions.rewards))) % self.capacity
        for stored, column in zip(self.columns, transitions, strict=True):
            stored[rows] = torch.as_tensor(column).half()
        self.added += len(rows)

    def sample(self, count: int, device: torch.device) -> list[Tensor]:
        """Return some random turns, as a tensor for each field of `Transitions`."""
        rows = torch.randint(min(self.added, self.capacity), (count,))
        return [column.index_select(0, rows).to(device).float() for column in self.columns]


def td_loss(network: ValueNetwork, batch: Sequence[Tensor]) -> Tensor:
    """Return the squared temporal-difference error.

    The error that a turn's options share is mostly the luck of the hidden tiles, so it counts less
    than the errors by which the options differ.
    """
    features, rewards, continues, next_features = batch
    with torch.no_grad():
        targets = rewards.nan_to_num() / POINTS + continues * network(next_features)
    is_present = ~rewards.isnan()
    errors = (network(features) - targets) * is_present
    shared_errors = errors.sum(dim=1, keepdim=True) / is_present.sum(dim=1, keepdim=True)
    own_errors = (errors - shared_errors) * is_present
    own_loss: Tensor = own_errors.square().sum(dim=1).mean()
    shared_loss: Tensor = shared_errors.square().mean()
    return own_loss + SHARED_ERROR_WEIGHT * shared_loss


def first_network(args: Args) -> ValueNetwork:
    """Return the start's network, or without a start a random one."""
    start = start_of(args)
    if not start:
        return ValueNetwork().grown(args.width)
    with starting_from(start):
        network = ValueNetwork.from_weights(read_start(start, args.game))
    return network.grown(args.width) if start == args.start else network


def train(args: Args) -> None:
    device = set_up_torch(args)
    network = first_network(args).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=args.weight_decay, fused=True)
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    collector = Collector(args, network)
    buffer = ReplayBuffer(args)

    run = Run(args, network, optimizer, network.freeze, evaluate)
    with run.open():
        rng = np.random.default_rng(run.deal_seed)
        while run.remaining:
            collector.draw_opponents(run.checkpoints(), rng)
            new_turns = 0
            for transitions in collector.transitions(rng):
                buffer.add(transitions)
                new_turns += len(transitions.rewards)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for _ in range(1 + new_turns * args.reuse // args.batch_size):
                loss = td_loss(network, buffer.sample(args.batch_size, device))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(new_turns, {"train/loss": loss.item()} | collector.hands.metrics())


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
