"""A data folder that two windows share, that a later release has used, or that is full."""

import errno
import json
import os
import shutil
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pygame
import pytest
from window_driver import FINISHES, dealt, slot

from okey_env import records
from play.modes import daily
from play.storage.folder import Folder
from play.storage.save_format import Save
from play.storage.settings import Settings
from play.storage.settings_file import SettingsFile
from play.storage.statistics import read_statistics

SAMPLES = Path(__file__).parents[1] / "samples"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def stored_settings(home):
    return Settings.from_data(json.loads((home / "settings.json").read_text()))


def type_name(player, chair, name):
    player.push("settings", f"name:{chair}")
    player.post(pygame.TEXTINPUT, text=name)
    player.keys("return", "escape")


@pytest.fixture
def full_disk(monkeypatch):
    """Inside `with full_disk():`, no file can be completed."""

    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    @contextmanager
    def filled():
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", refuse)
            yield

    return filled


def test_a_window_stores_only_what_was_changed_in_it(sit, tmp_path):
    first, second = sit(tmp_path), sit(tmp_path)
    second.keys("escape")
    type_name(first, 1, "Işıl")
    first.push("new_game", "game:101", "rising:on", "house_rules", "opening:-10")
    second.keys("l")
    type_name(second, 2, "Nuri")
    second.push("new_game", "partners:partners")
    stored = stored_settings(tmp_path)
    assert (stored.names, stored.language) == (("", "Işıl", "Nuri", ""), "tr")
    assert stored.options == {"rising": True, "opening": 91, "partners": True}


def test_choosing_what_a_window_already_shows_still_overrides_the_other_window(sit, tmp_path):
    first, second = sit(tmp_path), sit(tmp_path)
    second.keys("escape")
    first.push("settings", "speed:speed_fast")
    second.push("settings", "speed:speed_normal")
    assert stored_settings(tmp_path).speed == "normal"


def test_two_windows_never_seat_one_portrait_twice(sit, tmp_path):
    first, second = sit(tmp_path), sit(tmp_path)
    second.keys("escape")
    first.push("settings", "portrait:1:1")
    second.push("settings", "portrait:2:1")
    portraits = stored_settings(tmp_path).portraits
    assert (portraits[2], len(set(portraits))) == ("singer", 4)


def test_a_change_waits_while_another_window_is_writing_the_settings(tmp_path):
    writer, own = Folder(tmp_path), SettingsFile(Folder(tmp_path))
    assert writer.lock("settings.json")
    own.edit(lambda settings: settings.with_name(0, "Ayşe"))
    writer.write("settings.json", Settings(speed="fast").to_data())
    writer.unlock_all()
    own.write_waiting()
    assert stored_settings(tmp_path) == Settings(speed="fast", names=("Ayşe", "", "", ""))


def test_a_setting_that_a_later_release_added_is_kept(sit, tmp_path):
    (tmp_path / "settings.json").write_text(json.dumps(sample("settings-v2") | {"music": "saz"}))
    sit(tmp_path).keys("l")
    stored = json.loads((tmp_path / "settings.json").read_text())
    assert (stored["music"], stored["language"]) == ("saz", "tr")


def later_saves():
    save, match_save = sample("save-v1"), sample("save-match-v1")
    return {
        "save": save | {"version": 99},
        "hand": save | {"hand": save["hand"] | {"version": 99}},
        "match": match_save | {"match": match_save["match"] | {"version": 99}},
        "rule": save | {"hand": save["hand"] | {"version": 2, "house_rules": {"jokers": 4}}},
    }


@pytest.mark.parametrize("later_part", later_saves())
def test_a_later_releases_files_stay_where_they_are(sit, tmp_path, monkeypatch, later_part):
    monkeypatch.setattr(daily, "today", lambda: date(2027, 2, 28))
    save = later_saves()[later_part]
    later = {
        "save.json": save,
        "save101.json": save,
        "daily-classic.json": save,
        "settings.json": sample("settings-v2") | {"version": 99},
        "records/20270228-daily-101.json": {"format": "okey-hand", "version": 99},
        "matches/1.json": sample("match-result-v2") | {"version": 99},
    }
    for name, data in later.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(data))

    def dismiss_notices():
        player.wait()
        while player.app.notice:
            player.keys("escape")

    player = sit(tmp_path)
    assert "is from a newer Okey" in player.text()
    dismiss_notices()
    player.throw(player.session.hand[0])
    own_deal = player.game.deal
    for buttons in (["daily"], ["game:101", "start_match"], ["daily"]):
        player.push("new_game", *buttons)
        dismiss_notices()
    assert (player.session.day, player.screen) == (None, "NewGameDialog")  # It counts as played.
    player.keys("escape", "l", "f3")
    player.close()
    assert {name: json.loads((tmp_path / name).read_text()) for name in later} == later
    assert not list(tmp_path.rglob("*damaged*"))
    assert sit(tmp_path).table.host.main_session.game.deal == own_deal


def test_settings_that_a_later_release_writes_meanwhile_are_not_replaced(sit, tmp_path):
    player, later = sit(tmp_path), json.dumps({"format": "okey-settings", "version": 99})
    (tmp_path / "settings.json").write_text(later)
    player.keys("l")
    assert ((tmp_path / "settings.json").read_text(), player.app.words.language) == (later, "tr")


def test_a_save_that_the_disk_fails_to_read_is_not_taken_for_damaged(sit, tmp_path, monkeypatch):
    def fail_on_the_save(path, *mode, really=Path.open, **options):
        if path.name == "save.json":
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return really(path, *mode, **options)

    shutil.copy(SAMPLES / "save-v1.json", tmp_path / "save.json")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fail_on_the_save)
        player = sit(tmp_path)
        assert "is left as it is" in player.text()
        player.throw(player.session.hand[0])
        player.close()
    assert sit(tmp_path).game.seed == 7


@pytest.mark.parametrize("name", ["save-v1", "save-practice-v1", "save101-v2", "save-daily-v2"])
def test_a_save_of_any_version_is_written_at_the_newest(name):
    save = Save.from_data(sample(name))
    again = Save.from_data(save.to_data())
    assert save.to_data()["version"] == 2
    assert again.main_session.rack.tiles == sample(name)["rack"]
    assert again.session.moves == save.session.moves


def test_all_that_a_full_disk_refused_is_written_without_another_move(sit, tmp_path, full_disk):
    player = sit(tmp_path, game=dealt(FINISHES["okey"]))
    with full_disk():
        player.play_out()
        player.keys("escape", "return", "l")
    player.wait(5)
    assert read_statistics(tmp_path).tally("classic", False).finishes == {"okey": 1}
    assert json.loads((tmp_path / "save.json").read_text()) == Save(player.session).to_data()
    assert stored_settings(tmp_path).language == "tr"


def test_closing_the_window_on_a_full_disk_warns_first(sit, tmp_path, full_disk):
    player = sit(tmp_path, seed=1)
    with full_disk():
        player.drag(slot(0), slot(27))
        player.post(pygame.WINDOWCLOSE)
        assert (player.app.running, "could not be saved" in player.text()) == (True, True)
        player.post(pygame.WINDOWCLOSE)
        assert not player.app.running


@pytest.mark.parametrize("event", [pygame.WINDOWCLOSE, pygame.QUIT])
def test_quitting_saves_what_there_is_now_room_for(sit, tmp_path, full_disk, event):
    player = sit(tmp_path, seed=1)
    with full_disk():
        player.drag(slot(0), slot(27))
    player.post(event)
    assert not player.app.running
    player.app.close()
    assert sit(tmp_path).rack == player.rack


def test_a_full_disk_gives_no_second_try_at_the_deal_of_the_day(sit, tmp_path, full_disk):
    player = sit(tmp_path)
    with full_disk():
        player.keys("n", "d")
        player.keys("escape")
        player.play_out()
        player.push("daily_compare", "new_hand", "new_game", "daily")
        assert player.screen == "DailyPage"


def test_windows_that_started_with_no_room_for_a_lock_keep_a_game_each(sit, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    shutil.copy(SAMPLES / "save-v1.json", tmp_path / "save.json")
    with monkeypatch.context() as patch:
        patch.setattr("play.storage.folder.claim", no_room)
        first, second = sit(tmp_path), sit(tmp_path)
    first.keys("s")
    second.keys("p")
    racks = [json.loads(path.read_text())["rack"] for path in sorted(tmp_path.glob("save*"))]
    assert racks == [second.rack, first.rack]


def test_a_finished_hand_in_a_save_gets_the_record_that_it_lacks(sit, tmp_path):
    player = sit(game=dealt(FINISHES["okey"]))
    player.play_out()
    (tmp_path / "save.json").write_text(json.dumps(Save(player.session).to_data()))
    sit(tmp_path).keys("return")
    [record] = tmp_path.glob("records/*")
    assert records.read_record(record).game.outcome.okey_finish
