"""The stored forms of hands and matches with house rules."""

import json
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
