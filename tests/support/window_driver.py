"""A player for tests: it posts SDL events to the real loop, on a clock that it turns itself."""

from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache

import pygame

from agents.coach import hint
from okey_env import DECLARE, DRAW, TAKE, Deal, Game
from okey_env.engine.rules.variant import GAME_NAMES
from play.games import begin
from play.games.classic.layout import LAYOUT as CLASSIC
from play.modes.host import Host
from play.session.bots import Bots
from play.session.jobs import running_jobs
from play.startup import launch
from play.startup.command_line import Request, parse
from play.storage.folder import Folder
from play.table.geometry import MIN_WINDOW_SIZE
from play.table.rack import Rack
from play.ui.app import App
from play.ui.loop import Loop
from play.ui.paint.canvas import Canvas
from play.ui.screens.table import TableScreen

STOCK = CLASSIC.stock.box.centre
SOURCE = CLASSIC.piles[3].centre
OWN_PILE = CLASSIC.piles[0].centre
FELT = (380, 300)

# Under the indicator R8, so R9 is the okey.
MELDS = "R1 R2 R3 Y5 Y6 Y7 B9 B10 B11 B12 R13 Y13 K13 B13"
PAIRS = "R1 R1 Y3 Y3 B5 B5 K7 K7 R11 R11 Y13 Y13 J J"
FINISHES = {
    "melds": f"{MELDS} K2",
    "okey": f"{MELDS} R9",
    "pairs": f"{PAIRS} K2",
    "pairs_okey": f"{PAIRS} R9",
}
SCATTERED = "R1 R4 R7 R9 Y2 Y5 Y5 Y11 B3 B6 B12 K1 K7 K10 J"


def dealt(tiles, seat=0):
    return Game(deal=Deal.around(tiles, indicator="R8", seed=0, seat=seat))


def slot(number):
    return CLASSIC.slot_pose(number).box.centre


def draw_and_throw(view):
    """A player who never finishes."""
    return DRAW if DRAW in view.legal_actions else view.legal_actions[0]


@lru_cache(maxsize=4096)
def hinted(view):
    return hint(view).action


def coached(seed):
    return _coached(seed).clone()


@cache
def _coached(seed):
    """The hand that following the hints gives against the window's own normal bots."""
    game, bots = Game(seed), Bots(())
    while game.outcome is None:
        view = game.view()
        game.play(bots.choose("normal", view) if view.seat else hinted(view))
    return game


@cache
def short_win():
    """A coached hand that the player wins soon, after both drawing and taking."""
    for game in map(coached, range(1000)):
        own = [event.kind for event in game.view().history if event.seat == 0]
        if game.outcome.winner == 0 and len(own) <= 8 and {"draw", "take"} <= set(own):
            return game
    raise AssertionError("no such hand")


class Driver:
    """Points are on the stage. `game` goes straight to the table; `request` is a command line.

    A frame is painted only when a test looks at it, or when `paints` says so.
    """

    def __init__(
        self,
        home=None,
        game=None,
        size=MIN_WINDOW_SIZE,
        language="en",
        flags="",
        newcomer=False,
        **request,
    ):
        self.now = 0.0
        self.window = pygame.Window("Okey", size, resizable=True)
        self.app = App(Folder(home), language, clock=lambda: self.now)
        if not self.app.folder.names("settings.json"):  # `coached` hands are against these.
            self.app.settings_file.current = replace(self.app.settings, opponents=("normal",) * 3)
        if not newcomer:
            self.app.settings_file.current = replace(self.app.settings, lessons_offered=GAME_NAMES)
        self.paints = lambda: False
        self.app.paint = self._paint
        self.loop = Loop(self.app, self.window)
        if game is None:
            request = Request(variant_flags=parse(flags.split()).variant_flags, **request)
            self.app.show(launch.load(self.app, request)())
        else:
            opponents = request.get("opponents")
            bots = Bots(opponents or ())
            host = Host(self.app.folder, lambda: self.app.settings, bots, game, opponents)
            self.app.show(TableScreen(self.app, host))
        pygame.event.clear()
        self.wait(2)

    def _paint(self, surface):
        self.app.canvas = Canvas.on(surface, self.app.canvas)
        if self.paints():
            App.paint(self.app, surface)

    def picture(self):
        App.paint(self.app, surface := self.window.get_surface())
        return surface

    def close(self):
        """End as a kill does, with no last attempt to write anything."""
        if self.window is not None:
            self.app.folder.unlock_all()
            self.window.destroy()
        self.window = None

    @property
    def table(self):
        return self.app.screens[0]

    @property
    def screen(self):
        return type(self.app.screen).__name__

    @property
    def session(self):
        return self.table.session

    @property
    def game(self):
        """With the moves that could still be taken back."""
        return self.session.position.game_with_pending

    @property
    def layout(self):
        return self.table.controller.layout

    @property
    def rack(self):
        return self.session.rack.tiles

    def wait(self, seconds=0.02):
        self.now += seconds
        for job in running_jobs():
            job.join()
        self.loop.step()

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))
        self.now += 0.02
        self.loop.step()

    def pixel(self, point, shift=(0, 0)):
        x, y = self.app.canvas.viewport.to_pixels(point)
        return x + shift[0], y + shift[1]

    def press(self, point, button=1, **details):
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.pixel(point), button=button, **details)

    def move(self, point, shift=(0, 0)):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(point, shift))

    def release(self, point, button=1, shift=(0, 0), **details):
        self.post(pygame.MOUSEBUTTONUP, pos=self.pixel(point, shift), button=button, **details)

    def click(self, point, times=1):
        for _ in range(times):
            self.press(point)
            self.release(point)

    def lift(self, start, to=FELT, button=1):
        self.press(start, button)
        self.move(FELT)
        self.move(to)

    def drag(self, start, end, button=1):
        self.lift(start, end, button)
        self.release(end, button)

    def button(self, name):
        return next(button for button in self.app.screen.buttons() if button.name == name)

    def push(self, *names):
        for name in names:
            self.now += 0.5  # Not the second half of a double click.
            self.click(self.button(name).box.centre)
            self.wait()

    def keys(self, *names):
        for name in names:
            code = pygame.key.key_code(name.removeprefix("shift+"))
            self.post(pygame.KEYDOWN, key=code, mod=pygame.KMOD_LSHIFT * name.startswith("shift+"))
            self.post(pygame.KEYUP, key=code)

    def resize(self, size):
        self.window.size = size
        self.post(pygame.WINDOWSIZECHANGED, x=size[0], y=size[1])

    def at(self, tile):
        return self.slot(self.rack.index(tile))

    def slot(self, number):
        return self.layout.slot_pose(number).box.centre

    def stand(self, *rows):
        """Arrange the rack as written, with "_" for a gap. The other tiles stand last."""
        rack, columns = self.session.rack, self.layout.columns
        named = [[None if tile == "_" else tile for tile in row.split()] for row in (*rows, "")]
        slots = [tile for row in named[:2] for tile in (row + [None] * columns)[:columns]]
        rest = list((Counter(self.session.hand) - Counter(slots)).elements())
        for slot in reversed(range(len(slots))):
            slots[slot] = slots[slot] or (rest.pop() if rest else None)
        self.session.rack = rack.arranged_like(Rack.of(slots))
        self.keys("escape")

    def row(self, number=0):
        """As `stand` takes it, up to the first long gap."""
        tiles = self.rack[number * self.layout.columns :][: self.layout.columns]
        return " ".join(tile or "_" for tile in tiles).partition(" _ _ _ _")[0].rstrip(" _")

    def sit_at(self, match):
        host = self.table.host
        self.app.return_to_table(lambda: host.set_session(begin(match, host.session.opponents)))
        self.wait(1)

    def let_bots_play(self):
        while (
            self.session.chair_to_move and self.app.screen is self.table
        ):  # They wait behind a page.
            self.wait(1.2)
        self.now += 2
        self.post(pygame.WINDOWEXPOSED)

    def play(self, action):
        """Make a move with the mouse."""
        self.now += 0.5
        if action in (DRAW, DECLARE):
            self.push("draw" if action == DRAW else "finish")
        elif action == TAKE:
            self.click(self.layout.piles[3].centre)
        else:
            self.throw(self.session.view.tile_of(action))

    def throw(self, tile):
        self.now += 0.5
        self.click(self.at(tile), times=2)
        if self.screen == "ThrowDialog":
            self.push("throw_anyway")

    def to_second_turn(self):
        self.play(draw_and_throw(self.session.view))
        self.let_bots_play()

    def play_turn_of_101(self):
        """Lay whatever the buttons offer, and throw the last tile that costs nothing."""
        self.keys(*["escape"] * bool(self.app.notice))

        def lay():
            self.push("sort_melds")
            for name in ("open_melds", "add_all"):
                if self.button(name).enabled:
                    self.push(name)

        if self.session.may_draw and TAKE in self.session.view.legal_actions:
            self.play(TAKE)
            lay()
        if self.session.may_put_back:
            self.push("put_back")
        if self.session.may_draw:
            self.play(DRAW)
        lay()
        if not self.session.over:
            tiles = list(filter(None, self.rack))
            self.throw(min(reversed(tiles), key=self.session.view.costly.__contains__))

    def follow_the_lesson(self):
        """Do with the mouse what is framed, for one step."""
        self.wait(1)
        guide = self.table.tutor.guide
        tiles = [self.slot(self.session.rack.slot_of(piece)) for piece in guide.pieces]
        shown = {button.name for button in self.table.buttons()}
        if names := shown & {*guide.buttons, "lesson_next"}:
            self.push(*names)
        elif tiles:
            self.drag(tiles[0], (*guide.boxes, self.layout.piles[0])[0].centre)
        else:
            self.click(guide.boxes[0].centre)
        self.let_bots_play()

    def play_out(self, player=hinted):
        self.let_bots_play()
        while not self.session.over:
            if self.session.game_name == "101":
                self.play_turn_of_101()
            else:
                self.play(player(self.session.view))
            self.let_bots_play()
        self.post(pygame.WINDOWEXPOSED)

    def labels(self):
        self.picture()
        return self.app.canvas.labels

    def text(self):
        """All the words on the screen."""
        return "\n".join(label.text for label in self.labels())

    def lines(self):
        return {label.text for label in self.labels()}

    def check_table(self):
        """The rack is the hand, and the tiles on their way across the screen are the rack's."""
        pieces = [piece for _, piece in self.session.rack.placed()]
        assert sorted(piece.tile for piece in pieces) == sorted(self.session.hand)
        sprites = self.table.controller.sprites(FELT)
        assert len({sprite.key for sprite in sprites}) == len(sprites) == 105
        shown = [sprite.key for sprite in self.table.motion.sprites(self.now + 60)]
        spare = self.table.controller.tableau.spare
        shown = [spare if key == ("spare",) else key[1] for key in shown if key[0] in (0, "spare")]
        assert sorted(filter(None, shown)) == sorted(set(pieces)) == sorted(pieces)
