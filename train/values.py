"""Fit the value network behind `agents.luck`, by TD(lambda) on hands that `hard` plays.

Part of the hands have options and house rules drawn at random, so one network serves every table.
The defaults made the networks that ship.

examples:
  python -m train.values --out agents/classic/values.safetensors
  python -m train.values --game 101 --out agents/okey101/values.safetensors
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from agents.commands import claim, exit_status, install_command
from agents.commands.kinds import FileKind
from okey_env.errors import checked_integer
from okey_env.files import write_atomically
from okey_env.rules.variant import GAME_NAMES, Variant, options_of

if TYPE_CHECKING:
    import torch

    from okey_env.constants import Array

HIDDEN = (96, 48)
TABLES = 500  # The hands of one variant, played together.
PLAIN_SHARE = 0.5  # Of the hands. In the others, each option is drawn with this chance too.
BATCH_SIZE = 512
LEARNING_RATE = 3e-3
TD_LAMBDA = 0.7
MOST_HANDS = 10**6

_VALUE_NETWORK = FileKind("a value network", rb'.{0,8}\{"0\.bias"')


class Positions(NamedTuple):
    """Some hands just before each draw, in the order of play. Values go by seat."""

    features: "Array"
    hands: "Array"
    places: "Array"  # The seat at each place.
    partners: "Array"
    settled: "Array"
    rounds: list[slice]  # No hand has two positions in one.
    final: "Array"  # By hand.


def random_variant(game_name: str, rng: np.random.Generator) -> Variant:
    if rng.random() < PLAIN_SHARE:
        return Variant(game_name)
    drawn = {
        name: option.values[rng.integers(len(option.values))]
        for name, option in options_of(game_name).items()
        if rng.random() < PLAIN_SHARE
    }
    return Variant.of(game_name, **drawn)


def play(variant: Variant, rng: np.random.Generator) -> Positions:
    from agents.values import values_of
    from okey_env import DRAW, Games, make_agent
    from okey_env.constants import SEATS

    game, hard = values_of(variant.game), make_agent("hard", variant.game)
    games = Games(TABLES, int(rng.integers(2**62)), **variant.keywords)
    rows, final, found = np.arange(TABLES), np.zeros((TABLES, SEATS)), []
    while len(rows):
        actions = hard.act(games.views(), rng)
        drawing = games[actions == DRAW]
        tables = drawing.packed
        places = (tables["seat"][:, None] + np.arange(SEATS)) % SEATS
        features = game.features(tables).astype(np.float16)  # Half the memory.
        partners = tables["partners"].copy()
        found.append((features, rows[actions == DRAW], places, partners, game.settled(drawing)))
        games.play(actions)
        if (over := games.over).any():
            final[rows[over]] = game.settled(games[over])
            rows, games = rows[~over], games[~over]
    ends = np.cumsum([0, *(len(each[0]) for each in found)])
    features, hands, places, partners, settled = map(np.concatenate, zip(*found, strict=True))
    rounds = [slice(*pair) for pair in pairwise(ends)]
    return Positions(features, hands, places, partners, settled, rounds, final)


def lambda_returns(positions: Positions, estimates: "Array", td_lambda: float) -> "Array":
    """Targets for the network. They and its estimates are what is still to come, by place."""
    values = positions.settled.copy()
    values[np.arange(len(values))[:, None], positions.places] += estimates
    returns, ahead = np.empty_like(values), positions.final.copy()
    for part in reversed(positions.rounds):
        hands = positions.hands[part]
        returns[part] = ahead[hands]
        ahead[hands] = td_lambda * returns[part] + (1 - td_lambda) * values[part]
    return np.take_along_axis(returns - positions.settled, positions.places, 1)


def fit(game_name: str, hands: int, epochs: int, seed: int) -> "torch.nn.Sequential":
    import torch

    from agents.values import values_of
    from okey_env.constants import SEATS

    torch.manual_seed(seed)
    game, rng = values_of(game_name), np.random.default_rng(seed)
    data = [play(random_variant(game_name, rng), rng) for _ in range(0, hands, TABLES)]
    layers = [torch.nn.Linear(*pair) for pair in pairwise((game.WIDTH, *HIDDEN, SEATS))]
    network = torch.nn.Sequential(*[m for layer in layers for m in (layer, torch.nn.ReLU())][:-1])
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    # A few variants at a time, since one at a time would pull the network to and fro.
    groups = [
        group
        for _ in range(epochs)
        for group in np.array_split(rng.permutation(len(data)), -(-len(data) // 16))
    ]
    for number, group in enumerate(groups):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - number / len(groups))
        parts = []
        for positions in (data[index] for index in group):
            features = torch.from_numpy(positions.features).float()
            with torch.no_grad():
                estimates = game.to_come(network(features).numpy(), positions.partners)
            targets = lambda_returns(positions, estimates, TD_LAMBDA if number else 1.0)
            # Tables with high stakes must not drown the others.
            weights = np.full((len(targets), 1), 1 / positions.final.std())
            parts.append((features.numpy(), positions.partners, targets, weights))
        inputs, partners, targets, weights = map(np.concatenate, zip(*parts, strict=True))
        for batch in np.array_split(rng.permutation(len(inputs)), -(-len(inputs) // BATCH_SIZE)):
            outputs = network(torch.from_numpy(inputs[batch]))
            # The gradient of cross-entropy after a softmax, and of squared error without one.
            errors = game.to_come(outputs.detach().numpy(), partners[batch]) - targets[batch]
            optimizer.zero_grad()
            outputs.backward(torch.from_numpy(errors * weights[batch] / len(batch)).float())
            optimizer.step()
    return network


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m train.values",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the weights file to write")
    add("--game", choices=GAME_NAMES, default=GAME_NAMES[0], help="(default: %(default)s)")
    add("--hands", type=int, default=40_000, help="to learn from (default: %(default)s)")
    add("--epochs", type=int, default=3, help="passes over them (default: %(default)s)")
    add("--seed", type=int, default=0, help="(default: %(default)s)")
    args = parser.parse_args(argv)
    hands = checked_integer("--hands", args.hands, 1, MOST_HANDS)
    epochs = checked_integer("--epochs", args.epochs, 1, 1000)
    seed = checked_integer("--seed", args.seed, 0, 2**63 - 1)
    try:
        import safetensors.torch
    except ImportError:
        raise ValueError(f"this needs torch: run {install_command('train')}") from None

    with claim([args.out], kind=_VALUE_NETWORK):
        tensors: dict[str, torch.Tensor] = {}
        for number, layer in enumerate(list(fit(args.game, hands, epochs, seed))[::2]):
            weight, bias = (each.detach() for each in layer.parameters())
            tensors |= {f"{number}.weight": weight.T.contiguous(), f"{number}.bias": bias}
        write_atomically(args.out, safetensors.torch.save(tensors))
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    sys.exit(exit_status(lambda: main(sys.argv[1:])))
