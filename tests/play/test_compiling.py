"""A first start: the newcomer's choice, the children that compile, and what the warm-up covers."""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from okey_env.engine.compiling import cache
from okey_env.engine.compiling.tracking import loaded_kernels
from okey_env.engine.jit import kernel
from okey_env.engine.rules.variant import Variant
from play.session import compiling
from play.session.compiling import Compiler, Progress
from play.session.jobs import Job
from play.startup import launch
from play.startup.command_line import Request

STEPS = ("one", "two", "three")
CLASSIC = Variant()
# It notes each step and compiles nothing, so the window then compiles for itself.
NOTING_CHILD = """
import os, sys
for line in sys.stdin:
    open(os.path.join(sys.argv[1], "asked " + line.strip()), "x").close()
    print(flush=True)
"""


def warm_up(game_name, step):
    """As a new process would: a kernel for each step, which this one has not loaded yet."""
    number = STEPS.index(step)
    assert kernel(lambda: number)() == number


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """Gives the steps that children were asked for since the last call."""
    monkeypatch.setattr(compiling, "_CHILD_ARGUMENTS", ("-c", NOTING_CHILD, str(tmp_path)))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def since():
        notes = list(tmp_path.glob("asked *"))
        return {note.unlink() or note.name.removeprefix("asked ") for note in notes}

    return since


def test_children_get_just_the_steps_that_the_cache_lacks(asked, tmp_path):
    Compiler(warm_up, STEPS[:1]).load_game(CLASSIC)
    [first] = tmp_path.glob("*/*lambda*")
    assert asked() == {"classic one"}
    Compiler(warm_up, STEPS).load_game(Variant("101"))
    assert asked() == {"101 two", "101 three"}
    Compiler(warm_up, STEPS).load_game(CLASSIC)
    assert asked() == set()
    first.write_bytes(b"damaged")
    Compiler(warm_up, STEPS).load_game(CLASSIC)
    assert asked() == {"classic one"}


def test_no_child_works_for_a_cache_that_cannot_be_kept(asked):
    cache.cache_folder().touch()
    Compiler(warm_up, STEPS[:1]).load_game(CLASSIC)
    assert asked() == set()


def test_the_window_compiles_what_a_failed_child_has_left(asked, monkeypatch, tmp_path):
    monkeypatch.setattr(compiling, "_CHILD_ARGUMENTS", ("-c", "raise SystemExit(1)"))
    Compiler(warm_up, STEPS[:2]).load_game(CLASSIC)
    assert len(list(tmp_path.glob("*/*lambda*"))) == 2


def test_the_bar_counts_finished_steps_and_children_stop_with_the_window(asked, monkeypatch):
    stuck = "import sys, time\nfor line in sys.stdin: time.sleep(99 * ('two' in line)); print()"
    monkeypatch.setattr(compiling, "_CHILD_ARGUMENTS", ("-uc", stuck))
    monkeypatch.setattr(compiling, "_max_children", lambda: 2)
    compiler = Compiler(warm_up, STEPS)
    job, deadline = Job(lambda: compiler.load_game(CLASSIC)), time.monotonic() + 60
    while compiler.progress != (CLASSIC, ["one", "three"], 3):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    compiler.close()
    job.result()
    assert time.monotonic() < deadline
    assert not list(cache.cache_folder().glob("*lambda*"))


def test_a_newcomer_chooses_at_once_and_reads_the_rules_while_it_compiles(sit, tmp_path):
    player, compiled, compiler = sit(seed=1), threading.Event(), Compiler()
    app = player.app
    app.folder.path = tmp_path

    def prepare(variant):
        compiler.progress = Progress(variant, ["deal"], 9)
        compiled.wait(60)

    compiler.load_game, loaded = prepare, loaded_kernels()
    launch.show_first_screen(app, Request(), compiler)
    player.wait(1)
    player.push("language_tr")
    assert "Hangi oyunu" in player.text()
    app.key("2")
    while not compiler.progress:
        time.sleep(0.01)
    assert "1 / 9" in player.text()
    app.key("f1")
    for _ in app.screen.tabs:
        assert "Nasıl Oynanır?" in player.text()
        app.key("right")
    assert loaded_kernels() == loaded
    compiled.set()
    player.wait()
    assert player.screen == "HelpPage"
    player.keys("escape")
    player.wait()
    assert app.screens[0].session.game_name == "101"
    stored = json.loads((tmp_path / "settings.json").read_text("utf-8"))
    assert (stored["game"], stored["language"]) == ("101", "tr")


@pytest.mark.parametrize(
    ("file", "request_"),
    [
        ("save.json", Request()),
        ("settings.json", Request()),
        ("records/a.json", Request()),
        ("notes.txt", Request(seed=7)),
    ],
)
def test_whoever_has_played_or_gives_a_flag_is_not_asked(sit, tmp_path, file, request_):
    player = sit(seed=1)
    player.app.folder.path = tmp_path
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("{}")
    launch.show_first_screen(player.app, request_, Compiler())
    assert player.screen == "LoadingScreen"
    player.wait()


COVERAGE = """
import importlib, json, pkgutil, sys
from okey_env.engine.compiling.kernel_cache import signatures
from play.startup import self_test, warmup

sys.stdin = ["classic deal"]
warmup._main([])
late = self_test.kernels_missed_by_warm_up()
for module in pkgutil.walk_packages(importlib.import_module("agents").__path__, "agents."):
    if not module.name.endswith(("__main__", "chart")):
        importlib.import_module(module.name)
print(json.dumps([late, [name for name in signatures if not signatures[name]]]))
"""
# A step of the warm-up must reach every other kernel, or the app would have to compile it.
NOT_FOR_THE_WINDOW = (
    *(".episodes.", ".observe_", ".encode_states_", "spread_seeds", "deal_at_distance"),
    *("best_values", "distances", "_play_sequences"),  # For benchmarks and training.
    *("_cover_patterns", "_tabulate_effects"),  # They make the solver's tables, which are cached.
)


def test_the_warm_up_reaches_every_kernel_that_the_window_may_call():
    done = subprocess.run(
        [sys.executable, "-c", COVERAGE], cwd=Path(__file__).parents[2], capture_output=True
    )
    assert done.stderr == b""
    answer, report = done.stdout.splitlines()
    late, unused = json.loads(report)
    assert (answer, late) == (b"", [])
    assert [name for name in unused if not any(part in name for part in NOT_FOR_THE_WINDOW)] == []
