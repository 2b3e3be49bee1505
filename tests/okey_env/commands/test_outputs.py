import errno
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import filelock
import pytest

from okey_env import Match
from okey_env.util.commands.kinds import PICTURE, RECORDS, RESULTS_CSV, RESULTS_JSON
from okey_env.util.commands.outputs import claim
from okey_env.util.commands.process import explained
from okey_env.util.files.writing import write_atomically

ROOT = Path(__file__).parents[3]
needs_links = pytest.mark.skipif(os.name != "posix", reason="Windows lets few users make links")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run/checkpoints").mkdir(parents=True)
    Path("run/checkpoints/best").write_text("weights")
    Path("kept").write_text("weights")


def enter(*arguments, **options):
    with claim(*arguments, **options):
        pass


def everything():
    return sorted(Path().rglob("*"))


@pytest.mark.parametrize("spelling", ["kept", "./kept", "run/../kept", Path("kept")])
def test_an_input_is_no_output(spelling):
    with pytest.raises(ValueError, match="kept is an input of this command"):
        enter(["kept"], ["hard", None, print, spelling])


@needs_links
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(("output", "source"), [("alias", "kept"), ("kept", "alias")])
def test_nor_under_another_name(link, output, source):
    link("kept", "alias")
    with pytest.raises(ValueError, match="an input"):
        enter([output], [source])


def test_nor_is_a_folder_that_holds_one():
    with pytest.raises(ValueError, match=r"checkpoints holds .*best"):
        enter(["run/checkpoints"], ["run/checkpoints/best"], folder="run")
    enter(["run/checkpoints"], ["kept"], folder="run")


@needs_links
def test_nor_a_folder_that_holds_a_link_on_the_way_to_one():
    Path("run/checkpoints/link").symlink_to("../../kept")
    Path("alias").symlink_to("run/checkpoints/link")
    with pytest.raises(ValueError, match="holds alias"):
        enter(["run/checkpoints"], ["alias"], folder="run")


OWN_KINDS = {
    RECORDS: '[\n {\n  "deal": {},\n  "format" : "okey-hand"',
    RESULTS_JSON: '{\n  "format": "okey-benchmark",',
    RESULTS_CSV: '"challenger","field","deals"',
    PICTURE: '<?xml version="1.0"?>\n<!DOCTYPE svg>\n<svg>',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", OWN_KINDS)
def test_an_output_replaces_only_an_empty_file_or_one_of_its_kind(kind, encoding):
    others = ['HAND = {"format": "okey-hand"}', '{"format": "okey-benchmark-progress"}', "\0\1"]
    for text in ["", "\r\n", *OWN_KINDS.values(), *others]:
        Path("old").write_text(text, encoding)
        if text in ("", "\r\n", OWN_KINDS[kind]):
            enter(["old", "new"], kind=kind)
        else:
            with pytest.raises(ValueError, match=f"old is not {kind.name}, and would be lost"):
                enter(["old"], kind=kind)


def test_an_output_is_named_once():
    with pytest.raises(ValueError, match="named twice"):
        enter(["new", None, None, "run/../new"])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("new", "run/../new"),
        ("ş" * 120, "ş" * 120),
        ("run/checkpoints", "run/checkpoints/best"),
        ("run/checkpoints/best", "run/checkpoints"),
    ],
)
def test_a_second_writer_is_refused_and_nothing_is_left_behind(first, second):
    before = everything()
    with claim([first], folder="."):
        for _ in range(2):
            with pytest.raises(BlockingIOError) as refusal:
                enter(["free", second], folder=".")
        enter(["free"])
    assert explained(refusal.value) == f"cannot use {Path(second)}: another command is writing it"
    enter([second], folder=".")
    assert everything() == before


def test_a_killed_writer_stops_nobody():
    script = (
        f"from {claim.__module__} import {claim.__name__} as hold\n"
        "with hold(['new']): print(flush=True); input()"
    )
    before, pipes = everything(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-c", script], env=env, **pipes) as writer:
        writer.stdout.readline()
        with pytest.raises(BlockingIOError):
            enter(["new"])
        writer.kill()
    enter(["new"])
    assert everything() == before


def test_a_folder_is_made_and_stays_only_if_it_is_used():
    enter(["a/b/agent"], folder="a/b")
    assert not Path("a").exists()
    with claim(["a/b/agent"], folder="a/b"):
        Path("a/b/agent").touch()
    assert list(Path("a/b").iterdir()) == [Path("a/b/agent")]


@pytest.mark.parametrize("output", ["absent/new", "kept/new", "run"])
def test_an_unwritable_output_is_refused_by_its_own_name(output):
    before = everything()
    with pytest.raises(OSError, match=Path(output).name) as refusal:
        enter([output])
    assert (refusal.value.filename, everything()) == (str(Path(output)), before)


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EINVAL, errno.EIO, errno.EPERM])
def test_a_drive_without_locks_is_still_written_to(monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, "No locks available")

    before = everything()
    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    with claim(["kept"]):
        write_atomically("kept", "new")
    assert (everything(), Path("kept").read_text()) == (before, "new")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/null")
def test_any_number_may_write_to_a_device():
    with ExitStack() as stack:
        assert [stack.enter_context(claim([os.devnull])) for _ in range(2)] == [None, None]


def test_a_stored_match_is_not_taken_for_the_records_that_it_holds():
    Path("match.json").write_text(json.dumps(Match(seed=1).to_data()))
    with pytest.raises(ValueError, match="not a file of records"):
        RECORDS.check_replaceable(Path("match.json"))
