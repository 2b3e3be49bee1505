import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pygame
import pytest
from window_driver import coached

from okey_env import Game, Games, okey101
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


def test_a_view_of_101_shows_the_melds_on_the_table():
    games = okey101.Games(1, seed=0)
    games.play_out("normal", 0)
    renderer, game = Renderer("rgb_array"), games[0]
    dealt, ended = (renderer.render(at.view(0)) for at in (game.as_dealt(), game))
    ivory = [(picture[150:450, 300:980].min(axis=2) > 190).mean() for picture in (dealt, ended)]
    assert game.view().melds
    assert ivory[1] > ivory[0] + 0.05


@pytest.fixture
def human(sit):
    renderer = Renderer("human")
    yield renderer
    renderer.close()


def test_human_mode_shows_the_table_in_a_window(human):
    view = Game(1).view()
    assert human.render(view, fps=0) is None
    human._window.size = (1280, 800)
    human.render(view, fps=0)
    shown = pygame.surfarray.array3d(human._window.get_surface()).swapaxes(0, 1)
    assert (shown == Renderer("rgb_array").render(view)).all()


def test_human_mode_holds_the_environments_frame_rate(sit, monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr("play.render.time", clock)
    with gym.make("okey_env:Okey-v0", render_mode="human") as env:
        env.reset(seed=0)
        for _ in range(5):
            env.render()
        assert clock.now == pytest.approx(5 / env.metadata["render_fps"])


def test_the_window_leaves_its_hosts_events_and_variables_alone(human, monkeypatch):
    for name in [name for name in os.environ if name.startswith("SDL_") and "DRIVER" not in name]:
        monkeypatch.delenv(name)
    variables, hosts = dict(os.environ), pygame.Window()
    pygame.event.post(pygame.Event(pygame.USEREVENT))
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=hosts))
    human.render(Game(1).view())
    assert dict(os.environ) == variables
    assert len(pygame.event.get([pygame.USEREVENT, pygame.WINDOWCLOSE])) == 2
    hosts.destroy()


def test_closing_the_window_lets_the_run_go_on_unwatched(human, monkeypatch):
    human.render(Game(1).view())
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=human._window))
    monkeypatch.delattr(human, "_canvas")  # Any painting would now raise.
    for _ in range(3):
        assert human.render(Game(1).view()) is None


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM")
def test_rendering_outlives_cartpoles_close_and_leaves_sigterm_working():
    script = """if True:
        import os, signal, time, gymnasium as gym, pygame
        ours = [gym.make("okey_env:Okey-v0", render_mode=mode) for mode in ("human", "rgb_array")]
        for shut_down in (pygame.display.quit, pygame.quit, print):
            for env in ours:
                env.reset()
                env.render()
            shut_down()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(20)
    """
    variables = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    result = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True)
    assert result.returncode == -signal.SIGTERM, result.stderr


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match="'rgb_array' or 'human'"):
        Renderer("svg")


@pytest.mark.parametrize("game_name", ["classic", "101"])
def test_given_the_outcome_the_picture_says_who_won(game_name):
    games = Games(8, seed=0, game=game_name)
    games.play_out("hard", 0)
    game = next(games[n] for n in range(len(games)) if games[n].outcome.winner is not None)
    renderer = Renderer("rgb_array")
    renderer.render(game.view(0), outcome=game.outcome)
    winner = ("South", "East", "North", "West")[game.outcome.winner]
    headline = f"{winner} {'wins' if game_name == 'classic' else 'finished'} · "
    assert any(label.text.startswith(headline) for label in renderer._canvas.labels)
