"""Measure how long the window takes to draw one frame.

examples:
  python -m benchmarks.frame
  python -m benchmarks.frame --size 3840 2160 --frames 100

A frame is the screen's update and a full repaint, in CPU time. Handing the pixels to the
desktop is not included. The exit status is 1 if a median is over the budget.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator

import pygame

from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset
from play.games import GAMES, begin, presenter_of
from play.modes.host import Host
from play.modes.past_hands import hands_of
from play.session.bots import STAND_IN, Bots
from play.session.jobs import running_jobs
from play.storage.folder import Folder
from play.ui.app import App
from play.ui.screens.replay import WatchScreen
from play.ui.screens.result import ResultDialog
from play.ui.screens.settings import SettingsPage
from play.ui.screens.study import StudyPage
from play.ui.screens.table import TableScreen

BUDGET_MS = 8.0
FRAMES_PER_DEAL = 75
FRAMES_PER_SORT = 10
FRAMES_PER_SLOT = 8
Step = Callable[[int], None]


def do_nothing(frame: int) -> None:
    pass


def scenes(app: App, game_name: str) -> Iterator[tuple[str, Step]]:
    """Put each scene on the screen, and yield its name and what to do before each of its frames."""
    bots = Bots()
    ruleset = get_ruleset(game_name)
    layout = presenter_of(game_name).layout
    host = Host(app.folder, lambda: app.settings, bots, ruleset.game_class(0))
    app.show(TableScreen(app, host))

    def sit_down_after(moves: int) -> None:
        """Seat the player at their first turn after so many moves, or at the end of the hand."""
        match = ruleset.match_class(1, game=None)
        game = match.game
        while not game.outcome and (len(game.transcript) < moves or game.seat != 0):
            game.play(bots.move(STAND_IN, game))
        app.return_to_table(lambda: host.set_session(begin(match, host.session.opponents)))

    def deal_again_and_again(frame: int) -> None:
        if frame % FRAMES_PER_DEAL == 0:
            sit_down_after(0)

    def sort_both_ways_in_turn(frame: int) -> None:
        sorts, frames_since = divmod(frame, FRAMES_PER_SORT)
        if frames_since == 0:
            app.key("s" if sorts % 2 == 0 else "p")

    def drag_along_the_rack(frame: int) -> None:
        x, y, tile_width = layout.slot_pose(0)
        slots_along = frame / FRAMES_PER_SLOT % layout.columns
        app.move(app.canvas.viewport.to_pixels((x + slots_along * tile_width, y)))

    yield "dealing", deal_again_and_again
    sit_down_after(30)
    yield "sorting", sort_both_ways_in_turn
    app.key("s")
    app.key("h")
    yield "hint", do_nothing
    filled_slot, _ = next(host.session.rack.placed())
    app.press(app.canvas.viewport.to_pixels(layout.slot_pose(filled_slot).centre))
    yield "dragging", drag_along_the_rack
    sit_down_after(1000)
    app.open(ResultDialog(app, host))
    yield "result", do_nothing
    app.open(StudyPage(app, host, hands_of(host.session)))
    yield "review", do_nothing
    app.open(SettingsPage(app))
    yield "settings", do_nothing
    app.show(WatchScreen(app, bots, [STAND_IN] * 4, 1, Variant(game_name)))
    yield "watching", do_nothing


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080), metavar=("W", "H"))
    parser.add_argument("--frames", type=int, default=300, help="for each scene")
    options = parser.parse_args()
    if options.frames < 2 or not all(1 <= side <= 8000 for side in options.size):
        parser.error("give at least 2 frames, and sides from 1 to 8000")
    now = 0.0
    app = App(Folder(None), "tr", clock=lambda: now)
    app.change_settings(sound=False)
    surface = pygame.Surface(options.size, depth=32)

    def milliseconds_for(step: Step, frame: int) -> float:
        nonlocal now
        now += 1 / 60
        for job in running_jobs():
            job.join()
        began = time.thread_time()
        step(frame)
        app.update()
        app.paint(surface)
        return 1000 * (time.thread_time() - began)

    heading = f"ms at {surface.width} x {surface.height}"
    print(f"{heading:20}  median  95th percentile")
    medians = []
    for game_name in GAMES:
        for scene, step in scenes(app, game_name):
            times = [milliseconds_for(step, frame) for frame in range(options.frames)]
            medians.append(statistics.median(times))
            name = f"{game_name}, {scene}"
            print(f"{name:20}  {medians[-1]:6.1f}  {statistics.quantiles(times, n=20)[-1]:6.1f}")
    return 1 if max(medians) > BUDGET_MS else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
