import numpy as np
import pytest
from staged_hands import ELEVEN, FINISHED, opening, played

from agents.rollouts import Rollouts, roll_out
from okey_env import DECLARE, DRAW, Game, Games, IllegalMoveError


def test_a_gain_is_the_mean_of_paired_differences_with_its_standard_error():
    found = Rollouts((7, 8), np.array([[10.0, 50, 90], [11, 52, 93]]), np.eye(2, 3, dtype=bool))
    assert found.gain(8, over=7) == pytest.approx((2, 1 / np.sqrt(3)))
    assert found.gain(7, over=8, of="won") == pytest.approx((0, 1 / np.sqrt(3)))
    assert (found.best, found.worlds, list(found.means)) == (8, 3, [50, 52])
    twice = found.only([8]) + found.only([8])
    assert twice.payoffs.tolist() == [[11, 52, 93] * 2]


def test_every_move_meets_the_same_worlds_and_the_same_luck():
    view = played(Game(3), moves=8).view()
    move = view.legal_actions[0]
    found = roll_out(view, [move, (move,)], 64, 0, players="easy")
    assert found.payoffs[0].std() > 0
    assert found.gain(move, over=(move,)) == (0, 0)
    assert (roll_out(view, [move], 64, 0, players="easy").payoffs == found.payoffs[0]).all()


def test_breaking_a_meld_costs_chances_of_winning():
    view = opening(f"{ELEVEN} K10 K11 Y13 B9").view()
    sound, blunder = view.discard_action("Y13"), view.discard_action("Y6")
    gain = roll_out(view, [blunder, sound], 300, 0).gain(sound, over=blunder, of="won")
    assert gain.mean > 3 * gain.error > 0


def test_payoffs_are_the_movers_by_the_reward_that_is_asked_for():
    view = opening(f"{FINISHED} Y13").view()
    assert roll_out(view, [DECLARE], 2, 0).means == [1]
    assert roll_out(view, [DECLARE], 2, 0, reward="points").means == [2]


def test_a_partners_finish_is_a_win():
    view = played(Game(5, partners=True), moves=3).view()
    found = roll_out(view, [DRAW], 200, 0)
    assert (found.won == (found.payoffs == 1)).all()
    assert 0.3 < found.won.mean() < 0.8


def test_given_worlds_are_used_and_left_as_they_were():
    game = Game(4)
    worlds = Games.of([game])
    move = game.legal_actions[0]
    found = roll_out(game.view(), [move], worlds, 0)
    assert (found.worlds, found.gain(move, over=move).error) == (1, np.inf)
    assert worlds[0].view() == game.view()


def test_bad_requests_are_refused_with_their_cause():
    game = Game(4)
    move = game.legal_actions[0]
    with pytest.raises(IllegalMoveError, match="cannot draw"):
        roll_out(game.view(), [DRAW], 4)
    with pytest.raises(ValueError, match="seat 1 has no move"):
        roll_out(game.view(1), [move], 4)
    with pytest.raises(ValueError, match="at least one move"):
        roll_out(game.view(), [], 4)
    found = roll_out(game.view(), game.legal_actions[:2], 4)
    with pytest.raises(ValueError, match="not among the moves"):
        found.gain(DRAW, over=move)
    with pytest.raises(ValueError, match="cannot join"):
        found + found.only([move])


def test_worlds_that_do_not_fit_the_view_are_refused():
    game, moved = Game(4), played(Game(4), moves=1)
    for worlds in ([game, moved], [game, Game(5)], [game, Game(4, partners=True)]):
        with pytest.raises(ValueError, match="world 1 does not fit the view"):
            roll_out(game.view(), game.legal_actions[:1], Games.of(worlds))
    with pytest.raises(ValueError, match="hand of classic Okey"):
        roll_out(game.view(), game.legal_actions[:1], Games(1, game="101"))


def test_a_leaf_values_the_movers_next_choice():
    view, asked = Games(1, 3, game="101")[0].view(), []

    def leaf(views):
        asked.append(views)
        return np.full(len(views), 0.5)

    found = roll_out(view, view.legal_actions[:1], 20, 0, leaf=leaf)
    [views] = asked
    assert (views.seat == 0).all()
    assert (views.action_mask.sum(axis=1) > 1).all()
    assert ((views.discards >= 0).sum(axis=1) == 4).all()
    assert (found.payoffs == 0.5).sum() == len(views) > 15
    with pytest.raises(ValueError, match="leaf must return 20 finite numbers"):
        roll_out(view, view.legal_actions[:1], 20, 0, leaf=lambda views: 0.5)


def test_wins_are_not_told_of_rollouts_that_a_leaf_ended():
    view = Game(seed=1).view()
    first, second = view.legal_actions[:2]
    found = roll_out(view, [first, second], 4, 0, leaf=lambda views: np.zeros(len(views)))
    for each in (found, found + found, found.only([second, first])):
        with pytest.raises(ValueError, match="ended at a leaf"):
            each.gain(first, second, of="won")
        with pytest.raises(ValueError, match="ended at a leaf"):
            each.won  # noqa: B018


def test_worlds_that_all_agree_still_leave_an_error():
    won = np.array([[False, False], [True, True]])
    found = Rollouts((7, 8), won.astype(float), won)
    assert found.gain(8, over=7, of="won") == (1.0, 0.5)
    assert found.gain(7, over=7) == (0.0, 0.0)
