"""The options of a turn of Okey 101, and the `expert` that judges them."""

import json

import numpy as np
import pytest
from staged_hands import SAMPLES

from agents.benchmark import benchmark
from agents.okey101.expert.features import SLICES, TYPICAL_CHANCE
from agents.okey101.expert.options import WIDE, list_options, play_sequences
from agents.okey101.expert.whereabouts import STOCK, WHEREABOUTS, locate_unseen
from okey_env import DRAW, TAKE, Views, make_agent
from okey_env.engine.rules.packed import bag_counts
from okey_env.okey101 import Deal, Game, Games

# Under indicator R8. Sixteen tiles in melds; only the run of blue tiles takes more, B8 or B13.
SIXTEEN = "R13 Y13 B13 K13, R11 Y11 B11 K11, R10 Y10 B10 K10, B9 B10 B11 B12"


def holding(rack):
    return Game(deal=Deal.around(rack.replace(",", ""), "R8"))


def feature(options, name):
    return options.features[:, SLICES[name].start]


def positions(count, agent, **options):
    """Batches of the running games, move by move."""
    games, agent = Games(count, 0, **options), make_agent(agent, "101")
    rng = np.random.default_rng(0)
    while len(games):
        yield games
        games.play(agent.act(games.views(), rng))
        games = games[~games.over]


def can_finish(game):
    """By trying every order of table moves."""
    view = game.view()
    if len(view.hand) == 1:
        return True
    moves = [action for action in game.legal_actions if action > TAKE]
    clones = [game.clone() for _ in moves]
    return any(
        clone.play(move) or can_finish(clone) for clone, move in zip(clones, moves, strict=True)
    )


@pytest.mark.parametrize("agent", ["random", "hard", "expert"])
def test_every_choice_has_options_and_each_is_a_legal_rest_of_the_turn(agent):
    for games in positions(100, agent, rising=agent == "hard", partners=agent == "expert"):
        options = list_options(games.views().packed)
        must_draw = games.action_mask[:, DRAW] > games.action_mask[:, TAKE]
        assert set(options.view_rows) == set(np.flatnonzero(~must_draw))
        assert np.isfinite(options.features).all()
        after = games[options.view_rows]
        play_sequences(after, options.sequences)
        goes_on = after.seat == games.seat[options.view_rows]
        assert (goes_on == (options.sequences[:, 0] == DRAW)).all()
        finished = after.winner == games.seat[options.view_rows]
        assert (finished == feature(options, "finishes")).all()


def test_shortened_options_leave_out_only_what_cannot_change_the_next_action():
    saved = 0
    for games in positions(40, "expert", swaps="any", opening=81):
        packed = games.views().packed
        full, short = list_options(packed), list_options(packed, shortened=True)
        for row in range(len(packed)):
            in_full, in_short = full.view_rows == row, short.view_rows == row
            assert set(full.sequences[in_full, 0]) == set(short.sequences[in_short, 0])
            if in_short.sum() > 1:
                assert np.array_equal(full.features[in_full], short.features[in_short])
            saved += in_short.sum() < in_full.sum()
    assert saved > 100


def test_no_finish_from_a_small_rack_is_missed():
    outcomes = []
    for games in positions(60, "normal"):
        views = games.views()
        small = (views.hand.sum(axis=1) <= 5) & (views.action_mask[:, DRAW] == 0)
        for game in games[small & ~games.over]:
            outcomes.append(can_finish(game))
            assert feature(list_options(game.view().packed), "finishes").any() == outcomes[-1]
    assert 30 < sum(outcomes) < len(outcomes) - 30


@pytest.mark.parametrize(
    ("tiles", "move", "finishing"),
    [("R1 Y1 B1", "lay R1 Y1 B1", []), ("Y7 B7 B8", "add 3 B7 B8", ["R3", "R6", "R9"])],
)
def test_a_draw_finishes_only_if_it_leaves_a_tile_to_discard(tiles, move, finishing):
    game = holding(f"{SIXTEEN} R4 R5 K2 {tiles}")
    game.play(f"lay {SIXTEEN}")
    game.play(move)
    view = game.view()
    options = list_options(view.packed)
    row = list(options.sequences[:, 0]).index(view.discard_action("K2"))
    chance = sum(view.unseen[tile] for tile in finishing) / sum(view.unseen.values())
    assert feature(options, "finish_chance")[row] == pytest.approx(chance / TYPICAL_CHANCE)


def test_an_illegal_sequence_is_refused():
    with pytest.raises(ValueError, match="game 0 cannot go on"):
        play_sequences(Games(1, 0), np.array([[DRAW]]))


@pytest.mark.parametrize(
    ("rest", "score"),
    [("K1 K2 K3 K4 K5 Y1", -202), ("K1 K2 K3 K4 R9 Y1", -202), ("K1 K2 K3 K4 K5 R9", -404)],
)
def test_expert_finishes_in_the_way_that_is_worth_most(rest, score):
    game, expert = holding(f"{SIXTEEN} {rest}"), make_agent("expert", "101")
    while game.outcome is None and game.seat == 0:
        game.play(expert.choose(game.view()))
    assert game.outcome.scores[0] == score


def test_the_habits_tell_what_the_previous_seat_has_done():
    game = holding(f"{SIXTEEN} R9 K1 K2 K5 Y1 B8")
    for move in (f"lay {SIXTEEN}", "add 3 B8", "K1"):
        game.play(move)
    game.play(DRAW)
    options = list_options(game.view().packed)

    def of_previous(name):
        return options.features[0, SLICES[name]][2]

    assert of_previous("opening_tiles") == pytest.approx(17 / 15)
    assert of_previous("opening_round") == 1 / 4
    assert of_previous("placed_later") == of_previous("closed_turns") == 0
    assert not options.features[0, SLICES["opening_tiles"]][:2].any()


def test_hard_and_expert_show_different_habits():
    def high_discards_while_closed(agent):
        last = [games for games in positions(100, agent) if games.packed["discards"].mean() < 12][
            -1
        ]
        features = list_options(last.views().packed).features
        return features[:, SLICES["closed_threw_high"]].mean()

    assert high_discards_while_closed("expert") > 1.3 * high_discards_while_closed("hard") > 0


def test_the_whereabouts_fit_the_view_and_beat_a_uniform_guess():
    errors, uniform_errors = [], []
    late = [games for games in positions(60, "hard") if games.packed["discards"].mean() > 10]
    for game in (game for games in late[::12] for game in games):
        view, where = game.view(), np.zeros(1, WHEREABOUTS)[0]
        locate_unseen(view.packed[0], where)
        unseen = Views.of([view]).unseen[0]
        hidden = bag_counts(game.packed["racks"])[0] - bag_counts(game.packed["taken"])[0]
        racks = np.roll(hidden, -view.seat, axis=0)[1:]
        truth = np.column_stack([*racks, unseen - racks.sum(axis=0)])
        assert truth[:, STOCK].sum() == view.stock_size
        np.testing.assert_allclose(where.copies.sum(axis=1), unseen, atol=1e-4)
        np.testing.assert_allclose(where.copies.sum(axis=0), truth.sum(axis=0), atol=0.1)
        uniform = np.outer(unseen, truth.sum(axis=0)) / unseen.sum()
        errors.append(np.square(where.copies - truth).sum())
        uniform_errors.append(np.square(uniform - truth).sum())
    assert len(errors) > 100
    assert np.mean(errors) < 0.98 * np.mean(uniform_errors)


def test_the_chances_change_no_other_feature_and_count_the_stock_after_a_draw():
    first_chance = SLICES["stock_after"].start
    for games in positions(20, "expert"):
        packed = games.views().packed
        full, without = list_options(packed), list_options(packed, WIDE)
        assert np.array_equal(full.features[:, :first_chance], without.features[:, :first_chance])
        assert not without.features[:, first_chance:].any()
        stock = packed["stock_size"][full.view_rows] - (full.sequences[:, 0] == DRAW)
        counted = full.features[:, SLICES["stock_after"]].sum(axis=1)
        assert (counted == np.minimum(stock, 12))[feature(full, "finishes") == 0].all()


def test_expert_beats_hard():
    result = benchmark("expert", "hard", deals=600, split="validation", game="101")
    assert result.points_a_hand_ci[0] > 0


@pytest.mark.parametrize("sample", ["weights-turn-v1", "weights-turn-116-v1"])
def test_stored_weights_play_as_they_did(sample):
    """They would not if a feature changed its place or its meaning."""
    agent = make_agent(SAMPLES / f"{sample}.safetensors", "101")
    games = Games.dealt(range(4), partners=True)
    games.play_out(agent)
    stored = (SAMPLES / f"{sample}-moves.json").read_text(encoding="utf-8")
    assert [list(game.transcript) for game in games] == json.loads(stored)
