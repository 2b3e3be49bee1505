import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from staged_hands import FINISHED, SAMPLES, at_newest_version, damage, fuzz, opening, placed, played

from okey_env import DECLARE, DRAW, Deal, Game, Match
from okey_env.util.files.formats import FormatError

SAMPLE = (SAMPLES / "match-v1.json").read_text(encoding="ascii")
PAIRS = "R1 R1 R3 R3 Y5 Y5 B7 B7 K7 K7 K11 K11 B13 B13"


def declared(rack=f"{FINISHED} Y12", indicator="R8"):
    game = opening(rack, indicator)
    game.play(DECLARE)
    return game


def twin_at(seat):
    return Game(deal=placed(Deal.around(f"{FINISHED} Y12", "R8"), "R8", seat, spare=0))


def pass_turn(game):
    if DRAW in game.legal_actions:
        game.play(DRAW)
    game.play(game.legal_actions[0])


@pytest.mark.parametrize(
    ("rack", "worth"),
    [(f"{FINISHED} Y12", 2), (f"{FINISHED} okey", 4), (f"{PAIRS} Y12", 4), (f"{PAIRS} okey", 8)],
)
def test_each_loser_drops_by_the_worth_of_the_finish(rack, worth):
    match = Match(game=declared(rack))
    assert match.scores == (20, 20 - worth, 20 - worth, 20 - worth)
    assert (match.over, match.winners) == (False, ())


@pytest.mark.parametrize(("indicator", "worth"), [("R8", 4), ("K8", 4), ("Y8", 2), ("B8", 2)])
def test_coloured_okey_doubles_under_red_and_black_only_when_chosen(indicator, worth):
    game = declared(indicator=indicator)
    assert Match(game=game, coloured_okey=True).hands[0].worth == worth
    assert Match(game=game).hands[0].worth == 2


def test_the_next_player_opens_after_a_win_or_a_draw():
    match = Match(game=played(Game(seed=1), "random"), show_indicator=False)
    assert (match.game.outcome.winner, match.scores) == (None, (20,) * 4)
    for _ in range(4):
        match.next_hand(declared())
        assert (match.player_at(0), match.seat_of(match.opener)) == (match.opener, 0)
    assert [hand.opener for hand in match.hands] == [0, 1, 2, 3, 0]
    assert [hand.winner for hand in match.hands] == [None, 1, 2, 3, 0]
    assert match.scores == (14,) * 4


def test_the_twin_is_a_secret_until_its_holders_first_turn_and_costs_once():
    match = Match(game=declared())
    game = match.next_hand(twin_at(2))
    for _ in range(2):
        assert (match.hands[-1].shown_by, match.scores) == (None, (20, 18, 18, 18))
        pass_turn(game)
    for _ in range(6):
        assert (match.hands[-1].shown_by, match.scores) == (3, (19, 17, 17, 18))
        pass_turn(game)


@pytest.mark.parametrize(("seat", "showing"), [(4, True), (1, False)])
def test_a_drawn_twin_or_a_match_without_showing_costs_nothing(seat, showing):
    match = Match(game=twin_at(seat), show_indicator=showing)
    for _ in range(8):
        pass_turn(match.game)
    assert match.scores == (20,) * 4


def test_showing_can_end_the_match_and_the_hand_then_counts_for_nothing():
    match = Match(game=opening(f"{FINISHED} R8"), start=1)
    assert (match.over, match.winners) == (True, (0,))
    match.game.play(DECLARE)
    assert match.scores == (1, 0, 0, 0)


def test_tied_leaders_share_the_win_and_nothing_follows():
    match = Match(game=declared(), start=4)
    match.next_hand(declared())
    assert (match.scores, match.winners) == ((2, 2, 0, 0), (0, 1))
    with pytest.raises(ValueError, match="the match is over"):
        match.next_hand()


def test_a_hand_must_end_before_the_next():
    with pytest.raises(ValueError, match="hand 1 is not over"):
        Match(seed=1).next_hand()


@pytest.mark.parametrize(
    "options", [{"start": 0}, {"start": 201}, {"start": 2.5}, {"seed": -1}, {"coloured_okey": "no"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Match(**options)


def test_a_seeded_match_ends_the_same_however_often_it_is_saved():
    def finished(reload):
        match = Match(seed=5, start=6)
        while not match.over:
            if match.game.outcome:
                match.next_hand()
            played(match.game, moves=25)
            match = reload(match)
        return match

    plain = finished(lambda match: match)
    saved = finished(lambda match: Match.from_data(json.loads(json.dumps(match.to_data()))))
    assert (saved.hands, saved.to_data()) == (plain.hands, plain.to_data())
    assert len({hand["seed"] for hand in plain.to_data()["hands"]}) == len(plain.hands) > 2


def test_the_version_1_sample_reads_for_ever():
    match = Match.from_data(json.loads(SAMPLE))
    scores = [hand.scores for hand in match.hands]
    assert scores == [(20, 16, 16, 16), (16, 16, 12, 12), (15, 16, 11, 11)]
    assert (match.opener, len(match.game.moves)) == (2, 8)
    assert match.to_data() == at_newest_version(json.loads(SAMPLE))
    assert Match(seed=3).game.seed == match.to_data()["hands"][0]["seed"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer"),
        ({"hands": []}, "at least one hand"),
        ({"hands": [{}]}, "hand 1 of the match"),
        ({"hands": json.loads(SAMPLE)["hands"][::-1]}, "hand 1 is not over"),
        ({"start": 3}, "the match is over"),
    ],
)
def test_a_damaged_match_is_explained(change, cause):
    with pytest.raises(FormatError, match=cause):
        Match.from_data(json.loads(SAMPLE) | change)


@settings(fuzz, max_examples=100)
@given(st.data())
def test_any_damage_gives_a_sound_match_or_our_error(data):
    with suppress(FormatError):
        match = Match.from_data(damage(json.loads(SAMPLE), data.draw))
        assert all(min(hand.scores) > 0 for hand in match.hands[:-1])
        assert Match.from_data(match.to_data()).hands == match.hands
