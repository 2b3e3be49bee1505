"""The child processes that compile for the window."""

import subprocess
import sys

import pytest

from okey_env.core import cache
from okey_env.core.jit import kernel
from play.session.compiling import PARTS, Compiler


def warm_up(game_name, part):
    """As a new process would: a kernel for each part, which this one has not loaded yet."""
    number = PARTS.index(part)
    assert kernel(lambda: number)() == number


@pytest.fixture
def children(monkeypatch, tmp_path):
    """The parts that were asked for. Each child only exits, so the window compiles for itself."""
    started = []
    monkeypatch.setattr("play.session.compiling._run_child", lambda _, part: started.append(part))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return started


def test_a_child_starts_once_and_in_order_for_just_what_the_cache_lacks(children, tmp_path):
    Compiler(warm_up).wait_for("101", "table")
    [table] = tmp_path.glob("*/*lambda*")
    for _ in range(2):
        Compiler(warm_up).wait_for("101", "review")
    assert tuple(children) == PARTS
    table.write_bytes(b"damaged")
    Compiler(warm_up).wait_for("101", "review")
    assert children[3:] == ["table"]


def test_no_child_works_for_a_cache_that_cannot_be_kept(children):
    cache.cache_folder().touch()
    Compiler(warm_up).wait_for("classic", "table")
    assert children == []


@pytest.mark.skipif(sys.platform == "win32", reason="there a child finishes its part")
def test_a_child_stops_when_the_window_has_gone():
    command = [sys.executable, "-m", "play.warmup", "classic", "opponents"]
    gone = subprocess.run(command, input=b"", capture_output=True)
    assert (gone.returncode, gone.stderr) == (1, b"")
