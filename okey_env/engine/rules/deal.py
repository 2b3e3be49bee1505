"""Deals: where each of the 106 tiles starts."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import ClassVar, Self

import numpy as np

from okey_env.deal import checked_seed
from okey_env.engine.kernels.shuffling import shuffle_deal
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    parse_tiles,
    tiles_in_play,
    to_kinds,
    to_names,
)
from okey_env.engine.tiles import TILES
from okey_env.engine.turns import SEATS
from okey_env.util.errors import TileError, checked_integer, short_repr


def checked_seat(seat: object) -> int:
    return checked_integer("the seat", seat, 0, SEATS - 1)


@dataclass(frozen=True, init=False)
class BaseDeal:
    """The indicator, four racks (the first has a tile more) and the stock in drawing order."""

    game_name: ClassVar[str]
    rack_sizes: ClassVar[tuple[int, ...]]

    indicator: str
    hands: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]

    def __init__(self, indicator: str, hands: Sequence[Tiles], stock: Tiles) -> None:
        face = indicator_face(indicator)
        if isinstance(hands, str) or not isinstance(hands, Sequence) or len(hands) != SEATS:
            raise TileError(f"a deal needs a list of four hands, not {short_repr(hands)}")
        racks = tuple(parse_tiles(hand, indicator) for hand in hands)
        for seat, rack in enumerate(racks):
            self._check_rack_size(rack, seat)
        rest = parse_tiles(stock, indicator)
        stock_size = TILES - 1 - sum(self.rack_sizes)
        if len(rest) != stock_size:
            raise refusal("stock_size", size=stock_size, count=len(rest))
        to_kinds(chain(*racks, rest), face)  # 105 tiles with no copy too many are all of them.
        # The dataclass is frozen, so its fields cannot be assigned.
        vars(self).update(indicator=FACE_NAMES[face], hands=racks, stock=rest)

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        """Return the deal that a seed gives, on every machine and in every version."""
        kinds = np.empty(TILES, np.int8)
        shuffle_deal(kinds, checked_seed(seed))
        return cls.from_kinds(kinds.tolist())

    @classmethod
    def around(cls, rack: Tiles, indicator: str, seed: int = 0, seat: int = 0) -> Self:
        """Return a deal in which one seat holds this rack, and the seed shuffles the rest."""
        face = indicator_face(indicator)
        seat = checked_seat(seat)
        held = to_kinds(rack, face)
        cls._check_rack_size(held, seat)
        others = sorted((tiles_in_play(face) - Counter(held)).elements())
        rest = _shuffled(others, checked_seed(seed))
        before = sum(cls.rack_sizes[:seat])
        return cls.from_kinds([face, *rest[:before], *held, *rest[before:]])

    @classmethod
    def from_kinds(cls, kinds: list[int]) -> Self:
        """Return the deal that `kinds` made, or that a state holds. Nothing is checked."""
        names = iter(to_names(kinds[1:], kinds[0]))
        deal = cls.__new__(cls)
        hands = tuple(tuple(islice(names, size)) for size in cls.rack_sizes)
        vars(deal).update(indicator=FACE_NAMES[kinds[0]], hands=hands, stock=tuple(names))
        return deal

    def kinds(self) -> list[int]:
        """Return the tiles as a state holds them: the indicator, the racks, then the stock."""
        face = indicator_face(self.indicator)
        return [face, *to_kinds(chain(*self.hands, self.stock), face)]

    @classmethod
    def _check_rack_size(cls, rack: Sequence[object], seat: int) -> None:
        if len(rack) != (size := cls.rack_sizes[seat]):
            raise refusal("rack_size", seat=seat, size=size, count=len(rack))


def _shuffled(kinds: list[int], seed: int) -> list[int]:
    """Order the kinds by a hash, since no library promises to keep its random streams."""
    keys = (hashlib.sha256(f"{seed} {index}".encode()).digest() for index in range(len(kinds)))
    return [kind for _, kind in sorted(zip(keys, kinds, strict=True))]
