"""The options of a turn of Okey 101, and the `expert` that judges them."""

import json

import numpy as np
import pytest
from staged_hands import SAMPLES

from agents.benchmark import benchmark
from agents.okey101.expert.features import SLICES, TYPICAL_CHANCE
from agents.okey101.expert.options import list_options, play_lines
from okey_env import DRAW, TAKE, make_agent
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
        assert set(options.owners) == set(np.flatnonzero(~must_draw))
        assert np.isfinite(options.features).all()
        after = games[options.owners]
        play_lines(after, options.lines)
        goes_on = after.seat == games.seat[options.owners]
        assert (goes_on == (options.lines[:, 0] == DRAW)).all()
        finished = after.winner == games.seat[options.owners]
        assert (finished == feature(options, "finishes")).all()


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
    row = list(options.lines[:, 0]).index(view.discard_action("K2"))
    chance = sum(view.unseen[tile] for tile in finishing) / sum(view.unseen.values())
    assert feature(options, "finish_chance")[row] == pytest.approx(chance / TYPICAL_CHANCE)


def test_an_illegal_line_is_refused():
    with pytest.raises(ValueError, match="game 0 cannot go on"):
        play_lines(Games(1, 0), np.array([[DRAW]]))


@pytest.mark.parametrize(
    ("rest", "score"),
    [("K1 K2 K3 K4 K5 Y1", -202), ("K1 K2 K3 K4 R9 Y1", -202), ("K1 K2 K3 K4 K5 R9", -404)],
)
def test_expert_finishes_in_the_way_that_is_worth_most(rest, score):
    game, expert = holding(f"{SIXTEEN} {rest}"), make_agent("expert", "101")
    while game.outcome is None and game.seat == 0:
        game.play(expert.choose(game.view()))
    assert game.outcome.scores[0] == score


def test_expert_beats_hard():
    result = benchmark("expert", "hard", deals=600, split="validation", game="101")
    assert result.points_a_hand_ci[0] > 0


def test_stored_weights_play_as_they_did():
    """They would not if a feature changed its place or its meaning."""
    agent = make_agent(SAMPLES / "weights-turn-v1.safetensors", "101")
    games = Games.dealt(range(4), partners=True)
    games.play_out(agent)
    stored = (SAMPLES / "weights-turn-v1-moves.json").read_text(encoding="utf-8")
    assert [list(game.transcript) for game in games] == json.loads(stored)
