from functools import partial

import numpy as np
import pytest

from agents import beliefs
from agents.beliefs import sample_worlds
from agents.classic.bots import HardAgent
from agents.common.random_bot import RandomAgent
from agents.okey101 import beliefs as model
from agents.review import review
from agents.rollouts import roll_out
from agents.search import SearchAgent
from benchmarks.beliefs import positions_after
from okey_env import Game, Games, Variant, analyse, make_agent, okey101, records
from okey_env.engine.rules.packed import bag_counts
from okey_env.engine.runtime.agent import LEVELS, make_agents

HOUSE = {"rising": True, "opening": 71, "swaps": "any", "add_limit": 1, "feeding_fine": True}


def after(actions, count=200, **options):
    games, rng = Games(count, 2, **options), np.random.default_rng(0)
    hard = make_agent("hard", games.game_name)
    for _ in range(actions):
        games.play(hard.act(games.views(), rng))
        games = games[~games.over]
    return games


def racks_of(games):
    return bag_counts(games.packed["racks"])


def guessed(games, sampler, seat=None):
    rng = np.random.default_rng(0)
    return Games.of(sampler(view, 1, rng)[0] for view in games.views(seat))


@pytest.mark.parametrize("options", [{"partners": True}, {"game": "101"}, {"game": "101", **HOUSE}])
@pytest.mark.parametrize("actions", [0, 9, 30])
def test_a_world_fits_the_view_of_any_seat_and_is_a_hand_that_replays(options, actions):
    games = after(actions, 12, **options)
    for seat in range(4):
        worlds = guessed(games, sample_worlds, seat)
        assert list(worlds.views(seat)) == list(games.views(seat))
        assert not worlds.over.any()
    for world in worlds:
        if not getattr(world.view(), "laying", None):
            assert records.from_data(world.to_data()).game.view() == world.view()


def test_worlds_depend_on_the_view_and_the_seed_alone():
    view = after(20, 1, game="101")[0].view()
    other = Games.sample(view, 1, 5)[0].view()
    first, again, third = (
        sample_worlds(*given) for given in ((view, 8, 1), (other, 8, 1), (view, 8, 2))
    )
    assert (racks_of(first) == racks_of(again)).all()
    assert (racks_of(first) != racks_of(third)).any()


@pytest.mark.parametrize("actions", [24, 48])
def test_guessed_racks_are_as_near_to_finishing_as_real_ones(actions):
    games = after(actions, 300)
    worlds = guessed(games, sample_worlds)
    assert list(worlds.views()) == list(games.views())

    def nearness(games):
        racks = [view for seat in (1, 2, 3) for view in games.views(seat)]
        return np.mean([analyse(view.hand, view.indicator).distance for view in racks])

    assert nearness(worlds) == pytest.approx(nearness(games), abs=0.2)


@pytest.mark.parametrize("game", ["classic", "101"])
def test_more_hidden_tiles_lie_on_the_right_rack_than_by_chance(game):
    games = after(36, game=game)
    right = [
        np.minimum(racks_of(guessed(games, sampler)), racks_of(games)).sum(axis=(1, 2))
        for sampler in (sample_worlds, Games.sample)
    ]
    gains = right[0] - right[1]
    assert gains.mean() > 3 * gains.std() / np.sqrt(len(gains))


def test_the_recipe_learns_that_a_closed_rack_could_not_open():
    pytest.importorskip("torch")
    from train.beliefs import fit

    weights = fit("101", 2, 480, np.random.default_rng(0))
    # These are the features of such a rack while all four are closed and the stock has 16 tiles.
    could_open = np.zeros(model.FEATURES)
    could_open[[model._COULD_HAVE_LAID, model._HELD_WITH_NOBODY_OPEN]] = 1
    could_open[[model._HELD_BY_CLOSED_SEATS, model._HELD_BY_STOCK]] = 4
    assert (weights["hard"][1:3] @ could_open < -0.5).all()


def share_that_could_open(games, seat):
    closed = [view for view in games.views(seat) if not view.opened[seat]]
    return np.mean(
        [okey101.best_opening(view.hand, view.indicator).value >= 101 for view in closed]
    )


def test_each_seat_is_read_as_the_player_that_sits_there():
    players = ["hard", "expert", "hard", "normal"]
    rng = np.random.default_rng(0)
    agents = make_agents(players, 4, "101")
    games = positions_after(12, Variant("101"), agents, 300, rng)
    worlds = guessed(games, partial(sample_worlds, players=players), seat=0)
    assert share_that_could_open(games, 1) > 0.15
    for seat in (1, 2):
        real = share_that_could_open(games, seat)
        assert share_that_could_open(worlds, seat) == pytest.approx(real, abs=0.08)


@pytest.mark.parametrize(
    ("given", "level"),
    [(HardAgent(), "hard"), (RandomAgent(), "random"), ("search", "expert"), (min, "expert")],
)
def test_an_agent_counts_as_its_level_or_else_as_expert(given, level):
    view = after(20, 1)[0].view()
    racks = {name: racks_of(sample_worlds(view, 4, 0, name)) for name in LEVELS}
    found = racks_of(sample_worlds(view, 4, 0, given))
    assert [name for name in LEVELS if np.array_equal(racks[name], found)] == [level]


@pytest.mark.parametrize(
    ("players", "cause"), [("hrad", "unknown agent 'hrad'"), (["hard"] * 3, "or four, not 3")]
)
def test_players_that_are_no_table_are_refused(players, cause):
    with pytest.raises(ValueError, match=cause):
        sample_worlds(Game(0).view(), 1, players=players)


def test_rollouts_search_and_the_review_tell_the_sampler_who_plays(monkeypatch):
    told = []
    weights_by_seat = beliefs._weights_by_seat
    monkeypatch.setattr(
        beliefs, "_weights_by_seat", lambda game, by: told.append(by) or weights_by_seat(game, by)
    )
    players = ["hard", "easy", "normal", "random"]
    game = Game(4)
    view = game.view()
    for _ in range(12):  # Such play soon gives the review a move to judge.
        game.play(game.legal_actions[0])
    for use in (
        lambda: roll_out(view, view.legal_actions[:1], 2, 0, players),
        lambda: SearchAgent(base="hard", rollouts=30, players=players).values(view, 0),
        lambda: review(game, players=players),
    ):
        told.clear()
        use()
        assert told
        assert all(levels == players for levels in told)


@pytest.mark.parametrize("game", ["classic", "101"])
def test_given_racks_are_the_worlds_racks_and_the_stock_is_shuffled(game):
    real = after(25, 1, game=game)
    view, racks = real[0].view(), racks_of(real).repeat(6, axis=0)
    worlds = Games.sample(view, 6, 0, racks=racks)
    assert (racks_of(worlds) == racks).all()
    assert {tuple(sorted(world.stock)) for world in worlds} == {tuple(sorted(real[0].stock))}
    assert len({world.stock for world in worlds}) == 6


def moved(racks, seat, out, into):
    racks[1, seat, out] -= 1
    racks[1, seat, into] += 1
    return racks


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda racks: racks[:1], r"shape \(2, 4, 53\)"),
        (lambda racks: racks / 2, "0, 1 or 2 copies"),
        (lambda racks: racks * [[1], [1], [0], [1]], "seat 2 has 0 tiles, not 14"),
        (lambda racks: moved(racks, 0, racks[1, 0].argmax(), racks[1, 0].argmin()), "lacks"),
        (lambda racks: racks[:, [0, 1, 1, 1]], "more copies of"),
    ],
)
def test_racks_that_do_not_fit_are_refused(spoil, cause):
    game = Game(3)
    racks = racks_of(Games.of([game, game]))
    with pytest.raises(ValueError, match=cause):
        Games.sample(game.view(), 2, racks=spoil(racks))


def test_a_rack_must_be_able_to_complete_an_opening_that_is_begun():
    rack = "R10-13 Y10-13 B10-13 K1 K3 K5 K7 R1 R3 R5 Y1 Y3 B1"
    game = okey101.Game(deal=okey101.Deal.around(rack, "B6"))
    game.play(game.legal_actions[-1])
    racks = racks_of(Games.of([game]))
    other = racks[0, 2].copy()
    for _ in range(21 - racks[0, 0].sum()):
        kind = other.nonzero()[0][-1]
        other[kind], racks[0, 0, kind] = other[kind] - 1, racks[0, 0, kind] + 1
    racks[0, 2], racks[0, 0] = racks[0, 0], other
    with pytest.raises(ValueError, match="seat 0 cannot go on"):
        Games.sample(game.view(1), 1, racks=racks)
