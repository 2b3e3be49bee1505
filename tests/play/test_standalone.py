"""How the app starts and fails. `scripts.build_app` tries the built one."""

import sys

import numba
import pygame
import pytest

from play.startup import self_test, standalone


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """The messages of a program that was started by a double click."""
    messages = []
    monkeypatch.setattr(standalone, "_has_error_reader", lambda: False)
    monkeypatch.setattr(pygame.display, "message_box", lambda _, text, **__: messages.append(text))
    monkeypatch.setenv("OKEY_HOME", str(tmp_path))
    monkeypatch.setenv("LANGUAGE", "tr")
    return messages


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [(["--seed", "x"], 2, "okey: error: argument --seed"), (["--help"], 0, "okey --game 101")],
)
def test_with_no_console_a_message_says_what_went_wrong(shown, monkeypatch, flags, status, said):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert standalone.main(flags) == status
    [message] = shown
    assert said in message


def test_a_crash_is_told_in_the_player_s_language_and_written_down(shown, monkeypatch, tmp_path):
    monkeypatch.setattr("play.startup.program._open_and_launch", lambda _: 1 / 0)
    assert standalone.main([]) == 1
    [message] = shown
    assert "bir hata yüzünden" in message
    assert str(tmp_path / "last-error.txt") in message
    assert "ZeroDivisionError" in (tmp_path / "last-error.txt").read_text("utf-8")


def test_no_message_waits_for_a_click_when_a_script_takes_a_picture(shown, capsys):
    assert standalone.main(["--screenshot", "table.gif"]) == 2
    assert (shown, "ends in .png" in capsys.readouterr().err) == ([], True)


def test_no_setting_of_numba_s_makes_the_app_miss_its_code(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    settings = {n: v for n, v in standalone.portable_environment().items() if "NUMBA" in n}
    assert settings == {"NUMBA_CPU_NAME": "generic"}


def test_the_self_test_fails_if_anything_compiles(monkeypatch, capsys):
    monkeypatch.setattr(self_test, "kernels_missed_by_warm_up", list)
    assert self_test.self_test() == 0
    monkeypatch.setattr(
        self_test, "kernels_missed_by_warm_up", lambda: [] * numba.njit(lambda: 1)()
    )
    assert self_test.self_test() == 1
    assert "Compiled: " in capsys.readouterr().err
