"""The child processes that compile for the window."""

import subprocess
import sys

import pytest

from play.session.compiling import PARTS, Compiler


@pytest.fixture
def children(monkeypatch, tmp_path):
    """The parts that were asked for. Each child only exits, with `children.status`."""

    class Children(list):
        status = 0

    started, start = Children(), subprocess.Popen

    def stand_in(command, **options):
        started.append(command[-1])
        return start([sys.executable, "-c", f"raise SystemExit({started.status})"], **options)

    monkeypatch.setattr("subprocess.Popen", stand_in)
    monkeypatch.setattr("okey_env.compiled.cache_folder", lambda: tmp_path)
    return started


def test_each_part_is_compiled_once_in_order_until_the_cache_is_deleted(children, tmp_path):
    Compiler(active=True).wait_for("101", "opponents")
    Compiler(active=True).wait_for("101", "review")
    assert tuple(children) == PARTS
    for note in tmp_path.iterdir():
        note.unlink()
    Compiler(active=True).wait_for("101", "table")
    assert children[3:] == ["table"]


def test_a_child_that_fails_is_tried_again_only_at_the_next_start(children):
    children.status, compiler = 1, Compiler(active=True)
    for attempt in (compiler, compiler, Compiler(active=True)):
        attempt.wait_for("classic", "table")
    assert children == ["table", "table"]


def test_no_child_works_for_a_cache_that_cannot_be_kept(children, monkeypatch):
    monkeypatch.setattr("okey_env.compiled.cache_folder", lambda: None)
    Compiler(active=True).wait_for("classic", "review")
    assert children == []


@pytest.mark.skipif(sys.platform == "win32", reason="there a child finishes its part")
def test_a_child_stops_when_the_window_has_gone():
    command = [sys.executable, "-m", "play.session.warming", "classic", "opponents"]
    gone = subprocess.run(command, input=b"", capture_output=True)
    assert (gone.returncode, gone.stderr) == (1, b"")
