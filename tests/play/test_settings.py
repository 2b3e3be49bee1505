"""The settings page, languages and sound."""

import tomllib
from itertools import combinations
from pathlib import Path
from string import Formatter

import numpy as np
import pygame
import pytest
from window_driver import OWN_PILE, SCATTERED, dealt

import play
from okey_env.util.words import LANGUAGES
from play.assets.theme import TABLES
from play.assets.wording import Words, system_language
from play.storage.settings import PORTRAITS, Settings
from play.ui.paint.portraits import portrait
from play.ui.paint.shapes import load_font
from play.ui.paint.tiles import tile_image
from play.ui.sound import Sounds
from play.ui.synthesis import SOUNDS, synthesize


def test_settings_apply_and_are_remembered(sit, tmp_path):
    player = sit(tmp_path)
    player.push("settings", "confirm:off", "speed:speed_slow")
    player.push("sound:off", "meld_marks:off", "browse_piles:off", "shapes:on")
    player.push("language:language_tr", "back")
    player.close()
    again = sit(tmp_path, language=None)
    off = {"sound": False, "meld_marks": False, "browse_piles": False, "confirm": False}
    off["lessons_offered"] = ("classic", "101")
    assert again.app.settings == Settings(("normal",) * 3, "slow", "tr", shapes=True, **off)
    assert "Taş Çek" in again.text()
    assert again.app.canvas.tile_shapes


def test_a_seat_is_named_by_typing_and_no_letter_is_a_command(sit, tmp_path):
    player = sit(tmp_path)
    player.push("settings", "name:2")
    player.keys("l", "f11")
    for text in ("Işıl {0}", "\t\x00!", " and far too much"):
        player.post(pygame.TEXTINPUT, text=text)
    player.keys("backspace", "backspace", "escape")
    player.post(pygame.TEXTINPUT, text="late")
    assert (player.screen, player.app.words.language) == ("SettingsPage", "en")
    player.close()
    assert "Işıl {0}!" in sit(tmp_path).text().splitlines()


def test_no_portrait_sits_twice_and_an_empty_name_follows_it(sit):
    player = sit()
    player.push("settings", "portrait:1:1", "portrait:0:-1", "name:3", "table:night", "back")
    assert player.app.settings.portraits == ("robot", "singer", "auntie", "captain")
    assert player.app.player_names() == ["You", "Diva", "Auntie", "Captain"]
    player.picture()
    assert (player.screen, player.app.canvas.look) == ("TableScreen", TABLES["night"])


def test_every_portrait_and_mood_is_a_picture_of_its_own():
    moods = ("calm", "glad", "glum")
    faces = [portrait(who, 48, mood) for who in PORTRAITS for mood in moods]
    assert len({pygame.image.tobytes(face, "RGBA") for face in faces}) == len(faces)


def test_the_aids_can_be_switched_off(sit):
    player = sit(game=dealt(SCATTERED))
    player.push("sort_melds")
    assert player.table.scene().marks
    player.click(OWN_PILE)
    assert player.screen == "PilesDialog"
    player.push("close", "settings", "meld_marks:off", "browse_piles:off", "back")
    player.click(OWN_PILE)
    assert (player.screen, player.table.scene().marks) == ("TableScreen", [])


def test_shapes_tell_the_colours_apart_without_colour():
    for shapes in (True, False):
        tiles = (pygame.surfarray.array3d(tile_image(f"{c}7", 200, shapes)) for c in "RYBK")
        inked = [tile[70:170, 178:268].min(axis=2) < 100 for tile in tiles]
        for one, other in combinations(inked, 2):
            assert ((one != other).sum() > 200) == shapes


def test_f11_switches_full_screen(sit):
    player = sit()
    size = player.window.size
    player.keys("f11")
    assert player.window.size == pygame.display.get_desktop_sizes()[0] != size
    player.keys("f11")
    assert player.window.size == size


@pytest.mark.parametrize(
    ("variables", "preferred", "language"),
    [
        ({"LANG": "tr_TR.UTF-8"}, [], "tr"),
        ({"LANG": "tr_TR.UTF-8", "LC_ALL": "C"}, [], "en"),
        ({"LANGUAGE": "tr:en", "LANG": "en_GB"}, [], "tr"),
        ({"LANG": "trv_TW"}, [], "en"),
        ({}, ["tr"], "tr"),
        ({}, [], "en"),
    ],
)
def test_the_default_language_is_the_systems(monkeypatch, variables, preferred, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language(preferred) == language


def test_both_languages_have_the_same_lines_and_blanks():
    def blanks(language):
        files = (Path(play.__file__).parent / "assets" / language).glob("*.toml")
        lines = [line for file in files for line in tomllib.loads(file.read_text("utf-8")).items()]
        assert len(dict(lines)) == len(lines) > 100  # No file takes another's key.
        return {key: {part[1] for part in Formatter().parse(line)} - {None} for key, line in lines}

    assert blanks("tr") == blanks("en")


def test_the_font_has_every_character():
    font = load_font(20)

    def picture(character):
        return pygame.image.tobytes(font.render(character, True, "white"), "RGBA")

    used = {c for language in LANGUAGES for line in Words(language).lines.values() for c in line}
    assert picture("漢") == picture("字")  # What a missing one looks like.
    assert [c for c in used | set("✓✕«‹›»−–…♛✎▏▲▼★×") if picture(c) == picture("漢")] == []


def test_moves_make_quiet_sounds_unless_switched_off(sit, monkeypatch):
    heard = []
    monkeypatch.setattr(Sounds, "play", lambda _, name: heard.append(name))
    player = sit(seed=1)
    player.to_second_turn()
    assert {"deal", "draw", "discard", "turn"} <= set(heard)
    for name in SOUNDS:
        assert 0.01 < np.abs(np.frombuffer(synthesize(name), np.int16)).max() / 2**15 < 0.3
    player.push("settings", "sound:off", "back")
    heard.clear()
    player.push("draw")
    assert heard == []


def test_without_an_audio_device_there_is_silence(monkeypatch, capfd):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    Sounds(lambda: 0).play("draw")
    assert pygame.mixer.get_init() is None
    assert capfd.readouterr().err == ""
