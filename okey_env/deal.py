"""Deals: where each of the 106 tiles starts."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from okey_env.core.classic.table import SEATS, STOCK_SIZE, TABLE, deal_seeds
from okey_env.core.episode import TRAINING_SEEDS
from okey_env.core.jit import Array
from okey_env.core.solver.lookup import lookups
from okey_env.core.solver.melds import HAND_SIZE
from okey_env.errors import TileError, brief, checked_integer
from okey_env.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    parse_tiles,
    tiles_in_play,
    to_kinds,
    to_names,
)

HIGHEST_SEED = 2**63 - 1

# Disjoint, so that no agent is judged on a deal that it was trained or chosen on.
SEED_RANGES = {
    name: range(index * TRAINING_SEEDS, (index + 1) * TRAINING_SEEDS)
    for index, name in enumerate(("training", "validation", "test"))
}


def rack_size(seat: int) -> int:
    return HAND_SIZE + (seat == 0)


def checked_seed(seed: object) -> int:
    return checked_integer("the seed", seed, 0, HIGHEST_SEED)


def checked_seat(seat: object) -> int:
    return checked_integer("the seat", seat, 0, SEATS - 1)


@dataclass(frozen=True, init=False)
class Deal:
    """The indicator, four racks (the first has 15 tiles) and the stock in drawing order."""

    indicator: str
    hands: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]

    def __init__(self, indicator: str, hands: Sequence[Tiles], stock: Tiles) -> None:
        face = indicator_face(indicator)
        if isinstance(hands, str) or not isinstance(hands, Sequence) or len(hands) != SEATS:
            raise TileError(f"a deal needs a list of four hands, not {brief(hands)}")
        racks = tuple(parse_tiles(hand, indicator) for hand in hands)
        for seat, rack in enumerate(racks):
            _check_rack_size(rack, seat)
        rest = parse_tiles(stock, indicator)
        if len(rest) != STOCK_SIZE:
            raise TileError(f"the stock must have {STOCK_SIZE} tiles, not {len(rest)}")
        to_kinds(chain(*racks, rest), face)  # 105 tiles with no copy too many are all of them.
        vars(self).update(indicator=FACE_NAMES[face], hands=racks, stock=rest)

    @classmethod
    def from_seed(cls, seed: int) -> "Deal":
        """The deal that a seed gives, on every machine and in every version."""
        return deal_from_kinds(dealt_table(checked_seed(seed))["deal"][0].tolist())

    @classmethod
    def around(cls, rack: Tiles, indicator: str, seed: int = 0, seat: int = 0) -> "Deal":
        """A deal in which one seat holds this rack, with the other tiles shuffled by the seed."""
        face, seat = indicator_face(indicator), checked_seat(seat)
        held = to_kinds(rack, face)
        _check_rack_size(held, seat)
        others = sorted((tiles_in_play(face) - Counter(held)).elements())
        rest = _shuffled(others, checked_seed(seed))
        before = sum(map(rack_size, range(seat)))
        return deal_from_kinds([face, *rest[:before], *held, *rest[before:]])


def _shuffled(kinds: list[int], seed: int) -> list[int]:
    """Ordered by a hash, since no library promises that its random streams stay the same."""
    keys = (hashlib.sha256(f"{seed} {place}".encode()).digest() for place in range(len(kinds)))
    return [kind for _, kind in sorted(zip(keys, kinds, strict=True))]


def _check_rack_size(rack: Sequence[object], seat: int) -> None:
    if len(rack) != rack_size(seat):
        raise TileError(f"seat {seat} must be dealt {rack_size(seat)} tiles, not {len(rack)}")


def deal_from_kinds(kinds: list[int]) -> Deal:
    names = iter(to_names(kinds[1:], kinds[0]))
    hands = [[next(names) for _ in range(rack_size(seat))] for seat in range(SEATS)]
    return Deal(FACE_NAMES[kinds[0]], hands, list(names))


def dealt_table(source: int | Deal) -> Array:
    """One table at its first move, from a checked seed or a deal."""
    tables = np.zeros(1, TABLE)
    if isinstance(source, Deal):
        face = indicator_face(source.indicator)
        tables["deal"] = [face, *to_kinds(chain(*source.hands, source.stock), face)]
        source = -1
    deal_seeds(lookups(), tables, np.array([source], np.int64))
    return tables
