import numpy as np
import pytest
from staged_hands import ELEVEN, opening

from agents import search
from agents.search import SearchAgent
from okey_env import Game, Games, make_agent, okey101

WAITING = f"{ELEVEN} K10 K11 Y13 B9"


def throwing(tile):
    return lambda view: view.discard_action(tile)


@pytest.fixture
def spent(monkeypatch):
    """The rollouts of each round."""
    rounds, roll_out = [], search.roll_out

    def counted(view, moves, worlds, *rest, **named):
        rounds.append(len(moves) * len(worlds))
        return roll_out(view, moves, worlds, *rest, **named)

    monkeypatch.setattr(search, "roll_out", counted)
    return rounds


def test_it_leaves_a_blunder_on_evidence_and_not_without():
    view = opening(WAITING).view()
    assert view.tile_of(SearchAgent(base=throwing("Y6")).choose(view, 0)) in ("Y13", "B9")
    for rollouts in (0, 50):
        assert (
            view.tile_of(SearchAgent(base=throwing("Y6"), rollouts=rollouts).choose(view)) == "Y6"
        )


@pytest.mark.parametrize("tile", ["Y13", "B9"])
def test_it_keeps_a_move_that_is_as_good_as_any(tile):
    view = opening(WAITING).view()
    assert view.tile_of(SearchAgent(base=throwing(tile), rollouts=800).choose(view, 0)) == tile


def test_it_will_not_throw_an_okey_in_101():
    rack = "R9 R1 R4 R7 R11 Y2 Y5 Y8 Y11 Y13 B1 B3 B6 B9 B12 K2 K4 K7 K10 K13 R12 Y12"
    view = okey101.Game(deal=okey101.Deal.around(rack, "R8")).view()
    assert view.tile_of(SearchAgent("101", throwing("R9"), 1200).choose(view, 0)) != "R9"


@pytest.mark.parametrize("base", ["normal", "expert"])
@pytest.mark.parametrize("game_class", [Game, okey101.Game])
def test_a_seed_reproduces_its_play_within_the_budget(game_class, base, spent):
    def transcript():
        game, rng = game_class(11, partners=True), np.random.default_rng(0)
        agent, other = SearchAgent(game.game_name, base, 200), make_agent("hard", game.game_name)
        searches = 0
        while game.outcome is None:
            known, seat = len(spent), game.seat
            game.play((other if seat else agent).choose(game.view(), rng))
            searches = (searches + (len(spent) > known)) * (seat == 0)
            assert sum(spent[known:]) <= 200
            assert searches <= 3
        return game.transcript

    assert transcript() == transcript()
    assert spent


def test_it_is_a_built_in_agent_of_both_games():
    assert [make_agent("search", game).game for game in ("classic", "101")] == ["classic", "101"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rollouts": -1}, "rollouts"),
        ({"game": "rummy"}, "rummy"),
        ({"base": "best"}, "best"),
        ({"worlds": 8}, "worlds must be a function"),
        ({"leaf": "hard"}, "leaf must be"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        SearchAgent(**options)


def test_it_uses_the_sampler_players_and_leaf_that_it_is_given():
    view, used = opening(WAITING).view(), set()

    def worlds(view, count, rng):
        used.add("worlds")
        return Games.sample(view, count, rng)

    def player(view):
        used.add("players")
        return view.legal_actions[0]

    def likes_to_lack_y6(views):
        return 1.0 - views.hand[:, view.discard_action("Y6")]

    agent = SearchAgent("classic", "hard", 200, worlds, player, likes_to_lack_y6)
    assert (view.tile_of(agent.choose(view, 0)), used) == ("Y6", {"worlds", "players"})


def test_its_values_are_means_with_their_errors_and_the_base_move_comes_first():
    view = opening(WAITING).view()
    values = SearchAgent(base=throwing("Y6"), rollouts=1500).values(view, 0)
    assert (view.tile_of(next(iter(values))), sorted(values)) == ("Y6", view.legal_actions)
    blunder, sound = (values[view.discard_action(tile)] for tile in ("Y6", "Y13"))
    assert sound.mean - blunder.mean > 2 * sound.error > 0


def test_the_experts_value_counts_the_penalties_so_far():
    rack = "R9 R1 R4 R7 R11 Y2 Y5 Y8 Y11 Y13 B1 B3 B6 B9 B12 K2 K4 K7 K10 K13 R12 Y12"
    views = Games.of([okey101.Game(deal=okey101.Deal.around(rack, "R8"))]).views()
    leaf = SearchAgent("101").leaf
    before = leaf(views)
    views.packed["penalties"][0, 0] = 101
    assert leaf(views) == pytest.approx(before - 1)
