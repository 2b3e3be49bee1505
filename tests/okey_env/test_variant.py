"""A game's options: their checks, JSON and flags, and the keywords that build them."""

import argparse
import json
import pickle

import gymnasium as gym
import numpy as np
import pytest

import okey_env
from okey_env import Games, okey101
from okey_env.engine.rules.variant import HOUSE_RULES, OPTIONS, Variant
from okey_env.selfplay import SelfPlayEnv
from okey_env.util.errors import Refusal
from okey_env.util.files.formats import FormatError

RULES = {"opening": 81, "unopened": 303, "feeding_fine": True, "swaps": "any", "add_limit": 2}
EVERYTHING = Variant("101", rising=True, partners=True, **RULES)
BAD = [
    *[("opening", value) for value in (50, 202, 101.0, "81", True, None, 10**400)],
    *[("unopened", value) for value in (-1, 1000)],
    *[("add_limit", value) for value in (-1, 14, False)],
    *[("feeding_fine", value) for value in (1, "true", None)],
    *[("swaps", value) for value in ("all", 0, ["any"])],
    ("rising", "no"),
]


def test_the_defaults_are_the_plain_rules():
    assert {name: option.default for name, option in HOUSE_RULES.items()} == {
        "opening": 101,
        "unopened": 202,
        "feeding_fine": False,
        "swaps": "full",
        "add_limit": 0,
    }
    plain = Variant.of(101, opening=np.int64(101), swaps="full", rising=np.False_)
    assert (plain, plain.options, plain.to_data()) == (Variant("101"), {}, {})
    assert (Variant().flags(), Variant.of("classic", opening=101)) == ([], Variant())


def test_a_variant_is_a_plain_value():
    assert EVERYTHING.options.keys() == OPTIONS.keys()
    assert EVERYTHING.house_rules == RULES
    assert eval(repr(EVERYTHING)) == pickle.loads(pickle.dumps(EVERYTHING)) == EVERYTHING
    assert len({EVERYTHING, Variant.of(**EVERYTHING.keywords)}) == 1
    assert type(Variant("101", opening=np.int16(81)).opening) is int


@pytest.mark.parametrize(("name", "value"), BAD, ids=lambda value: f"{value!r:.9}")
def test_a_bad_value_is_refused_by_name_in_both_languages(name, value):
    with pytest.raises(Refusal, match=f"^{name} must be") as caught:
        Variant("101", **{name: value})
    assert name in caught.value.worded("tr") != str(caught.value)
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize(("name", "value"), [*RULES.items(), ("rising", True)])
def test_an_option_of_the_other_game_is_refused_by_name(name, value):
    with pytest.raises(Refusal, match=f"classic Okey has no option '{name}'") as caught:
        Variant("classic", **{name: value})
    assert name in caught.value.worded("tr") != str(caught.value)


def test_json_holds_only_what_differs():
    data = json.loads(json.dumps(EVERYTHING.to_data()))
    assert data == {"partners": True, "rising": True, "house_rules": RULES}
    assert Variant.from_data("101", data) == EVERYTHING


@pytest.mark.parametrize(
    ("game", "data", "cause"),
    [
        ("101", {"house_rules": {"jokers": 3}}, "unknown house rule 'jokers'"),
        ("101", {"house_rules": {"rising": True}}, "unknown house rule 'rising'"),
        ("101", {"house_rules": {"opening": 7}}, "opening must be"),
        ("101", {"house_rules": [81]}, '"house_rules" must be an object'),
        ("101", {"rising": 1}, '"rising" must be true or false'),
        ("classic", {"house_rules": {"opening": 81}}, "no option 'opening'"),
    ],
)
def test_bad_json_is_refused_with_its_cause(game, data, cause):
    with pytest.raises(FormatError, match=cause):
        Variant.from_data(game, data)


@pytest.mark.parametrize(
    ("make", "newest"), [(okey101.Game, 2), (okey101.Match, 3)], ids=["hand", "match"]
)
def test_a_file_is_written_at_the_newest_version_with_its_options(make, newest):
    assert make(0, rising=True).to_data()["version"] == newest
    data = make(0, **EVERYTHING.options).to_data()
    assert data["version"] == newest
    assert make.from_data(json.loads(json.dumps(data))).variant == EVERYTHING


def parsed(words, start=Variant()):  # noqa: B008
    parser = argparse.ArgumentParser()
    Variant.add_flags(parser)
    return start.with_flags(vars(parser.parse_args(words)))


def test_flags_ask_for_the_variant_that_wrote_them():
    assert parsed(EVERYTHING.flags()) == parsed([], EVERYTHING) == EVERYTHING
    typed = ["--game", "101", "--rule", " Feeding-Fine = ON", "--rule", "swaps=ANY"]
    assert parsed(typed) == Variant("101", feeding_fine=True, swaps="any")
    assert parsed(["--rule", "opening=101"], EVERYTHING).opening == 101


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (["opening"], "NAME=VALUE"),
        (["opening=8.1"], "opening must be a whole number from 51 to 201, not '8.1'"),
        (["opening=" + "9" * 5000], "opening must be"),
        (["feeding_fine=maybe"], "feeding_fine must be"),
        (["jokers=3"], "unknown house rule 'jokers': use opening, unopened"),
        (["opening=81", "opening=91"], "opening two different values"),
    ],
    ids=lambda value: f"{value!s:.20}",
)
def test_a_bad_rule_flag_is_refused_with_its_cause(rules, cause):
    with pytest.raises(Refusal, match=cause):
        parsed(["--game", "101", *(f"--rule={rule}" for rule in rules)])


class Spy(okey_env.Agent):
    """An opponent that notes the rules that it is told."""

    def __init__(self):
        self.variants = set()

    def act(self, views, rng):
        self.variants |= {view.variant for view in views}
        return views.action_mask.argmax(axis=1)


def behind_opponents(make):
    def variant(**keywords):
        env = make(opponents=(spy := Spy()), seat=1, **keywords)
        env.reset()
        [told] = spy.variants
        return told

    return variant


def in_self_play(**keywords):
    env = SelfPlayEnv(2, **keywords)
    env.reset(seed=0)
    return env.views()[1].variant


def in_pettingzoo(**keywords):
    env = pytest.importorskip("okey_env.aec", exc_type=ImportError).env(**keywords)
    env.reset(seed=0)
    return env.view(env.agent_selection).variant


def sb3_env(**keywords):
    return pytest.importorskip("okey_env.sb3", exc_type=ImportError).OkeyVecEnv(2, **keywords)


def of_its_game(name):
    def variant(game, **options):
        return getattr(okey101 if game == "101" else okey_env, name)(0, **options).variant

    return variant


MAKERS = {
    "Game": of_its_game("Game"),
    "Match": of_its_game("Match"),
    "Games": lambda **keywords: Games(2, 0, **keywords).views()[1].variant,
    "Games.dealt": lambda **keywords: Games.dealt([5], **keywords)[0].variant,
    "gym.make": behind_opponents(lambda **keywords: gym.make("Okey-v0", **keywords)),
    "gym.make_vec": behind_opponents(lambda **keywords: gym.make_vec("Okey-v0", 2, **keywords)),
    "OkeyVecEnv": behind_opponents(sb3_env),
    "SelfPlayEnv": in_self_play,
    "PettingZoo": in_pettingzoo,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_every_option_is_a_keyword_wherever_a_game_is_made(make):
    assert make(**EVERYTHING.keywords) == EVERYTHING
    with pytest.raises(ValueError, match="opening must be a whole number from 51 to 201"):
        make(game="101", opening=50)
    with pytest.raises((ValueError, TypeError), match="'opening'"):
        make(game="classic", opening=81)
    with pytest.raises(TypeError, match="'openning'"):
        make(game="101", openning=81)


def test_every_hand_of_a_match_has_its_rules():
    match = okey101.Match(0, hands=2, **EVERYTHING.options)
    while match.game.outcome is None:
        match.game.play(match.game.legal_actions[0])
    match.next_hand()
    assert match.game.variant == match.game.as_dealt().variant == EVERYTHING
