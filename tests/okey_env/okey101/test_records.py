"""The stored forms of hands and matches: house rules, and an opening that is only begun."""

import json
import random
from pathlib import Path

import pytest

from okey_env import okey101
from okey_env.records import FormatError, from_data, read_records, record_line

SAMPLES = Path(__file__).parents[2] / "samples"
HANDS = SAMPLES / "hands-101-v2.jsonl"


def test_the_version_2_hands_read_for_ever_and_are_what_we_write():
    fined, unfinished = records = list(read_records(HANDS))
    assert (fined.game.outcome.scores, fined.game.variant.add_limit) == ((101, 101, 133, 8), 2)
    assert (unfinished.game.outcome, unfinished.game.options) == (None, {"opening": 51})
    assert "".join(record_line(*record) for record in records) == HANDS.read_text("ascii")


def test_the_version_3_match_reads_for_ever_and_is_what_we_write():
    data = json.loads((SAMPLES / "match-101-v3.json").read_text("ascii"))
    match = okey101.Match.from_data(data)
    assert match.scores == (-91, 38, 71, 42)
    assert match.game.options == {"opening": 81, "feeding_fine": True}
    assert match.to_data() == data


@pytest.mark.parametrize(("rules", "cause"), [({"opening": 5}, "opening"), ({"later": 1}, "later")])
def test_a_house_rule_that_is_wrong_or_unknown_is_never_overlooked(rules, cause):
    data = json.loads(HANDS.read_text("ascii").splitlines()[1])
    with pytest.raises(FormatError, match=cause):
        from_data(data | {"house_rules": rules})


def test_a_hand_loads_as_it_was_saved_after_every_action():
    rng, begun = random.Random(0), set()
    for seed in range(12):
        game = okey101.Game(seed, opening=71)
        while game.outcome is None:
            game.play(rng.choice(game.legal_actions[-3:]))
            view = game.view()
            if view.laying or view.owed:
                assert from_data(json.loads(record_line(game))).game.view() == view
                begun.add(view.laying)
    assert begun == {"melds", "pairs", None}


@pytest.mark.parametrize("laying", ["", "draw", "R13", "lay K13 K13, K13 K13", "add 0 R1", 7])
def test_a_begun_opening_that_could_not_be_is_refused(laying):
    with pytest.raises(FormatError, match="laying"):
        from_data(okey101.Game(0).to_data() | {"laying": laying})
