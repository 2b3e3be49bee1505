from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import referee
from plain_players import FINISHED

from okey_env import Deal, Games, TileError
from okey_env.deal import SEED_RANGES

DEAL = Deal.around(f"{FINISHED} R2", "R8")


def tiles_of(deal):
    return Counter([deal.indicator, *sum(deal.hands, ()), *deal.stock])


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**63 - 1])
def test_a_deal_holds_the_106_tiles(seed):
    deal = Deal.from_seed(seed)
    assert tiles_of(deal) == referee.FULL_SET
    assert [*map(len, deal.hands), len(deal.stock)] == [15, 14, 14, 14, 48]


def test_every_tile_is_as_likely_in_every_place():
    deals = Games.dealt(range(20_000)).packed["deal"]
    counts = np.array([np.bincount(place, minlength=53) for place in deals.T])
    assert counts[0, 52] == 0
    in_play = np.array([2 - 1 / 52] * 52 + [2]) / 105
    for seen, share in ((counts[0, :52], 1 / 52), (counts[1:], in_play)):
        expected = len(deals) * share
        chi_squared, freedom = ((seen - expected) ** 2 / expected).sum(), seen.size * 52 / 53
        assert abs(chi_squared - freedom) < 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("seat", range(4))
def test_a_deal_around_a_rack_shuffles_the_rest_by_the_seed(seat):
    rack = FINISHED.split() + ["J"] * (seat == 0)
    first, again, other = (Deal.around(rack, "R8", seed, seat) for seed in (1, 1, 2))
    assert list(first.hands[seat]) == list(other.hands[seat]) == rack
    assert tiles_of(first) == referee.FULL_SET
    assert first == again != other


def test_a_typed_deal_equals_a_listed_one():
    typed = Deal("kırmızı 8", [", ".join(h).lower() for h in DEAL.hands], " ".join(DEAL.stock))
    assert typed == DEAL
    assert hash(typed) == hash(DEAL)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"indicator": "J"}, "cannot be a false joker"),
        ({"indicator": "R7"}, "2 copies of R7: one of its two is the indicator"),
        ({"hands": DEAL.hands[:3]}, "four hands"),
        ({"hands": "R1R2"}, "four hands"),
        ({"hands": None}, "four hands"),
        ({"hands": DEAL.hands[::-1]}, "seat 0 must be dealt 15 tiles, not 14"),
        ({"hands": (*DEAL.hands[:3], "R1")}, "seat 3 must be dealt 14 tiles, not 1"),
        ({"stock": DEAL.stock[1:]}, "the stock must have 48 tiles, not 47"),
        ({"stock": ("G4", *DEAL.stock[1:])}, "unknown tile 'G4'"),
        ({"stock": (DEAL.hands[0][0], *DEAL.stock[1:])}, "3 copies of B1"),
    ],
)
def test_an_impossible_deal_is_refused_with_the_cause(change, cause):
    with pytest.raises(TileError, match=cause):
        Deal(**vars(DEAL) | change)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seat": 0}, "seat 0 must be dealt 15 tiles, not 14"),
        ({"seat": 4}, "the seat must be"),
        ({"seat": 1, "seed": -1}, "the seed must be"),
    ],
)
def test_a_rack_that_does_not_fit_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Deal.around(FINISHED, "R8", **options)


def test_training_validation_and_test_seeds_are_disjoint():
    for first, second in combinations(SEED_RANGES.values(), 2):
        assert first.stop <= second.start
