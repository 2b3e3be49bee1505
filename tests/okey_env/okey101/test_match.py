import json

import pytest

from okey_env import make_agent
from okey_env.okey101 import Match
from okey_env.records import FormatError


def finish(game):
    agent = make_agent("hard", game="101")
    while game.outcome is None:
        game.play(agent.choose(game.view()))
    return game.outcome


@pytest.mark.parametrize("partners", [False, True])
def test_the_opener_moves_on_and_the_lowest_total_wins(partners):
    match, totals = Match(3, hands=3, partners=partners, rising=True), [0] * 4
    for hand in range(3):
        assert (match.over, match.winners, match.game.rising) == (False, (), True)
        for seat, score in enumerate(finish(match.game).scores):
            totals[(seat + hand) % 4] += score
        if hand < 2:
            match.next_hand()
    if partners:
        totals = [totals[0] + totals[2], totals[1] + totals[3]] * 2
    assert match.scores == tuple(totals)
    assert match.winners == tuple(player for player in range(4) if totals[player] == min(totals))
    with pytest.raises(ValueError, match="the match is over"):
        match.next_hand()


def test_a_match_is_stored_in_mid_hand():
    match = Match(1, hands=2, rising=True)
    finish(match.game)
    match.next_hand().play(match.game.legal_actions[0])
    data = json.loads(json.dumps(match.to_data()))
    again = Match.from_data(data)
    assert (again.hands, again.length, again.rising) == (match.hands, 2, True)
    assert again.game.view() == match.game.view()
    with pytest.raises(FormatError, match="the match is over"):
        Match.from_data(data | {"length": 1})


@pytest.mark.parametrize("options", [{"hands": 0}, {"hands": 12}, {"rising": 1}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match="must"):
        Match(**options)
