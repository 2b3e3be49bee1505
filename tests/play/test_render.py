import numpy as np
import pygame
import pytest
from window_driver import coached

from okey_env import Game
from play.render import Renderer


def test_a_picture_is_a_fresh_array_that_follows_the_view():
    renderer, game = Renderer("rgb_array"), Game(1)
    first = renderer.render(game.view())
    kept = first.copy()
    assert (first.shape, first.dtype) == ((800, 1280, 3), np.uint8)
    for view in (game.view(1), coached(1).view(2)):
        assert (renderer.render(view) != first).any()
    assert (first == kept).all()
    renderer.close()
    assert (renderer.render(game.view()) == kept).all()


def test_human_mode_shows_the_table_in_a_window(sit, monkeypatch):
    window = sit(size=(1280, 800)).window
    monkeypatch.setattr("play.render.open_window", lambda: window)
    view = Game(1).view()
    assert Renderer("human").render(view) is None
    shown = pygame.surfarray.array3d(window.get_surface()).swapaxes(0, 1)
    assert (shown == Renderer("rgb_array").render(view)).all()


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match="'rgb_array' or 'human'"):
        Renderer("svg")
