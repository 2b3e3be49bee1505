"""The table with all four racks open: stepping through records, or watching agents play."""

from collections.abc import Iterator, Sequence
from functools import partial

from okey_env import Game
from okey_env.records import FormatError, Record, positions
from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box
from play.paint.canvas import Canvas
from play.paint.table import paint_table
from play.screens.settings import SettingsPage
from play.session.bots import STAND_IN, BotMove, Bots
from play.storage.settings import SECONDS_PER_MOVE
from play.table import layout
from play.table.arranging import arranged, finished_groups
from play.table.layout import CHAIRS, SMALL_COLUMNS
from play.table.motion import Motion
from play.table.rack import COLUMNS
from play.table.scene import (
    Plate,
    Scene,
    by_chair,
    chair_names,
    ending_lines,
    last_move_line,
    sprites_of,
)
from play.wording import Message

_BETWEEN_HANDS = 5.0


class ReplayScreen(Screen):
    """Records are read only as they are reached, so a file of any length opens at once."""

    def __init__(self, app: App, records: Iterator[Record], seat: int = 0) -> None:
        super().__init__(app)
        self.playing = False
        self._source = records
        self._records = [next(records)]
        self._seat = seat
        self.turn_to(0)

    def turn_to(self, number: int) -> None:
        if number not in range(len(self._records)):
            return
        if number == len(self._records) - 1:
            self._read_ahead()
        self.number = number
        game, players = self._records[number]
        self.players = list(players or ("",) * 4)
        self.positions = list(positions(game))
        self.motion = Motion()
        self.go_to(0)

    def _read_ahead(self) -> None:
        try:
            self._records.append(next(self._source))
        except StopIteration:
            pass
        except (FormatError, OSError) as error:
            self.app.notify(Message("bad_record", reason=error))

    def go_to(self, move: int) -> None:
        self.move = max(0, min(len(self.positions) - 1, move))
        game = self.positions[self.move]
        views = by_chair([game.view(seat) for seat in range(4)], self._seat)
        racks = {c: arranged(views[c], columns=SMALL_COLUMNS if c else COLUMNS) for c in CHAIRS}
        self._view, self._rack = views[0], racks[0]
        self._moved_at = self.app.clock()
        self.motion.follow(sprites_of(views[0], racks), self._moved_at)

    def _step_to(self, move: int) -> None:
        self.playing = False
        self.go_to(move)

    def _toggle(self) -> None:
        self.playing = not self.playing

    def buttons(self) -> list[Button]:
        app, words, last = self.app, self.app.words, len(self.positions) - 1
        steps = (
            ("first", 424, "«", 0, "home"),
            ("previous", 486, "‹", self.move - 1, "left"),
            ("next", 740, "›", self.move + 1, "right"),
            ("last", 802, "»", last, "end"),
        )
        label = words("pause" if self.playing else "play")
        buttons = [
            Button(
                "play", layout.MAIN_BUTTON.inset(8, 0), label, self._toggle, "primary", ("space",)
            )
        ]
        for name, x, sign, move, key in steps:
            box, possible = (
                layout.MAIN_BUTTON._replace(x=x, w=54),
                self.move != move and 0 <= move <= last,
            )
            step = partial(self._step_to, move)
            buttons.append(
                Button(name, box, sign, step, keys=(key,), enabled=possible, repeats=True)
            )
        for name, side, number, key in (
            ("previous_hand", 1, self.number - 1, "up"),
            ("next_hand", 3, self.number + 1, "down"),
        ):
            if number in range(len(self._records)):
                turn = partial(self.turn_to, number)
                buttons.append(self.button(name, layout.SIDE_BUTTONS[side], turn, keys=(key,)))
        leave = "back" if app.screens[0] is not self else "quit"
        return [
            *buttons,
            self.button(
                "settings", Box(1000, 10, 134, 38), self._open_settings, style="quiet", keys=("f2",)
            ),
            self.button(leave, Box(1142, 10, 126, 38), app.back, style="quiet", keys=("escape",)),
        ]

    def _open_settings(self) -> None:
        self.app.open(SettingsPage(self.app))

    def update(self) -> bool:
        now, before = self.app.clock(), (self.number, self.move, self.playing)
        if self.playing and now - self._moved_at >= SECONDS_PER_MOVE[self.app.settings.speed]:
            if self.move < len(self.positions) - 1:
                self.go_to(self.move + 1)
                self.app.sound("place")
            else:
                self.run_out(now - self._moved_at)
        return self.motion.moving(now) or before != (self.number, self.move, self.playing)

    def run_out(self, waited: float) -> None:
        """Playing has reached the last known position."""
        self.playing = False

    def caption(self) -> list[str]:
        words = self.app.words
        parts = [words("move_of", move=self.move, moves=len(self.positions) - 1)]
        return [words("hand_number", number=self.number + 1)] * (len(self._records) > 1) + parts

    def paint(self, canvas: Canvas) -> None:
        words, view, game = self.app.words, self._view, self.positions[self.move]
        names = chair_names(words, playing=False)
        status = last_move_line(view, names, words)
        if game.outcome:
            status = " · ".join(ending_lines(game.outcome, view, names, words))
        seed = [] if game.seed is None else [words("deal_number", seed=game.seed)]
        scene = Scene(
            view,
            list(map(Plate, names, map(words.agent, by_chair(self.players, self._seat)))),
            self.motion.sprites(self.app.clock()),
            status=status,
            urgent=game.outcome is not None,
            caption="  ·  ".join(self.caption() + seed),
            marks=finished_groups(self._rack, view.indicator)
            if self.app.settings.meld_marks
            else (),
            playing=False,
        )
        paint_table(canvas, words, scene)


class WatchScreen(ReplayScreen):
    """A replay whose moves are made as it goes."""

    def __init__(self, app: App, bots: Bots, specs: Sequence[str], seed: int | None) -> None:
        super().__init__(app, _deals(tuple(specs), seed))
        self.playing = True
        self._bots = bots

    def turn_to(self, number: int) -> None:
        self._bot_move: BotMove | None = None
        super().turn_to(number)

    def run_out(self, waited: float) -> None:
        game = self._records[self.number].game
        if game.outcome:
            if waited >= _BETWEEN_HANDS:
                self.turn_to(self.number + 1)
        elif self._bot_move is None:
            self._bot_move = BotMove(self._bots, self.players[game.seat], game.view(), due=0)
        elif self._bot_move.ready(self.app.clock()):
            move, self._bot_move = self._bot_move, None
            if move.failure is None:
                game.play(move.action)
                self.positions.append(game.clone())
            else:
                name = self.app.words(f"chair_{game.seat}")
                self.app.notify(Message("agent_failed", name=name, reason=move.failure))
                self.players[game.seat] = STAND_IN

    def caption(self) -> list[str]:
        return [self.app.words("watching"), self.app.words("hand_number", number=self.number + 1)]


def _deals(specs: tuple[str, ...], seed: int | None) -> Iterator[Record]:
    yield Record(Game(seed), specs)
    while True:
        yield Record(Game(), specs)
