"""The window on a desktop whose devices come and go, with names typed in any script."""

import pygame
import pytest

from play.assets import theme
from play.table.geometry import Box
from play.ui.paint.canvas import Canvas
from play.ui.paint.shapes import load_font


@pytest.fixture
def quiet_player(sit):
    """A player whose audio device is closed."""
    player = sit(seed=1)
    player.app.sounds.close()
    assert pygame.mixer.get_init() is None
    yield player
    player.app.sounds.close()


def test_an_idle_table_frees_the_audio_device(quiet_player):
    quiet_player.keys("s")
    quiet_player.wait(5)
    assert pygame.mixer.get_init()
    quiet_player.wait(60)
    assert pygame.mixer.get_init() is None
    quiet_player.keys("p")
    assert pygame.mixer.get_init()


def test_sound_follows_devices_that_are_pulled_out_and_plugged_in(quiet_player, monkeypatch):
    quiet_player.keys("s")
    with monkeypatch.context() as patch:
        patch.setenv("SDL_AUDIODRIVER", "no-such-driver")
        quiet_player.post(pygame.AUDIODEVICEREMOVED, which=1, iscapture=0)
        quiet_player.keys("p")
        assert pygame.mixer.get_init() is None
    quiet_player.wait(10)
    quiet_player.keys("s")
    assert pygame.mixer.get_init()


@pytest.mark.parametrize("failing", ["get_surface", "flip"])
def test_a_display_that_goes_away_for_a_moment_stops_nothing(sit, failing):
    player, frames = sit(seed=1), []
    real_window = player.window

    class Window:
        size, get_surface = real_window.size, real_window.get_surface

        def flip(self):
            frames.append(player.now)

    def fail():
        raise pygame.error("Window surface is invalid")

    player.wait(10)
    player.loop.window = Window()
    setattr(player.loop.window, failing, fail)
    player.move((5, 5))
    player.post(pygame.WINDOWDISPLAYCHANGED, display_index=0)
    delattr(player.loop.window, failing)
    player.wait()
    assert frames == [player.now]


def test_keys_belong_to_the_input_method_while_it_composes(sit, monkeypatch):
    rectangles = []
    monkeypatch.setattr(pygame.key, "set_text_input_rect", rectangles.append)
    player = sit()
    player.push("settings", "name:1")
    assert rectangles == [list(player.app.canvas.rect(player.button("name:1").box))]
    player.post(pygame.TEXTINPUT, text="Zo")
    player.post(pygame.TEXTEDITING, text="¨", start=0, length=1)
    player.keys("backspace", "return")
    player.post(pygame.TEXTINPUT, text="e\N{COMBINING DIAERESIS}y")
    player.keys("backspace", "return")
    assert (player.app.player_names()[1], player.app.screen.text_field) == ("Zoë", None)


def test_a_persian_name_keeps_its_letters_apart(sit):
    player = sit()
    player.push("settings", "name:1")
    player.post(pygame.TEXTINPUT, text="علی\N{ZERO WIDTH NON-JOINER}رضا")
    assert player.app.player_names()[1] == "علی رضا"


@pytest.mark.parametrize(
    ("typed", "left_to_right"),
    [
        ("שרה לוי: 12", "יול הרש: 12"),
        # The presentation forms of dal, mim, hah and mim: each letter is joined to its neighbours.
        ("محمد opens", "\ufeaa\ufee4\ufea4\ufee3 opens"),
    ],
)
def test_a_right_to_left_name_is_painted_in_its_own_direction(typed, left_to_right):
    def ink(image):
        inked = pygame.mask.from_surface(image)
        return {
            (x, y) for x in range(image.width) for y in range(image.height) if inked.get_at((x, y))
        }

    canvas = Canvas(pygame.Surface((1280, 800), pygame.SRCALPHA))
    canvas.text(typed, Box(0, 0, 600, 100), 60, theme.WHITE)
    painted = ink(canvas.surface.subsurface(canvas.labels[0].rect))
    right, backwards = (ink(load_font(60).render(t, True, "white")) for t in (left_to_right, typed))
    assert len(painted & right) / len(painted | right) > 0.8
    assert len(painted & backwards) / len(painted | backwards) < 0.7
