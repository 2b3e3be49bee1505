"""The table of either game, where the player plays."""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf

from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box, Point
from play.host import Host
from play.paint.canvas import Canvas
from play.paint.confetti import SPARK_SECONDS, paint_sparks
from play.paint.table import paint_count, paint_held, paint_table
from play.screens.controls import controls
from play.screens.help import HelpPage
from play.screens.new_game import NewGameDialog
from play.screens.piles import PilesDialog
from play.screens.question import ThrowDialog
from play.screens.result import ResultDialog
from play.screens.score_sheet import ScoreSheet
from play.screens.settings import SettingsPage
from play.screens.statistics import StatisticsPage
from play.session import finishing, laying, telling
from play.session.bots import BotFailedError, BotTurns
from play.session.handling import DIRECTIONS, SOURCE, STOCK, DoubtError, Handling
from play.session.hinting import Hinting
from play.session.sitting import RefusedError
from play.storage.settings import SECONDS_PER_MOVE
from play.table.arranging import finished_groups
from play.table.layout import Place
from play.table.motion import SLAM_SECONDS, Motion
from play.table.narration import sound_of
from play.table.rack import Piece
from play.table.scene import Scene, rack_face
from play.wording import Message

REMARK_SECONDS = 3.5
SHOUT_SECONDS = 1.4
RESULT_DELAY = 1.5  # Time to see the last tile land, and the racks turn round.
_MENU = {
    "score_sheet": (Box(390, 10, 134, 38), "y"),
    "to_match": (Box(390, 10, 134, 38), "y"),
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
        self.hinting = Hinting(self.sitting, self.host.bots.compiler)
        self.motion = Motion(self.handling.layout.stock)
        self._turns = BotTurns(self.host.bots)
        self.host.bots.rehearse(self.sitting.rules)
        self._said: Message | None = None
        self._shout: tuple[int, Message] | None = None
        self._said_until = self._shout_until = 0.0
        self._slam_at = self._slam_due = inf
        self._seen = self.sitting.moves, self.sitting.rack
        self._standing = telling.Standing()
        self._result_due = self.app.clock() + RESULT_DELAY if self.sitting.over else inf
        self._follow()
        self._announce(quietly=bool(self.sitting.moves))
        self.app.sound("deal")

    def buttons(self) -> list[Button]:
        app, host = self.app, self.host
        buttons = [
            control._replace(action=partial(self._attempt, control.action))
            for control in controls(app.words, self.handling, self.hinting, self._show_result)
        ]
        menu: dict[str, Callable[[], None]] = {
            "score_sheet": lambda: app.open(ScoreSheet(app, host)),
            "to_match": partial(app.start, host.go_on),
            "new_game": lambda: app.open(NewGameDialog(app, host)),
            "how_to_play": lambda: app.open(HelpPage(app, self.sitting.rules)),
            "statistics": lambda: app.open(StatisticsPage(app, self.sitting.game)),
            "settings": lambda: app.open(SettingsPage(app)),
            "other_language": app.switch_language,
        }
        offered = {"score_sheet": bool(self.sitting.match), "to_match": bool(host.parked)}
        return buttons + [
            self.button(name, box, menu[name], style="quiet", keys=(key,))
            for name, (box, key) in _MENU.items()
            if offered.get(name, True)
        ]

    def target_at(self, point: Point) -> Hashable:
        return self.handling.target_at(point)

    def tap(self, target: Piece | Place, clicks: int) -> None:
        def tap() -> None:
            if not self.handling.tap(target, clicks, self.app.pointer_at):
                self._browse()

        self._attempt(tap)

    def lift(self, target: Piece | Place) -> None:
        self._attempt(partial(self.handling.lift, target))

    def drop(self, point: Point | None) -> None:
        self._attempt(partial(self.handling.drop, point))

    def key(self, key: str) -> None:
        handling, direction = self.handling, key.removeprefix("shift+")
        moves: dict[str, Callable[[], None]] = {
            "t": partial(handling.pick_up, SOURCE),
            "return": self._enter,
            "v": self._browse,
            "escape": handling.choose_nothing,
            **dict.fromkeys(("d", "space"), partial(handling.pick_up, STOCK)),
            **dict.fromkeys(("u", "backspace"), self.sitting.take_back),
            **({"a": handling.add} if handling.layout.meld_areas else {}),
        }
        if direction in DIRECTIONS:
            step = handling.select_toward if key == direction else handling.shift_toward
            self._attempt(partial(step, direction))
        elif key in moves:
            self._attempt(moves[key])

    def _enter(self) -> None:
        """After a hint, and with no tile chosen, Enter makes the hinted move."""
        if self.handling.selected or self.handling.choices or not self.hinting.follow():
            self.handling.enter()

    def update(self) -> bool:
        now, before = self.app.clock(), (self._seen, self._said, self._shout)
        self._said = self._said if now < self._said_until else None
        self._shout = self._shout if now < self._shout_until else None
        self._let_bots_play(now)
        if self._said is None and self._turns.overdue(now):
            self._remark(Message("slow_bot", name=self.app.names()[self.sitting.mover or 0]))
        hinted = self.hinting.update()
        if hinted:
            self.handling.choose_nothing()
            self.handling.suggested = next(iter(self.hinting.pieces), None)
        if hinted or self.handling.held:
            self._follow()
        if now >= self._slam_due:
            self._slam_due = inf
            self.app.sound("slam")
        if now >= self._result_due:
            self._show_result()
        moving = self.motion.moving(now) or 0 <= now - self._slam_at < SPARK_SECONDS
        return hinted or moving or before != (self._seen, self._said, self._shout)

    def _let_bots_play(self, now: float) -> None:
        try:
            seconds = SECONDS_PER_MOVE[self.app.settings.speed]
            if self.sitting.let_bots_play(self._turns, now, seconds):
                self._changed()
        except BotFailedError as failure:
            name = self.app.names()[self.sitting.mover or 0]
            self.app.notify(Message("agent_failed", name=name, reason=failure.reason))

    def _attempt(self, move: Callable[[], object]) -> None:
        """Whatever the player does goes through here, to be refused, or saved and shown."""
        try:
            move()
        except RefusedError as refusal:
            self._changed()
            self._remark(refusal.message)
            self.app.sound("refuse")
        except DoubtError as doubt:
            self._ask(doubt)
        self._changed()

    def _ask(self, doubt: DoubtError) -> None:
        throw = partial(self._attempt, partial(finishing.discard, self.sitting, doubt.piece))
        if not self.app.settings.confirm:
            throw()
            return
        answers: dict[str, Callable[[], None]] = {"keep_tile": lambda: None, "throw_anyway": throw}
        if finishing.may_declare(self.sitting):
            spare = doubt.piece if finishing.finishes_with(self.sitting, doubt.piece) else None
            finish = partial(self._attempt, partial(finishing.finish, self.sitting, spare))
            answers = {"finish": finish, **answers}
        face = rack_face(doubt.piece.tile, self.sitting.view)
        self.app.open(ThrowDialog(self.app, doubt.key, face, answers))

    def _changed(self) -> None:
        (moves, rack), self._seen = self._seen, (self.sitting.moves, self.sitting.rack)
        if moves != self._seen[0]:
            self._moved(undone=len(self._seen[0]) < len(moves))
        elif rack != self._seen[1]:
            self.app.sound("place")
        if (moves, rack) != self._seen:
            self.host.keep()
        self._follow()

    def _moved(self, undone: bool) -> None:
        sitting, now = self.sitting, self.app.clock()
        if self._said and self._said.key not in telling.LASTING:
            self._said = None
        self.handling.moved()
        self.hinting.forget()
        self._announce(quietly=undone)
        if undone:  # Another button is about to appear under the rest of a double click.
            self.app.pointer.shield()
        if not sitting.over:
            self.app.sound("place" if undone or sitting.trying else sound_of(sitting.view))
            if sitting.may_draw and not undone:
                self.app.sound("turn")
            return
        self._result_due, outcome = now + RESULT_DELAY, sitting.ended.outcome
        self.app.sound("finish" if outcome and outcome.winner is not None else "discard")
        if outcome and outcome.okey_finish:
            self._slam_at = self._slam_due = now + SLAM_SECONDS

    def _announce(self, quietly: bool) -> None:
        before, self._standing = self._standing, telling.Standing.of(self.sitting)
        news = None if quietly else telling.news(before, self._standing, self.app.names())
        if news is None:
            return
        if news.remark:
            self._remark(news.remark)
        if news.sound:
            self.app.sound(news.sound)
        if news.chair:  # The player's own would hide their tiles.
            self._shout = news.chair, news.shout
            self._shout_until = self.app.clock() + SHOUT_SECONDS

    def _remark(self, message: Message) -> None:
        self._said, self._said_until = message, self.app.clock() + REMARK_SECONDS

    def _follow(self) -> None:
        self.motion.follow(self.handling.sprites(self.app.pointer_at), self.app.clock())

    def _browse(self) -> None:
        if not self.app.settings.browse_piles:
            raise RefusedError("browsing_off")
        self.app.open(PilesDialog(self.app, self.sitting.view))

    def _show_result(self) -> None:
        fresh, self._result_due, self._shout = self._result_due < inf, inf, None
        self.app.open(ResultDialog(self.app, self.host, fresh))

    def status(self) -> str:
        words = self.app.words
        if self._said:
            return words.say(self._said)
        if self.handling.choices:
            return words("choose_meld")
        return self.hinting.line(words) or telling.status(self.sitting, self.app.names(), words)

    def _now(self) -> float:
        """A dialog keeps a still picture of the table, in which nothing should hang in the air."""
        return self.app.clock() + (0 if self.app.screen is self else 60)

    def scene(self) -> Scene:
        app, words, sitting, handling = self.app, self.app.words, self.sitting, self.handling
        sprites = self.motion.sprites(self._now())
        boxes = {s.key[1]: s.pose.box for s in sprites if s.key[0] == 0 and not s.held}
        marked = app.settings.meld_marks and not handling.held
        costly = laying.costly(sitting)
        pointers = self.hinting.pointers(boxes, self.buttons)
        urgent = self._said or self.hinting.hint or telling.is_urgent(sitting)
        return Scene(
            sitting.view,
            telling.plates(sitting, app.names(), app.settings.portraits, words),
            sprites,
            status=self.status(),
            urgent=bool(urgent),
            caption=telling.caption(sitting, words),
            marks=finished_groups(handling.spread.rack, sitting.view) if marked else (),
            halted=sitting.over,
            may_take=sitting.may_draw,
            may_throw=sitting.may_discard,
            lit_piles=handling.lit_piles,
            lit_places=handling.lit_places,
            pointers=[spot.box for spot in handling.choices[:1]] or pointers,
            newest=boxes.get(sitting.newest),
            costly=[boxes[piece] for piece in costly if piece in boxes],
            shout=self._shout and (self._shout[0], words.say(self._shout[1])),
        )

    def paint(self, canvas: Canvas) -> None:
        paint_table(canvas, self.app.words, self.scene())

    def paint_over(self, canvas: Canvas) -> None:
        now, layout = self.app.clock(), self.handling.layout
        for count, box in zip(laying.counts(self.sitting), layout.side_buttons[2:], strict=False):
            paint_count(canvas, box, count.have, count.need, count.enough)
        sprites = self.motion.sprites(now)
        paint_held(canvas, sprites)
        for sprite in sprites:
            if sprite.slams:
                paint_sparks(canvas, sprite.pose.box.centre, now - self._slam_at)
