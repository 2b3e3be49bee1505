"""The engine against the plain referee, move by move.

Set OKEY_REFEREE_HANDS to compare more hands in the soak.
"""

import os
import random

import numpy as np
import pytest
from comparison101 import Comparison, mixture, staged_deal

from okey_env import make_agent
from okey_env.okey101 import Deal

SOAKED = int(os.environ.get("OKEY_REFEREE_HANDS", 90))


def compared(seeds, options_for):
    """All that came up in these hands."""
    seen = set()
    for seed in seeds:
        rng = random.Random(seed)
        hand = Comparison(*staged_deal(rng), **options_for(seed))
        eagerness = rng.choice([0.7, 0.95, 1])
        while not hand.plain.ending:
            if rng.random() < 0.03:
                hand.check_worlds(seed)
            hand.play_move(rng, eagerness)
        hand.check_ending()
        seen |= {*hand.seen, hand.plain.ending, *hand.plain.doublings}
        seen |= {text.split()[0] for text in hand.game.transcript}
    return seen


def few_and_soak(few, first):
    """The few hands are ones that between them reach every case."""
    soak = pytest.param(range(first, first + SOAKED), marks=pytest.mark.slow)
    return pytest.mark.parametrize("seeds", [few, soak], ids=["few", "soak"])


@few_and_soak([1001, 1002, 1010, 1051, 1088], 1000)
def test_they_agree_under_mixtures_of_all_options(seeds):
    assert compared(seeds, mixture) >= {
        "too many tiles at one end",
        "feeding fine for melds",
        "feeding fine for pairs",
        "swap in a group of three",
        "swap in a pair",
        "opening under 101",
    }


@pytest.mark.parametrize("bot", ["random", "easy", "normal", "hard", "expert"])
def test_every_bot_keeps_to_the_options(bot):
    agent, made = make_agent(bot, game="101"), set()
    for seed in range(6):
        hand = Comparison(*staged_deal(random.Random(seed)), **mixture(seed))
        rng = np.random.default_rng(seed)
        while not hand.plain.ending:
            hand.follow(lambda game, rng=rng: agent.choose(game.view(), rng))
        hand.check_ending()
        made |= {text.split()[0] for text in hand.game.transcript}
    assert made >= {"lay", "add"}


@few_and_soak([0, 8, 25, 38, 44, 46, 60], 0)
def test_the_engine_agrees_with_the_referee_on_every_move_and_ending(seeds):
    seen = compared(seeds, lambda seed: {"rising": seed % 3 == 0, "partners": seed % 4 == 0})
    assert seen >= {"finish", "stock", "four with pairs", "okey", "pairs", "elden"}
    assert seen >= {"take", "lay", "add", "swap"}
    assert seen >= {
        "the tile could not reach the table",
        "the taken tile must reach the table",
        "a tile must stay for the discard",
        "the opening falls short",
        "an opening is melds or pairs, never both",
        "who opened with pairs lays only pairs",
        "nobody has opened with pairs",
        "the player is not open",
        "it does not fit",
        "not a meld",
    }


# Under indicator R8. Twenty-one tiles in melds.
MELDS = "K10 K11 K12 K13, B10 B11 B12 B13, Y10 Y11 Y12 Y13, R1 R2 R3, Y1 Y2 Y3, B5 Y5 K5"
ALL_BUT_ONE = MELDS.replace(" K13", "")


@pytest.mark.parametrize(
    ("rack", "moves", "partners", "scores"),
    [
        (f"{MELDS} K1", [f"lay {MELDS}", "K1"], False, [-202, 404, 404, 404]),
        (f"{MELDS} R9", [f"lay {MELDS}", "R9"], False, [-404, 808, 808, 808]),
        (f"{MELDS} R9", [f"lay {MELDS}", "R9"], True, [-404, 808, 0, 808]),
        (f"{MELDS} R9", [f"lay {ALL_BUT_ONE}", "add 0 K13", "R9"], False, [-202, 404, 404, 404]),
        (f"{MELDS} K1", [f"lay {ALL_BUT_ONE}", "add 0 K13", "K1"], False, [-101, 202, 202, 202]),
    ],
)
def test_scores_worked_out_on_paper(rack, moves, partners, scores):
    deal = Deal.around(rack.replace(",", ""), "R8")
    hand = Comparison(deal.indicator, deal.hands, deal.stock, partners=partners)
    assert all(map(hand.attempt, moves))
    hand.check_ending()
    assert hand.plain.scores == scores
