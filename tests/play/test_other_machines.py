"""Keyboards, screens and file systems that cannot be had here, simulated."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from window_driver import slot

from play.storage.folder import Folder
from play.storage.settings import Settings
from play.ui import display


@pytest.mark.parametrize(
    ("key", "place", "screen"),
    [
        (ord("т"), pygame.KSCAN_N, "NewGameDialog"),  # Russian.
        (ord("ν"), pygame.KSCAN_N, "NewGameDialog"),
        (0, pygame.KSCAN_N, "NewGameDialog"),
        (pygame.K_v, pygame.KSCAN_C, "PilesDialog"),  # Turkish F: a Latin key keeps its letter.
        (ord("ı"), pygame.KSCAN_N, "TableScreen"),
    ],
)
def test_letter_keys_work_on_any_keyboard(sit, key, place, screen):
    player = sit(seed=1)
    player.post(pygame.KEYDOWN, key=key, scancode=place, mod=0)
    assert player.screen == screen


@pytest.mark.parametrize(("key", "place"), [(ord("é"), pygame.KSCAN_2), (pygame.K_KP_2, 0)])
def test_digits_work_on_a_french_keyboard_and_on_the_keypad(sit, key, place):
    player = sit(seed=1)
    player.keys("n")
    player.post(pygame.KEYDOWN, key=key, scancode=place, mod=0)
    assert "Rising" in player.text()


def test_a_retina_screen_is_painted_in_pixels_and_clicked_in_points(sit, monkeypatch):
    player, pixels = sit(seed=1), pygame.Surface((1760, 1100), depth=32)
    player.loop.window = SimpleNamespace(size=(880, 550), get_surface=lambda: pixels, flip=tuple)
    player.wait()
    assert player.app.canvas.viewport.size == (1760, 1100)
    in_pixels, tile = player.pixel, player.rack[0]
    monkeypatch.setattr(player, "pixel", lambda *at: tuple(n // 2 for n in in_pixels(*at)))
    player.drag(slot(0), slot(27))
    assert (player.rack[0], player.rack[27]) == (None, tile)


def test_the_window_asks_for_every_pixel_of_the_screen(sit, monkeypatch):
    asked, window = {}, pygame.Window
    monkeypatch.setattr(pygame, "Window", lambda *a, **flags: asked.update(flags) or window(*a))
    display.open_guest_window().destroy()
    assert asked["allow_high_dpi"]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="it lists open files through /proc")
@pytest.mark.parametrize("damage", ['{"format": "okey-set', "{} {}", '{"format": "other"}'])
def test_a_damaged_file_is_closed_before_it_is_renamed(tmp_path, monkeypatch, damage):
    def rename_as_windows(path, target, rename=Path.rename):
        if path in (link.resolve() for link in Path("/proc/self/fd").iterdir()):
            raise OSError(errno.EBUSY, "in use by another process")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename_as_windows)
    (tmp_path / "settings.json").write_text(damage)
    folder = Folder(tmp_path)
    assert folder.read("settings.json", Settings.from_data) is None
    assert (tmp_path / "settings.json.damaged-1").read_text() == damage
    folder.write("settings.json", Settings().to_data())
    assert folder.read("settings.json", Settings.from_data) == Settings()


def test_a_virus_scanners_short_hold_does_not_make_a_file_damaged(tmp_path, monkeypatch):
    folder, refusals = Folder(tmp_path), [PermissionError(errno.EACCES, "denied")] * 2
    folder.write("settings.json", Settings(speed="fast").to_data())

    def open_when_released(path, *mode, really=Path.open):
        if refusals:
            raise refusals.pop()
        return really(path, *mode)

    monkeypatch.setattr(Path, "open", open_when_released)
    assert folder.read("settings.json", Settings.from_data).speed == "fast"
    assert (refusals, folder.notices, os.listdir(tmp_path)) == ([], [], ["settings.json"])  # noqa: PTH208


def test_an_unwritable_folder_is_said_once_and_play_goes_on(sit, tmp_path, monkeypatch):
    def read_only(path, mode="r", *more, really=Path.open, **options):
        if tmp_path in path.parents and "r" not in mode:
            raise PermissionError(errno.EACCES, "Access is denied", str(path))
        return really(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", read_only)
    player = sit(tmp_path, seed=1)
    player.to_second_turn()
    assert "Access is denied" in player.text()
    player.keys("escape", "f3")
    player.wait()
    assert (player.app.notice, player.session.may_draw) == (None, True)
    player.close()
    assert list(tmp_path.iterdir()) == []
