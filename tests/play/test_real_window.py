"""The real program on a real X server, with real mouse events."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from window_driver import OWN_PILE, SOURCE, short_win, slot

from agents.coach import hint
from okey_env import DECLARE, DRAW, TAKE
from okey_env.records import read_record
from play.games.classic.layout import LAYOUT as CLASSIC
from play.storage.save_format import Save
from play.storage.settings import Settings
from play.table.geometry import Viewport

PATIENCE = 120  # Seconds. A first run compiles.


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs Xvfb and xdotool")
    command = "Xvfb -displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -noreset"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def without_sdl_hints():
    """The environment, less what pygame and the other tests have set in this process."""
    return {name: value for name, value in os.environ.items() if not name.startswith("SDL_")}


class Program:
    def __init__(self, display, home, *arguments):
        self.home = home
        self.environment = without_sdl_hints() | {"DISPLAY": display, "OKEY_HOME": str(home)}
        self.environment |= {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "play", *arguments],
            cwd=Path(__file__).parents[2],
            env=self.environment,
            stderr=subprocess.PIPE,
            text=True,
        )

    def find_window(self):
        self.window = self.xdotool(f"search --sync --onlyvisible --pid {self.process.pid}").strip()
        size = re.search(r"(\d+)x(\d+)", self.xdotool(f"getwindowgeometry {self.window}"))
        self.viewport = Viewport((int(size[1]), int(size[2])))

    def xdotool(self, words):
        command = ["xdotool", *words.split()]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=PATIENCE)

    def to(self, point):
        return "mousemove --window {} {} {}".format(self.window, *self.viewport.to_pixels(point))

    def click(self, point, times=1):
        self.xdotool(f"{self.to(point)} click --repeat {times} --delay 80 1")

    def drag(self, start, end):
        self.xdotool(f"{self.to(start)} mousedown 1 {self.to((640, 520))} {self.to(end)} mouseup 1")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.03)
        return found

    def saved(self, wanted=lambda session: True):
        def read():
            if not (self.home / "save.json").exists():
                return None
            session = Save.from_data(json.loads((self.home / "save.json").read_text())).session
            return session if wanted(session) else None

        return self.until(read)

    def ready(self):
        """The first save is written while the progress screen still shows, so probe the rack."""
        before = self.saved().rack
        start, gap = next(before.placed())[0], before.slots.index(None)

        def moved():
            self.drag(slot(start), slot(gap))
            time.sleep(0.3)
            return self.saved().rack != before

        self.until(moved)
        return self.saved()


@pytest.fixture
def start(display, tmp_path):
    (tmp_path / "settings.json").write_text(json.dumps(Settings(("normal",) * 3, "fast").to_data()))
    programs = []

    def start_one(*arguments):
        programs.append(Program(display, tmp_path, *arguments))
        programs[-1].find_window()
        return programs[-1]

    yield start_one
    for program in programs:
        program.process.kill()
        program.process.communicate()


def test_a_whole_hand_is_won_with_a_real_mouse(start, tmp_path):
    won = short_win()
    program = start("--seed", str(won.seed))
    session = program.ready()
    while (action := hint(session.view).action) != DECLARE:
        made = len(session.moves)
        if action == DRAW:
            program.click(CLASSIC.main_button.centre)
        elif action == TAKE:
            program.drag(SOURCE, slot(13))
        else:
            tile = slot(session.rack.tiles.index(session.view.tile_of(action)))
            program.drag(tile, OWN_PILE) if made // 8 % 2 else program.click(tile, times=2)
        session = program.saved(lambda s, made=made: len(s.moves) > made and s.chair_to_move == 0)
    program.click(CLASSIC.side_buttons[3].centre)
    [record] = program.until(lambda: list(tmp_path.glob("records/*.json")))
    game = read_record(record).game
    assert (game.outcome.winner, game.moves) == (0, won.moves)


def test_a_killed_game_continues_and_ctrl_c_leaves_no_traceback(start, tmp_path):
    program = start("--seed", "7")
    program.click(slot(next(program.ready().rack.placed())[0]), times=2)
    before = program.saved(lambda session: len(session.game.moves) >= 3)
    program.process.kill()
    program.process.wait()
    program = start()
    after = program.saved(lambda session: session.may_draw)
    assert after.game.moves[: len(before.game.moves)] == before.game.moves
    assert (after.game.seed, after.rack) == (7, before.rack)
    assert program.ready().game.moves == after.game.moves
    program.process.send_signal(signal.SIGINT)
    assert program.process.wait(PATIENCE) == 130
    assert program.process.stderr.read() == ""
    assert [path.name for path in tmp_path.glob("save*")] == ["save.json"]


@pytest.mark.parametrize("stop", ["SIGHUP", "SIGTERM"])
def test_closing_the_terminal_or_logging_out_ends_the_game_in_good_order(start, tmp_path, stop):
    program = start("--seed", "7")
    program.ready()
    program.process.send_signal(getattr(signal, stop))
    assert (program.process.wait(PATIENCE), program.process.stderr.read()) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["save.json", "settings.json"]


@pytest.mark.skipif(not shutil.which("xprop"), reason="needs xprop")
def test_the_task_bar_calls_the_game_okey(start):
    program = start()
    command = ["xprop", "-id", program.window, "WM_CLASS"]
    assert '"Okey", "Okey"' in subprocess.check_output(command, env=program.environment, text=True)


def test_a_name_is_typed_in_several_scripts(start, tmp_path):
    program = start("--seed", "7")
    program.ready()
    program.xdotool(f"windowfocus {program.window} key F2")
    program.click((200, 300))
    time.sleep(1)  # Text input starts with the next frame.
    program.xdotool("type --delay 200 ğЖλש")

    def name():
        return json.loads((tmp_path / "settings.json").read_text())["names"][0]

    program.until(lambda: len(name()) == 4)
    assert name() == "ğЖλש"


SHOW_WINDOW = """
import os, subprocess, sys, pygame
from play.ui import display
window = getattr(display, sys.argv[1])()
found = subprocess.check_output(["xdotool", "search", "--sync", "--pid", str(os.getpid())])
print(pygame.display.get_allow_screensaver(), flush=True)
subprocess.run(["xprop", "-id", found.split()[-1]])
"""


@pytest.mark.skipif(not shutil.which("xprop"), reason="needs xprop")
@pytest.mark.parametrize("opener", ["open_window", "open_guest_window"])
def test_the_desktop_knows_the_window_as_okey_and_keeps_its_own_ways(display, opener):
    shown = subprocess.check_output(
        [sys.executable, "-c", SHOW_WINDOW, opener],
        cwd=Path(__file__).parents[2],
        env=without_sdl_hints() | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"},
        encoding="utf-8",
        timeout=PATIENCE,
    )
    allows_screen_saver, *properties = shown.splitlines()
    assert allows_screen_saver == "True"
    assert 'WM_CLASS(STRING) = "Okey", "Okey"' in properties
    assert "_NET_WM_ICON" in shown
    assert "BYPASS_COMPOSITOR" not in shown
