"""What must never change. A change of behaviour makes `Okey101-v1`; it does not edit these pins."""

import json
import zlib
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from staged_hands import at_newest_version

from okey_env import records
from okey_env.okey101 import Deal, Games, Match

SAMPLES = Path(__file__).parents[2] / "samples"
PINS = json.loads((SAMPLES / "okey101_v0.json").read_text("utf-8"))


def test_a_seed_keeps_its_deal():
    assert Deal.from_seed(7) == Deal(**PINS["deal of seed 7"])


def episodes(options):
    """Two, in which the learner plays its highest legal action. Values count to four places."""
    env, lines = gym.make("okey_env:Okey101-v0", **options), []
    for seed in (7, None):
        (observation, info), over = env.reset(seed=seed), False
        while not over:
            seen = np.rint(observation.astype(float) * 10_000).astype("<i4").tobytes()
            sums = f"{zlib.crc32(seen):08x} {zlib.crc32(info['action_mask'].tobytes()):08x}"
            action = int(info["action_mask"].nonzero()[0][-1])
            observation, reward, over, _, info = env.step(action)
            lines.append(f"{sums} {action} {reward:+.6f}")
    return lines


@pytest.mark.parametrize("pin", PINS["episodes"], ids=lambda pin: pin["options"]["observation"])
def test_a_seed_keeps_its_episodes(pin):
    assert episodes(pin["options"]) == pin["steps"]


def points_of(level):
    games = Games.dealt(range(500))
    games.play_out(level, 0)
    return np.rint(303 * games.payoffs().sum(axis=0)).tolist()


@pytest.mark.parametrize("level", PINS["points"])
def test_the_bots_are_frozen(level):
    assert points_of(level) == PINS["points"][level]


def test_stored_hands_open_and_are_written_alike():
    path = SAMPLES / "hands-101-v1.jsonl"
    hands = list(records.read_records(path))
    assert [json.loads(records.record_line(*hand)) for hand in hands] == [
        json.loads(line) | {"version": 2} for line in path.read_text("utf-8").splitlines()
    ]
    verbs = {move.split()[0] for hand in hands for move in hand.game.transcript}
    assert verbs >= {"draw", "take", "lay", "add", "swap"}


def test_a_stored_match_opens():
    data = json.loads((SAMPLES / "match-101-v2.json").read_text("utf-8"))
    match = Match.from_data(data)
    assert (match.length, match.partners, match.rising) == (3, True, True)
    assert list(match.scores) == PINS["match scores"]
    assert match.to_data() == at_newest_version(data)
