"""Make the pictures of the README and the player's guide, by playing in the real window.

examples:
  python -m scripts.make_pictures
  python -m scripts.make_pictures --to pictures

Mouse events go through the window's own event loop, on a clock that the script turns. Only the
pointer's arrow is drawn on afterwards. It needs no display, and leaves your saves alone.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import pygame
from PIL import Image, ImageDraw

from agents.coach import hint
from okey_env import DECLARE, DRAW, TAKE, Game, Match, View, analyse, okey101
from okey_env.engine.rules.match import AnyMatch
from play.games import begin
from play.games.classic.layout import LAYOUT as CLASSIC
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.session.jobs import running_jobs
from play.startup import launch
from play.startup.command_line import Request
from play.storage.folder import Folder
from play.storage.settings import MIXED_LEVELS
from play.table.geometry import MIN_WINDOW_SIZE, Point
from play.table.layout import OWN_CHAIR, OWN_PILE, SOURCE_PILE
from play.ui.app import App
from play.ui.loop import Loop
from play.ui.screens.table import TableScreen

FRAME_SECONDS = 0.05
ARROW = ((0, 0), (0, 21), (5, 16), (9, 25), (13, 23), (9, 15), (16, 15))
MAX_FILMED_MOVES = 16
FREE_SLOT = 26
BARE_FELT = (880, 520)


class Actor:
    """The actor plays with the mouse. While `film` is a list, every frame is added to it."""

    def __init__(self, seed: int, language: str, size: tuple[int, int] = MIN_WINDOW_SIZE) -> None:
        self.now = 0.0
        self.film: list[Image.Image] | None = None
        self.app = App(Folder(None), language, clock=lambda: self.now)
        self.app.change_settings(sound=False, speed="fast", confirm=False)
        table = launch.load(self.app, Request(seed))()
        assert isinstance(table, TableScreen)
        self.table = table
        self.app.show(table)
        self._loop = Loop(self.app, pygame.Window("Okey", size))
        self.picture()
        self._at: Point = BARE_FELT
        self.wait(1.5)

    def picture(self) -> Image.Image:
        surface = self._loop.window.get_surface()
        self.app.paint(surface)
        return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))

    def wait(self, seconds: float = FRAME_SECONDS) -> None:
        frames = 2 if self.film is None else round(seconds / FRAME_SECONDS)
        for _ in range(frames):
            self.now += seconds / frames
            for job in running_jobs():
                job.join()
            self._loop.update()
            if self.film is not None:
                self.film.append(self.picture())
                x, y = self.app.canvas.viewport.to_pixels(self._at)
                arrow = [(x + dx, y + dy) for dx, dy in ARROW]
                ImageDraw.Draw(self.film[-1]).polygon(arrow, "white", "black", 2)

    def _mouse(self, kind: int) -> None:
        pixel = self.app.canvas.viewport.to_pixels(self._at)
        pygame.event.post(pygame.Event(kind, pos=pixel, button=pygame.BUTTON_LEFT))
        self.wait()

    def reach(self, goal: Point) -> None:
        """Move the pointer to a point: smoothly in a film, and otherwise at once."""
        x, y = self._at
        goal_x, goal_y = goal
        steps = 1 if self.film is None else 10
        for step in range(1, steps + 1):
            share = (step / steps) ** 2 * (3 - 2 * step / steps)  # This is a smoothstep.
            self._at = (x + (goal_x - x) * share, y + (goal_y - y) * share)
            self._mouse(pygame.MOUSEMOTION)

    def drag(self, start: Point, end: Point | None = None) -> None:
        """Drag from one point to another, or with no end, click."""
        self.reach(start)
        self._mouse(pygame.MOUSEBUTTONDOWN)
        if end:
            self.reach(end)
        self._mouse(pygame.MOUSEBUTTONUP)
        self.wait(0.5)

    def push(self, *names: str) -> None:
        for name in names:
            boxes = {button.name: button.box for button in self.app.screen.buttons()}
            self.drag(boxes[name].centre)

    def sit_at(self, match: AnyMatch) -> None:
        host = self.table.host
        self.app.return_to_table(lambda: host.set_session(begin(match, host.session.opponents)))
        self.wait(2)

    def play(self, action: int) -> None:
        session = self.table.session
        if action == DRAW:
            self.push("draw")
        elif action == DECLARE:
            spare = session.rack.piece(analyse(session.hand, session.view.indicator).loose[0])
            self.drag(slot(session.rack.slot_of(spare)), CLASSIC.indicator.box.centre)
        elif action == TAKE:
            self.drag(CLASSIC.piles[SOURCE_PILE].centre, slot(FREE_SLOT))
        else:
            tile = session.rack.tiles.index(session.view.tile_of(action))
            self.drag(slot(tile), CLASSIC.piles[OWN_PILE].centre)
        if action in (DRAW, TAKE):
            self.push("sort_melds")

    def play_until(self, done: Callable[[AnySession], bool], player: Callable[[View], int]) -> None:
        session = self.table.session
        while not done(session):
            if session.chair_to_move == OWN_CHAIR:
                self.play(player(session.view))
            else:
                self.wait(0.4)
        self.wait(2)


def slot(number: int) -> Point:
    return CLASSIC.slot_pose(number).box.centre


def coached(view: View) -> int:
    return hint(view).action


def careless(view: View) -> int:
    """Return the hint, or now and then any move, so that the review has something to say."""
    return coached(view) if view.stock_size % 3 else view.legal_actions[0]


def short_win() -> int:
    """Return the first deal that the hints win with melds and an okey, by a draw and a take."""
    bots = Bots()
    for seed in count():
        game = Game(seed)
        while game.outcome is None and len(game.moves) <= MAX_FILMED_MOVES:
            view = game.view()
            if view.seat == 0:
                game.play(coached(view))
            else:
                game.play(bots.choose(MIXED_LEVELS[view.seat - 1], view))
        view = game.view(0)
        own = [event.kind for event in view.history if event.seat == 0 and event.kind != "discard"]
        won = game.outcome is not None and game.outcome.winner == 0 and not game.outcome.pairs
        if won and own == ["draw", "take"] and view.okey in view.hand:
            break
    return seed


def busy_match() -> okey101.Match:
    """Return the first match of 101 that comes to a busy table, at the moment when it does."""
    bots = Bots()
    for seed in count():
        match = okey101.Match(seed, hands=5)
        game = match.game
        while game.outcome is None and not game.view(0).opened[0]:
            if is_last_to_open_with_next_draw(game):
                return match
            game.play(bots.choose("hard", game.view()))
    raise AssertionError("the seeds never run out")


def is_last_to_open_with_next_draw(game: okey101.Game) -> bool:
    """Return whether the others are open, and seat 0 holds an okey and is about to draw enough."""
    view = game.view(0)
    if game.seat != 0 or view.must_discard or not all(view.opened[1:]):
        return False
    opening = okey101.best_opening([*view.hand, game.stock[0]], view.indicator)
    return opening.value >= view.minimum.value and view.okey in view.hand


def with_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Return the frames in one palette, undithered, so that what stands still costs no bytes."""
    samples = frames[:: max(1, len(frames) // 8)]
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for i, frame in enumerate(samples):
        strip.paste(frame, (0, height * i))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def film_a_win(seed: int, path: Path) -> None:
    actor = Actor(seed, "en")
    actor.app.return_to_table(lambda: None)
    actor.wait(1.4)
    actor.film = []  # Filming starts after the deal, since the first frame also serves as a still.
    actor.wait(0.8)
    actor.push("sort_melds")
    actor.play_until(lambda session: session.over, coached)
    actor.wait(4.5)
    first, *rest = with_palette(actor.film)
    first.save(path, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)


def stills(seed: int) -> Iterator[tuple[str, Image.Image]]:
    """Yield the name and the picture of each still."""

    def still(name: str) -> tuple[str, Image.Image]:
        actor.reach(BARE_FELT)
        actor.wait(3)
        return name, actor.picture()

    busy = busy_match().to_data()
    for name, language in (("table", "en"), ("table-tr", "tr")):
        actor = Actor(seed, language, (1280, 800))
        actor.push("sort_melds")
        actor.play_until(lambda session: len(session.moves) > 8 and session.may_draw, coached)
        yield still(name)
        actor.sit_at(okey101.Match.from_data(busy))
        actor.push("draw", "sort_melds")
        yield still(name.replace("table", "table-101"))
    actor = Actor(seed, "en")
    actor.sit_at(Match(seed=1))
    actor.push("sort_melds", "hint")
    yield still("hint")
    actor.play_until(lambda session: session.over, careless)
    actor.push("study")
    for page in ("review", "all_tiles", "luck"):
        actor.push(page)
        yield still(page.replace("_", "-"))
    actor.push("replay", *["next"] * 20)
    yield still("replay")
    match = okey101.Match(seed=3, hands=5)
    while len(match.hands) < 5:
        while match.game.outcome is None:
            match.game.play(actor.table.host.bots.move("normal", match.game))
        match.next_hand()
    actor.sit_at(match)
    actor.push("score_sheet")
    yield still("scoreboard")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    default = Path(__file__).parents[1] / "docs" / "images"
    parser.add_argument("--to", type=Path, default=default, help="default: docs/images")
    folder = parser.parse_args().to
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    seed = short_win()
    for name, picture in stills(seed):
        with_palette([picture])[0].save(folder / f"{name}.png", optimize=True)
    film_a_win(seed, folder / "play.gif")
    print(f"Played deal no. {seed}. The pictures are in {folder}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"make_pictures: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
