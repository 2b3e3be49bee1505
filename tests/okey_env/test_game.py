import copy
import pickle
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest
import referee
from hard_hands import hands, seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from plain_players import (
    FINISHED,
    SEVEN_PAIRS,
    drawer,
    play_out,
    steady,
    taker,
    winning_deal,
    with_hidden_tiles_moved,
)

from okey_env import DECLARE, DRAW, TAKE, Deal, Game, IllegalMoveError, Outcome, Views
from okey_env.observation import observe


def running(machine):
    return machine.game.outcome is None


class HandOfPlay(RuleBasedStateMachine):
    """The engine and the referee play the same moves."""

    @initialize(hand=hands(sizes=[14], changes=(0, 1, 2, 14)), seed=st.integers(0, 2**63 - 1))
    def deal(self, hand, seed):
        deal = Deal.around(*hand, seed=seed, seat=1 + seed % 3)
        self.game, self.rng = Game(deal=deal), np.random.default_rng(seed)
        self.plain = referee.PlainGame(deal.indicator, deal.hands, deal.stock)

    def play(self, player, moves):
        for _ in range(moves):
            if running(self):
                action = player(self.game.view())
                self.game.play(action)
                self.plain.play(action)

    @precondition(running)
    @rule(moves=st.integers(1, 7))
    def play_at_random(self, moves):
        self.play(lambda view: int(self.rng.choice(view.legal_actions)), moves)

    @precondition(running)
    @rule(player=st.sampled_from([steady, taker, drawer]), moves=st.sampled_from([1, 3, 9, 40]))
    def play_in_one_style(self, player, moves):
        self.play(player, moves)

    @rule()
    def go_on_with_a_clone(self):
        self.game = self.game.clone()

    @invariant()
    def all_106_tiles_are_accounted_for(self):
        views = [self.game.view(seat) for seat in range(4)]
        places = [*(view.hand for view in views), *views[0].piles, self.game.stock]
        tiles = [views[0].indicator, *(tile for place in places for tile in place)]
        assert Counter(tiles) == referee.FULL_SET

    @invariant()
    def the_mask_is_exactly_the_accepted_moves(self):
        accepted, before = [], pickle.dumps(self.game)
        for action in range(56):
            trial = self.game.clone()
            try:
                trial.play(action)
            except IllegalMoveError:
                assert trial.view() == self.game.view()
            else:
                accepted.append(action)
        mask = Views.of([self.game.view()]).action_mask[0]
        assert accepted == np.flatnonzero(mask).tolist() == self.game.legal_actions
        assert accepted == self.plain.legal_actions()
        assert pickle.dumps(self.game) == before

    @invariant()
    def every_view_is_the_referees(self):
        game, plain = self.game, self.plain
        assert (game.outcome and astuple(game.outcome)) == plain.outcome
        assert list(game.stock) == plain.stock
        for seat in range(4):
            view, moving = game.view(seat), seat == plain.seat and not plain.outcome
            assert sorted(view.hand) == sorted(plain.racks[seat])
            assert list(map(list, view.piles)) == plain.piles
            assert list(view.history) == plain.history
            assert view.unseen == plain.unseen(seat)
            assert (view.seat, view.stock_size) == (seat, len(plain.stock))
            assert view.to_move == (None if plain.outcome else plain.seat)
            assert view.legal_actions == (plain.legal_actions() if moving else [])
            may_take = moving and len(view.hand) == 14
            assert view.offered == (plain.piles[seat - 1][-1] if may_take else None)

    @precondition(running)
    @invariant()
    def hidden_tiles_change_no_view_and_no_observation(self):
        for seat in {self.game.seat, int(self.rng.integers(4))}:
            other = with_hidden_tiles_moved(self.game, seat, self.rng)
            assert other.deal != self.game.deal
            views = self.game.view(seat), other.view(seat)
            assert len({pickle.dumps(view) for view in views}) == 1
            assert len({observe(view, "analysis").tobytes() for view in views}) == 1


TestHandOfPlay = HandOfPlay.TestCase
TestHandOfPlay.settings = seeded(30, stateful_step_count=16)


@pytest.mark.parametrize(
    ("tiles", "pairs", "okey_finish", "points"),
    [
        (f"{FINISHED} R2", False, False, 2),
        (f"{FINISHED} J", False, False, 2),
        (f"{FINISHED} R9", False, True, 4),
        (f"{SEVEN_PAIRS} Y2", True, False, 4),
        (f"{SEVEN_PAIRS} R9", True, True, 8),
        ("B1 B1 B2 B2 B3 B3 Y5 Y5 Y6 Y6 Y7 Y7 Y8 Y8 K2", True, False, 4),
        ("B1 B1 B2 B2 B3 B3 Y5 Y5 Y6 Y6 Y7 Y7 Y8 Y4 R9", False, True, 4),
        (f"{FINISHED.replace('B2', 'R9')} R2", False, False, 2),
    ],
)
def test_declaring_takes_the_finish_worth_most(tiles, pairs, okey_finish, points):
    game = Game(deal=winning_deal(tiles))
    game.play(DECLARE)
    assert game.outcome == Outcome(0, pairs, okey_finish, points)
    assert game.moves == (DECLARE,)


def test_declaring_is_never_forced_and_a_thrown_okey_may_be_taken_and_thrown_again():
    game = Game(deal=winning_deal(f"{FINISHED} R9"))
    game.play(52)
    assert game.view().offered == "R9"
    game.play(TAKE)
    game.play(52)
    assert game.view().piles == ((), ("R9",), (), ())


def test_the_okeys_face_discards_a_false_joker():
    game = Game(deal=winning_deal(f"{FINISHED} J"))
    assert 52 not in game.legal_actions
    game.play(8)
    assert game.view().offered == "J"


def test_whoever_draws_the_last_tile_still_discards_and_then_the_hand_is_drawn():
    game = play_out(Game(seed=3), drawer)
    assert game.outcome == Outcome(None)
    assert (game.stock, game.moves.count(DRAW), len(game.moves)) == ((), 48, 97)


def test_whoever_draws_the_last_tile_may_declare():
    deal = Deal.around(f"{FINISHED.replace('B2', 'Y1')} R2", "R8", seed=2)
    stock = sorted(deal.stock, key="B2".__eq__)
    assert stock[-1] == "B2"
    game = Game(deal=Deal("R8", deal.hands, stock))
    game.play(game.view().discard_action("R2"))
    for tile in stock[:-1]:
        game.play(DRAW)
        game.play(game.view().discard_action(tile))
    game.play(DRAW)
    game.play(DECLARE)
    assert game.outcome.winner == 0


@pytest.mark.parametrize(("draws", "truncated"), [(0, True), (47, True), (48, False)])
def test_the_200th_discard_truncates_unless_it_follows_the_last_draw(draws, truncated):
    def player(view):
        discards = (len(view.history) + 1) // 2
        return (drawer if discards >= 200 - draws else taker)(view)

    game = play_out(Game(seed=5), player)
    assert sum(action < DRAW for action in game.moves) == 200
    assert game.outcome == Outcome(None, truncated=truncated)


NOT_ACTIONS = [-1, 56, 64, 2**63, -(2**70), 53.0, "53", None, True, [53], np.array([53, 54])]


@pytest.mark.parametrize(
    ("moves", "action", "cause"),
    [
        ([], DRAW, "seat 0 cannot draw: it holds 15 tiles"),
        ([], TAKE, "seat 0 cannot take: it holds 15 tiles"),
        ([], 2, "seat 0 cannot discard R3: it does not hold that tile"),
        ([], 52, "seat 0 cannot discard R9: it does not hold that tile"),
        ([1], 6, "seat 1 cannot discard R7: it must draw or take first"),
        ([1], DECLARE, "seat 1 cannot declare: it must draw or take first"),
        ([1, DRAW], DECLARE, "seat 1 cannot declare: no 14 of its tiles"),
        ([DECLARE], DRAW, "the hand is over"),
        ([DECLARE], DECLARE, "the hand is over"),
        *(([1], action, "is not an action") for action in NOT_ACTIONS),
    ],
)
def test_a_refused_move_names_its_cause_and_changes_nothing(moves, action, cause):
    game = Game(deal=winning_deal())
    for move in moves:
        game.play(move)
    before = pickle.dumps(game)
    with pytest.raises(IllegalMoveError, match=cause):
        game.play(action)
    assert pickle.dumps(game) == before


@pytest.mark.parametrize("action", [np.int8(DRAW), np.uint64(DRAW), np.array(DRAW)])
def test_numpy_integers_are_actions(action):
    game = Game(deal=winning_deal())
    game.play(1)
    game.play(action)
    assert game.moves == (1, DRAW)


@pytest.mark.parametrize("seed", [-1, 2**63, 1.0, "7", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="the seed must be a whole number"):
        Game(seed=seed)


@pytest.mark.parametrize("seat", [-1, 4, 1.0, "0"])
def test_a_bad_seat_is_refused(seat):
    with pytest.raises(ValueError, match="the seat must be a whole number from 0 to 3"):
        Game(seed=1).view(seat)


def test_a_game_starts_from_a_seed_or_a_deal():
    fresh = Game()
    assert Game(seed=fresh.seed).deal == fresh.deal == Game(deal=fresh.deal).deal != Game().deal
    assert Game(deal=fresh.deal).seed is None
    with pytest.raises(ValueError, match="not both"):
        Game(1, fresh.deal)
    with pytest.raises(TypeError, match="must be a Deal"):
        Game(deal="R1 R2")


@pytest.mark.parametrize(
    "duplicate", [Game.clone, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_keeps_the_game_and_shares_nothing(duplicate):
    game = Game(seed=4)
    for _ in range(9):
        game.play(steady(game.view()))
    view, twin = game.view(), play_out(duplicate(game), steady)
    assert (game.view(), twin.seed) == (view, 4)
    assert play_out(game, steady).moves == twin.moves
    assert len(view.history) == 9
