"""The table, where the player plays."""

from collections.abc import Callable, Hashable
from functools import partial

from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box, Point
from play.host import Host
from play.paint.canvas import Canvas
from play.paint.table import paint_held, paint_table
from play.screens.help import HelpPage
from play.screens.new_game import NewGameDialog
from play.screens.piles import PilesDialog
from play.screens.result import ResultDialog
from play.screens.settings import SettingsPage
from play.screens.statistics import StatisticsPage
from play.session.bots import BotMove
from play.session.handling import SOURCE, STEPS, STOCK, Handling
from play.session.hinting import Hinting
from play.session.sitting import RefusedError
from play.storage.settings import SECONDS_PER_MOVE
from play.table import layout
from play.table.arranging import finished_groups
from play.table.layout import Place
from play.table.motion import Motion
from play.table.rack import Piece
from play.table.scene import Plate, Scene, chair_names, ending_lines, last_move_line
from play.wording import Message

REMARK_SECONDS = 3.5
RESULT_DELAY = 0.6
_MENU = {
    "new_game": (Box(532, 10, 128, 38), "n"),
    "how_to_play": (Box(668, 10, 170, 38), "f1"),
    "statistics": (Box(846, 10, 146, 38), "f3"),
    "settings": (Box(1000, 10, 134, 38), "f2"),
    "other_language": (Box(1142, 10, 126, 38), "l"),
}


class TableScreen(Screen):
    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self.host = host
        self.resume()
        if host.resumed:
            self._remark(Message("resumed"))

    def resume(self) -> None:
        self.sitting = self.host.sitting
        self.handling = Handling(self.sitting)
        self.hinting = Hinting(self.sitting)
        self.motion = Motion()
        self._bot_move: BotMove | None = None
        self._said: Message | None = None
        self._said_until = 0.0
        self._seen = self.sitting.game.moves, self.sitting.rack
        self._shown_by: int | None = None
        self._result_due = self.app.clock() + RESULT_DELAY if self.sitting.over else None
        self._follow()
        self._announce_showing()
        self.app.sound("deal")

    def buttons(self) -> list[Button]:
        app, sitting, side = self.app, self.sitting, layout.SIDE_BUTTONS
        if sitting.over:
            main = self.button(
                "result", layout.MAIN_BUTTON, self._show_result, style="primary", keys=("return",)
            )
        else:
            draw = partial(self.handling.pick_up, STOCK)
            main = self._move("draw", layout.MAIN_BUTTON, draw, ("d", "space"))
            main = main._replace(style="primary", enabled=sitting.may_draw)
        melds = self._move("sort_melds", side[0], partial(sitting.sort, "melds"), ("s",))
        pairs = self._move("sort_pairs", side[1], partial(sitting.sort, "pairs"), ("p",))
        hint = self._move("hint", side[2], self.hinting.ask, ("h",))
        finish = self._move("finish", layout.FINISH_BUTTON, sitting.finish, ("b",))
        menu: dict[str, Callable[[], None]] = {
            "new_game": lambda: app.open(NewGameDialog(self.app, self.host)),
            "how_to_play": lambda: app.open(HelpPage(app)),
            "statistics": lambda: app.open(StatisticsPage(app)),
            "settings": lambda: app.open(SettingsPage(app)),
            "other_language": app.switch_language,
        }
        return [
            main,
            melds._replace(tiles=("R1", "R2", "R3")),
            pairs._replace(tiles=("B7", "B7")),
            hint._replace(sign="?", enabled=sitting.mover == 0),
            finish._replace(sign="✓", style="primary", enabled=sitting.may_finish),
            *(
                self.button(name, box, menu[name], style="quiet", keys=(key,))
                for name, (box, key) in _MENU.items()
            ),
        ]

    def _move(self, name: str, box: Box, move: Callable[[], None], keys: tuple[str, ...]) -> Button:
        return self.button(name, box, partial(self._attempt, move), keys=keys)

    def target_at(self, point: Point) -> Hashable:
        return self.handling.target_at(point)

    def tap(self, target: Piece | Place, clicks: int) -> None:
        if isinstance(target, Piece):
            self._attempt(partial(self.handling.tap, target, clicks))
        elif clicks == 1 and target in (STOCK, SOURCE):
            self._attempt(partial(self.handling.pick_up, target))
        elif clicks == 1:
            self._attempt(self._browse)

    def lift(self, target: Piece | Place) -> None:
        self._attempt(partial(self.handling.lift, target))

    def drop(self, point: Point | None) -> None:
        self._attempt(partial(self.handling.drop, point))

    def key(self, key: str) -> None:
        handling, direction = self.handling, key.removeprefix("shift+")
        if direction in STEPS:
            step = handling.select_toward if key == direction else handling.shift_toward
            self._attempt(partial(step, direction))
        elif key == "t":
            self._attempt(partial(handling.pick_up, SOURCE))
        elif key == "return":
            self._attempt(partial(handling.discard, handling.selected))
        elif key == "v":
            self._attempt(self._browse)
        elif key == "escape":
            handling.selected = None
            self._follow()

    def update(self) -> bool:
        now, before = self.app.clock(), (self._seen, self._said)
        self.host.adopt_levels()
        if now >= self._said_until:
            self._said = None
        self._let_bot_move(now)
        hinted = self.hinting.update()
        if hinted and not self.handling.held:
            self.handling.selected = self.hinting.piece  # So that Enter throws it.
        if hinted or self.handling.held:
            self._follow()
        if self._result_due is not None and now >= self._result_due:
            self._show_result()
        return hinted or self.motion.moving(now) or before != (self._seen, self._said)

    def _let_bot_move(self, now: float) -> None:
        chair = self.sitting.mover
        if not chair:
            return
        if self._bot_move is None:
            due = now + SECONDS_PER_MOVE[self.app.settings.speed]
            spec = self.sitting.opponents[chair - 1]
            self._bot_move = BotMove(self.host.bots, spec, self.sitting.game.view(), due)
        elif self._bot_move.ready(now):
            move, self._bot_move = self._bot_move, None
            if move.failure is None:
                self._attempt(partial(self.sitting.play, move.action))
            else:
                name = chair_names(self.app.words)[chair]
                self.app.notify(Message("agent_failed", name=name, reason=move.failure))
                self.host.replace_opponent(chair)

    def _attempt(self, move: Callable[[], None]) -> None:
        """Every change to the table goes through here, to be refused, or saved and shown."""
        try:
            move()
        except RefusedError as refusal:
            self._remark(refusal.message)
            self.app.sound("refuse")
        (moves, rack), self._seen = self._seen, (self.sitting.game.moves, self.sitting.rack)
        if moves != self._seen[0]:
            self._moved()
        elif rack != self._seen[1]:
            self.app.sound("place")
        if (moves, rack) != self._seen:
            self.host.keep()
        self._follow()

    def _moved(self) -> None:
        view = self.sitting.view
        if self._said and self._said.key != "shown":
            self._said = None
        self.hinting.forget()
        self._announce_showing()
        if self.sitting.over:
            self._result_due = self.app.clock() + RESULT_DELAY
            outcome = self.sitting.game.outcome
            self.app.sound("win" if outcome and outcome.winner == view.seat else "end")
            return
        self.app.sound("discard" if view.history[-1].kind == "discard" else "draw")
        if self.sitting.may_draw:
            self.app.sound("turn")

    def _announce_showing(self) -> None:
        board = self.sitting.scoreboard
        shown_by = board[-1].shown_by if board else None
        if shown_by != self._shown_by and shown_by is not None:
            self._remark(Message("shown", names=chair_names(self.app.words)[shown_by]))
        self._shown_by = shown_by

    def _remark(self, message: Message) -> None:
        self._said, self._said_until = message, self.app.clock() + REMARK_SECONDS

    def _follow(self) -> None:
        self.motion.follow(self.handling.sprites(self.app.pointer_at), self.app.clock())

    def _browse(self) -> None:
        if not self.app.settings.browse_piles:
            raise RefusedError("browsing_off")
        self.app.open(PilesDialog(self.app, self.sitting.view))

    def _show_result(self) -> None:
        self._result_due = None
        self.app.open(ResultDialog(self.app, self.host))

    def status(self) -> str:
        words, sitting = self.app.words, self.sitting
        names = chair_names(words)
        if self._said:
            return words.say(self._said)
        if hint := self.hinting.line(words):
            return hint
        if outcome := sitting.game.outcome:
            return " · ".join(ending_lines(outcome, sitting.view, names, words))
        if sitting.over:
            return words("hand_over")
        history = sitting.view.history
        if sitting.mover and history and history[-1].kind == "take":
            return last_move_line(sitting.view, names, words)
        if sitting.mover:
            return words("playing", name=names[sitting.mover])
        if sitting.may_draw or sitting.may_finish:
            return words("must_draw" if sitting.may_draw else "may_finish")
        return words("must_discard" if history else "must_open")

    def scene(self) -> Scene:
        words, sitting = self.app.words, self.sitting
        view, board = sitting.view, sitting.scoreboard
        details = [words("your_turn" if sitting.mover == 0 else "level_human")]
        details += map(words.agent, sitting.opponents)
        scores = board[-1].scores if board else (None,) * 4
        caption = words("practice_hand" if sitting.practice else "single_hand")
        marked = self.app.settings.meld_marks and not self.handling.held
        # A dialog keeps a still picture of the table, in which nothing should hang in the air.
        now = self.app.clock() + (0 if self.app.screen is self else 60)
        sprites = self.motion.sprites(now)
        return Scene(
            view,
            list(map(Plate, chair_names(words), details, scores)),
            sprites,
            status=self.status(),
            urgent=self._said is not None or sitting.may_finish or bool(self.hinting.hint),
            caption=words("match_hand", number=len(board)) if board else caption,
            marks=finished_groups(sitting.rack, view.indicator) if marked else (),
            lit_piles=self.handling.lit_piles,
            pointers=self.hinting.pointers(sprites),
        )

    def paint(self, canvas: Canvas) -> None:
        paint_table(canvas, self.app.words, self.scene())

    def paint_over(self, canvas: Canvas) -> None:
        paint_held(canvas, self.motion.sprites(self.app.clock()))
