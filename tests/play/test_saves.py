"""Nothing is lost: saves, settings and records in the data folder."""

import errno
import json
import os
import shutil
import sys
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from window_101 import second_turn
from window_driver import FINISHES, dealt, slot

from okey_env import Match
from okey_env.records import read_record
from okey_env.util.files.formats import FormatError
from play.startup import launch
from play.startup.command_line import Request
from play.storage.folder import Folder
from play.storage.save_format import Save
from play.storage.settings import Settings

SAMPLES = Path(__file__).parents[1] / "samples"
SAVE, MATCH_SAVE = SAMPLES / "save-v1.json", SAMPLES / "save-match-v1.json"
SAVE_101, PRACTICE = SAMPLES / "save101-v1.json", SAMPLES / "save-practice-v1.json"
SETTINGS, NEWER_SETTINGS = SAMPLES / "settings-v1.json", SAMPLES / "settings-seats-v1.json"


def state(player):
    return player.game.deal, player.game.moves, player.rack, player.session.opponents


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def home(tmp_path):
    """A data folder with a game in it."""
    shutil.copy(SAVE, tmp_path / "save.json")
    return tmp_path


def test_every_move_and_every_arrangement_is_saved(sit, tmp_path):
    player = sit(tmp_path, seed=1)

    def assert_saved():
        saved = Save.from_data(json.loads((tmp_path / "save.json").read_text())).session
        assert (saved.game.moves, saved.rack.tiles) == (player.game.moves, player.rack)

    player.drag(slot(0), slot(27))
    assert_saved()
    player.click(slot(27), times=2)
    while player.session.chair_to_move:
        assert_saved()
        player.wait(1)
    before = state(player)
    player.close()
    assert state(sit(tmp_path)) == before


def test_the_version_1_samples_still_load(sit, home):
    shutil.copy(SETTINGS, home / "settings.json")
    player = sit(home, language=None, newcomer=True)
    assert (player.game.seed, len(player.game.moves), player.rack[27]) == (7, 7, "Y3")
    assert player.app.settings == Settings(("easy", "hard", "expert"), "fast", "tr", shapes=True)
    assert "Tekrar hoş geldin" in player.text()
    match = Save.from_data(json.loads(MATCH_SAVE.read_text())).session
    assert (len(match.match.hands), match.seat, match.match.start) == (2, 3, 20)


def test_the_samples_with_101_practice_and_seats_still_load(sit, tmp_path):
    for sample, name in ((SAVE_101, "save101"), (PRACTICE, "save"), (NEWER_SETTINGS, "settings")):
        shutil.copy(sample, tmp_path / f"{name}.json")
    player = sit(tmp_path)
    assert (player.session.match.length, player.game.options) == (3, {"partners": True})
    assert [move.split()[0] for move in player.session.pending] == ["take", "lay"]
    assert (player.app.player_names()[:2], player.app.settings.table) == (
        ["Işıl", "Ginger"],
        "palace",
    )
    host = sit(tmp_path, flags="--game classic").table.host
    assert (host.session.practice, host.suspended.match.scores) == (True, (20, 18, 18, 18))


def test_a_kill_between_two_table_moves_of_101_loses_nothing(sit, tmp_path):
    player = sit(tmp_path, game=second_turn("Y13"))
    for key in "tsoiuu":
        before = player.session.moves, player.rack
        player.keys(key)
        after = player.session.moves, player.rack
        player.close()  # Which writes nothing, as a kill does not.
        player = sit(tmp_path, flags="--game 101")
        assert (player.session.moves, player.rack) == after != before
    assert [move.split()[0] for move in player.session.pending][:2] == ["take", "lay"]


def test_a_practice_hand_in_a_match_comes_back(sit, tmp_path):
    player = sit(tmp_path)
    player.sit_at(Match(seed=1))
    player.play_out()
    scores = player.session.match.scores
    player.push("study", "all_tiles", "same_deal")
    player.to_second_turn()
    before = state(player)
    player.close()
    player = sit(tmp_path)
    assert (state(player), player.session.practice) == (before, True)
    player.play_out()
    player.push("back_to_match")
    assert player.session.match.scores == scores


@pytest.fixture
def against_weights(sit, tmp_path, monkeypatch):
    """A saved game against a file that was named from another folder."""
    shutil.copy(SAMPLES / "weights-tile-v1.safetensors", tmp_path / "mine.safetensors")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        sit(tmp_path / "home", opponents=("mine.safetensors", "easy", "search")).close()
    return tmp_path / "mine.safetensors"


def test_an_agent_from_weights_comes_back(sit, tmp_path, against_weights):
    player = sit(tmp_path / "home")
    assert player.session.opponents == (str(against_weights), "easy", "search")
    assert (player.app.notice, "mine" in player.text().splitlines()) == (None, True)


@pytest.mark.parametrize(
    ("spoil", "notice"),
    [(Path.unlink, "is not there any more"), (lambda path: path.write_text("x"), "not be loaded")],
)
def test_lost_weights_give_way_with_a_notice(sit, tmp_path, against_weights, spoil, notice):
    spoil(against_weights)
    player = sit(tmp_path / "home")
    assert (player.session.opponents[0], notice in player.text()) == ("normal", True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_that_went_through_an_editor_is_the_same_game(sit, home, encoding):
    pretty = json.dumps(json.loads(SAVE.read_text()), indent=2).replace("\n", "\r\n")
    (home / "save.json").write_bytes(f"\r\n{pretty}\r\n\r\n".encode(encoding))
    clean = Save.from_data(json.loads(SAVE.read_text()))
    assert Save(sit(home).session).to_data() == clean.to_data()


@pytest.mark.parametrize("options", [{"seed": 3}, {"opponents": ("easy",) * 3}])
def test_a_hand_from_the_command_line_keeps_the_save_and_is_kept_too(sit, home, options):
    extra = sit(home, **options)
    assert extra.game.moves == ()
    extra.throw(extra.rack[0])
    deal = extra.game.deal
    extra.close()
    assert (home / "save.json").read_bytes() == SAVE.read_bytes()
    player = sit(home)
    assert player.game.seed == 7
    player.push("new_game", "continue_other")
    assert player.game.deal == deal


def test_watching_replaying_and_screenshots_touch_nothing(sit, home, tmp_path_factory, monkeypatch):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    dealt(FINISHES["melds"]).save(elsewhere / "hand.json")
    before = contents(home)
    for options in ({"watch": True}, {"replay": elsewhere / "hand.json"}):
        player = sit(home, **options)
        for _ in range(10):
            player.wait(1)
    monkeypatch.setenv("OKEY_HOME", str(home))
    launch.save_screenshot(Request(), elsewhere / "table.png")
    assert contents(home) == before


def test_a_finished_hand_becomes_one_record(sit, tmp_path):
    player = sit(tmp_path, game=dealt(FINISHES["okey"]))
    player.push("finish", "sort_melds")
    [path] = (tmp_path / "records").iterdir()
    assert read_record(path).game.outcome == player.game.outcome
    assert not (tmp_path / "save.json").exists()


@pytest.mark.parametrize("name", ["save.json", "settings.json"])
@pytest.mark.parametrize(
    "damage",
    [b"", b'{"format": "okey-sa', b"\xff\x00\x81", b"[" * 5000, b'{"format": "%s", "version": 0}'],
    ids=["empty", "cut", "binary", "deep", "no version"],
)
def test_a_damaged_file_is_set_aside_with_a_message(sit, tmp_path, name, damage):
    damage = damage.replace(b"%s", f"okey-{name.removesuffix('.json')}".encode())
    (tmp_path / f"{name}.damaged-1").write_text("from an earlier time")
    (tmp_path / name).write_bytes(damage)
    player = sit(tmp_path)
    assert f"{name} could not be read" in player.text()
    assert (tmp_path / f"{name}.damaged-2").read_bytes() == damage
    assert (tmp_path / f"{name}.damaged-1").read_text() == "from an earlier time"
    assert player.session.may_discard


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_takes_nothing_stops_no_play_and_spoils_no_save(sit, home, monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    player = sit(home)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        player.push("draw")
        player.to_second_turn()
    assert os.strerror(code) in player.text()
    assert player.app.folder.notices == []  # Said once, not at every move.
    assert (home / "save.json").read_bytes() == SAVE.read_bytes()
    assert not list(home.glob("*.tmp"))
    player.push("draw")
    assert json.loads((home / "save.json").read_text()) == Save(player.session).to_data()


def test_a_hand_that_ends_on_a_full_disk_is_recorded_once_there_is_room(sit, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    player = sit(tmp_path, game=dealt(FINISHES["okey"]))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        player.play_out()
        player.keys("escape", "return")
    assert (player.game.moves, list(tmp_path.glob("records/*.json"))) == ((), [])
    player.keys("s")
    [path] = tmp_path.glob("records/*.json")
    assert read_record(path).game.outcome.okey_finish


def test_a_data_folder_that_cannot_be_made_stops_no_play(sit, tmp_path):
    (tmp_path / "file").touch()
    player = sit(tmp_path / "file" / "okey", seed=1)
    player.to_second_turn()
    assert "Cannot save in" in player.text()
    assert player.session.may_draw


def test_a_second_window_gets_a_game_of_its_own(sit, home):
    first, second = sit(home), sit(home)
    assert "another window" in second.text()
    second.throw(second.rack[0])
    assert (home / "save.json").read_bytes() == SAVE.read_bytes()
    assert json.loads((home / "save-2.json").read_text()) == Save(second.session).to_data()
    assert first.table.host.saves.other_files("classic") == []


@pytest.mark.parametrize("spec", ["planted:bot", "planted.py", "planted.py:bot"])
def test_nothing_that_a_save_names_is_imported(sit, home, monkeypatch, spec):
    monkeypatch.chdir(home)
    (home / "planted.py").write_text("def bot(view): return view.legal_actions[0]")
    monkeypatch.syspath_prepend(home)
    save = json.loads(SAVE.read_text()) | {"opponents": [spec] * 3}
    (home / "save.json").write_text(json.dumps(save))
    player = sit(home)
    player.push("draw")
    player.to_second_turn()
    assert "planted" not in sys.modules
    assert "a Normal player takes" in player.text()


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("speed", "FAST", '"slow" or "normal" or "fast"'),
        ("sound", 1, "true or false"),
        ("starting_score", "20", "a whole number from 1 to 99"),
        ("names", ["a", "b", "c", "d\n"], "a list of four names of at most 12"),
        ("game", 101, '"classic" or "101"'),
        ("opponents", ["hard"], "a list of three from random, easy"),
    ],
)
def test_a_mistyped_setting_is_told_what_it_may_be(name, value, wanted):
    with pytest.raises(FormatError, match=f'"{name}" must be {wanted}'):
        Settings.from_data(Settings().to_data() | {name: value})


def test_accents_that_are_stored_apart_do_not_make_a_name_too_long():
    names = [normalize("NFD", "Gülsüm Hanım"), "", "", ""]
    assert Settings.from_data(Settings().to_data() | {"names": names}).names == tuple(names)


_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-1, 5)
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["R7", "J", "hard", "tr", "../x", "draw"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@st.composite
def altered(draw, sample):
    """The sample, with one part of it removed or replaced."""
    root = holder = json.loads(sample.read_text())
    while True:
        key = draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if not (isinstance(holder[key], dict | list) and holder[key] and draw(st.integers(0, 3))):
            break
        holder = holder[key]
    if draw(st.integers(0, 4)):
        holder[key] = draw(_VALUES)
    else:
        del holder[key]
    return root


@settings(derandomize=True, deadline=None, max_examples=200)
@given(altered(SAVE) | altered(MATCH_SAVE) | altered(SAVE_101) | altered(PRACTICE) | _VALUES)
def test_any_save_is_a_true_game_or_a_format_error(data):
    try:
        save = Save.from_data(data)
    except FormatError:
        return
    session = save.main_session
    assert sorted(filter(None, session.rack.tiles)) == sorted(session.hand)
    assert session.rack.tiles == data["rack"]
    assert Path(session.record_name).name == session.record_name
    assert Save.from_data(save.to_data()).to_data() == save.to_data()


@pytest.mark.parametrize(
    ("sample", "kind"), [(SAVE, Save), (MATCH_SAVE, Save), (SAVE_101, Save), (SETTINGS, Settings)]
)
def test_a_file_with_damaged_bytes_is_read_or_set_aside_whole(tmp_path, sample, kind):
    chance, outcomes = Random(0), set()
    for number in range(150):
        content = bytearray(sample.read_bytes())
        at = chance.randrange(len(content))
        content[at : at + chance.choice([0, 1, 1, 9])] = chance.choices(b' 17R",]\0\xff')
        (tmp_path / f"{number}.json").write_bytes(content)
        folder = Folder(tmp_path)
        read = folder.read(f"{number}.json", kind.from_data)
        outcomes.add(type(read))
        if read is None:
            [notice] = folder.notices
            # A digit added to a version makes it a later release's, and that file stays in place.
            kept = notice.values["path" if notice.key == "later_release" else "kept"]
            assert kept.read_bytes() == content
        else:
            assert kind.from_data(read.to_data()).to_data() == read.to_data()
    assert outcomes == {kind, type(None)}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(altered(SETTINGS) | altered(NEWER_SETTINGS) | _VALUES)
def test_any_settings_are_read_as_written_or_are_a_format_error(data):
    try:
        read = Settings.from_data(data)
    except FormatError:
        return
    assert json.dumps(read.to_data()) == json.dumps(Settings().to_data() | data | {"version": 2})
