import json

import gymnasium as gym
import pytest
from plain_players import FINISHED, drawer, winning_deal
from staged_hands import SAMPLES, at_newest_version, placed, played

from okey_env import DECLARE, DRAW, Deal, Game, Match
from okey_env.records import from_data, to_data


def test_play_is_unchanged_and_records_keep_the_option():
    alone, together = played(Game(5)), played(Game(5, partners=True))
    assert together.transcript == alone.transcript
    assert [from_data(to_data(game)).game.view().partners for game in (alone, together)] == [0, 1]


def test_a_finish_and_a_shown_indicator_cost_only_the_opponents():
    deal = placed(winning_deal(), "R8", 4, spare=0)
    match = Match(game=Game(deal=deal, partners=True), partners=True, start=3)
    match.game.play(DECLARE)
    assert (match.scores, match.over) == ((3, 1, 3, 1), False)
    match.next_hand(Game(deal=winning_deal(f"{FINISHED} R8"), partners=True))
    assert match.scores == (2, 1, 2, 1)
    match.game.play(DECLARE)
    assert (match.scores, match.winners) == ((0, 1, 0, 1), (1, 3))
    assert Match.from_data(json.loads(json.dumps(match.to_data()))).hands == match.hands


def test_a_match_and_its_hands_agree_about_partners():
    assert Match(partners=True).game.partners
    with pytest.raises(ValueError, match="partners=True"):
        Match(partners=True, game=Game())


def test_the_stored_partners_match_opens():
    data = json.loads((SAMPLES / "match-partners-v2.json").read_text("utf-8"))
    match = Match.from_data(data)
    assert (match.partners, match.to_data()) == (True, at_newest_version(data))
    assert match.scores[:2] == match.scores[2:] != (20, 20)


@pytest.mark.parametrize(("seat", "reward", "success"), [(2, 1, True), (1, -1, False)])
def test_a_partners_win_is_the_learners_too(seat, reward, success):
    def declarer(view):
        return DECLARE if DECLARE in view.legal_actions else drawer(view)

    env = gym.make("Okey-v0", seat=seat, partners=True, opponents=declarer)
    env.reset(options={"deal": Deal.around(f"{FINISHED} R2", "R8")})
    _, paid, terminated, _, info = env.step(DRAW)
    assert (paid, terminated, info["is_success"]) == (reward, True, success)
