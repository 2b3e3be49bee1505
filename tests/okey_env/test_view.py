import numpy as np
import pytest
import referee
from plain_players import positions, refereed

from okey_env import Game, TileError, Views


def test_the_arrays_of_a_batch_say_what_its_views_say():
    games = list(positions(2))[::3]
    singles = [game.view(index % 4) for index, game in enumerate(games)]
    views = Views.of(singles)
    assert list(views) == singles
    assert views[-1] == singles[-1]
    assert views.taken.any()
    for row, (game, view) in enumerate(zip(games, singles, strict=True)):
        number = refereed(game).action_of
        names = sorted(referee.KINDS, key=number)
        assert views.hand[row].tolist() == [view.hand.count(name) for name in names]
        assert views.unseen[row].tolist() == [view.unseen[name] for name in names]
        assert np.flatnonzero(views.action_mask[row]).tolist() == view.legal_actions
        assert views.offered[row] == (number(view.offered) if view.offered else -1)
        assert views.indicator[row] == number(view.indicator)
        assert (views.seat[row], views.stock_size[row]) == (view.seat, view.stock_size)
        thrown = [number(tile) for _, kind, tile in view.history if kind == "discard"]
        assert views.discards[row].tolist() == thrown + [-1] * (200 - len(thrown))
        takes = [kind == "take" for _, kind, _ in view.history if kind != "discard"]
        assert views.taken[row].tolist() == takes + [False] * (200 - len(takes))


PROPERTIES = {name for name, member in vars(Views).items() if isinstance(member, property)}


@pytest.mark.parametrize("name", sorted(PROPERTIES - {"game_name"}))
def test_writing_to_an_array_changes_no_view(name):
    view = Game(seed=1).view()
    views = Views.of([view])
    getattr(views, name)[:] = 3
    assert views[0] == view
    assert len(getattr(Views.of([]), name)) == 0


def test_tiles_and_discard_actions_map_both_ways():
    for seed in range(20):
        game = Game(seed=seed)
        view, plain = game.view(), refereed(game)
        assert view.okey == referee.okey_of(view.indicator)
        for tile in referee.KINDS:
            assert view.discard_action(tile) == plain.action_of(tile)
            assert view.tile_of(plain.action_of(tile)) == tile


def test_what_is_no_tile_no_discard_or_no_view_is_refused():
    game = Game(seed=1)
    with pytest.raises(TileError, match="expected one tile"):
        game.view().discard_action("R1 R2")
    for action in (-1, 53):
        with pytest.raises(ValueError, match="a discard action must be"):
            game.view().tile_of(action)
    with pytest.raises(TypeError, match="expected a View"):
        Views.of([game])
    with pytest.raises(IndexError):
        Views.of([game.view()])[1]
