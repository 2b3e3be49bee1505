"""How long the window takes to draw one frame.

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

from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from play.app import App
from play.games import GAMES, begin, table_of
from play.host import Host
from play.jobs import running_jobs
from play.screens.replay import WatchScreen
from play.screens.result import ResultDialog
from play.screens.review import ReviewPage
from play.screens.settings import SettingsPage
from play.screens.table import TableScreen
from play.session.bots import STAND_IN, Bots
from play.storage.folder import Folder

BUDGET_MS = 8.0
Step = Callable[[int], object]


def scenes(app: App, game_name: str) -> Iterator[tuple[str, Step]]:
    """Puts each scene on the screen, and yields what changes in it before each frame."""
    bots, layout = Bots(), table_of(game_name).layout
    host = Host(app.folder, lambda: app.settings, bots, get_ruleset(game_name).game_class(0))
    app.show(TableScreen(app, host))

    def seat_after(moves: int) -> None:
        match = get_ruleset(game_name).match_class(1, game=None)
        game = match.game
        while not game.outcome and (len(game.transcript) < moves or game.seat):
            game.play(bots.move(STAND_IN, game))
        app.start(lambda: host.seat(begin(match, host.session.opponents)))

    def pixel(slot: float) -> tuple[int, int]:
        pose = layout.slot_pose(0)
        return app.canvas.viewport.to_pixels((pose.x + slot * pose.width, pose.y))

    yield "dealing", lambda frame: None if frame % 75 else seat_after(0)
    seat_after(30)
    yield "sorting", lambda frame: None if frame % 10 else app.key("sp"[frame // 10 % 2])
    app.key("s")
    app.press(pixel(0))
    yield "dragging", lambda frame: app.move(pixel(frame / 8 % 14))
    seat_after(1000)
    for name, screen in (("result", ResultDialog), ("review", ReviewPage)):
        app.open(screen(app, host))
        yield name, lambda _: None
    app.open(SettingsPage(app))
    yield "settings", lambda _: None
    app.show(WatchScreen(app, bots, [STAND_IN] * 4, 1, Variant(game_name)))
    yield "watching", lambda _: None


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
    app.change(sound=False)
    surface = pygame.Surface(options.size, depth=32)
    print(f"{'ms at {} x {}'.format(*options.size):20}  median  95th percentile")
    slowest = 0.0
    for name, step in ((f"{g}, {n}", s) for g in GAMES for n, s in scenes(app, g)):
        times = []
        for frame in range(options.frames):
            now += 1 / 60
            for job in running_jobs():
                job.join()
            began = time.thread_time()
            step(frame)
            app.update()
            app.paint(surface)
            times.append(1000 * (time.thread_time() - began))
        median = statistics.median(times)
        slowest = max(slowest, median)
        print(f"{name:20}  {median:6.1f}  {statistics.quantiles(times, n=20)[-1]:6.1f}")
    return int(slowest > BUDGET_MS)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
