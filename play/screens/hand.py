"""A hand being played: what the table and the lesson share."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from math import inf

from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box, Point
from play.host import Host
from play.paint.canvas import Canvas
from play.paint.confetti import SPARK_SECONDS, paint_sparks
from play.paint.table import paint_held, paint_table
from play.screens.controls import controls
from play.screens.piles import PilesDialog
from play.screens.question import ThrowDialog
from play.session import status
from play.session.bots import BotFailedError, BotTurns
from play.session.controller import DIRECTIONS, SOURCE, STOCK, Controller, Target
from play.session.hints import Hints
from play.session.moves import NeedsConfirmationError, Question, RefusedError
from play.storage.settings import SECONDS_PER_MOVE
from play.table.motion import SLAM_SECONDS, Motion
from play.table.narration import sound_of
from play.table.rack import Piece
from play.table.scene import Scene, rack_face
from play.wording import Message

REMARK_SECONDS = 3.5
SHOUT_SECONDS = 1.4
RESULT_DELAY = 1.5  # Time to see the last tile land, and the racks turn round.


class HandScreen(Screen):
    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self.host = host
        self.resume()

    def resume(self) -> None:
        self.session = self.host.session
        self.controller = Controller(self.session)
        self.hints = Hints(self.session)
        self.motion = Motion(self.controller.layout.stock)
        self._turns = BotTurns(self.host.bots)
        self._said: Message | None = None
        self._shout: tuple[int, Message] | None = None
        self._said_until = self._shout_until = 0.0
        self._slam_at = self._slam_due = inf
        self._seen = self.session.moves, self.session.rack
        self._announced: set[Hashable] = set()
        self._said_lasts = False  # The next move does not wipe it away.
        self._result_due = self.app.clock() + RESULT_DELAY if self.session.over else inf
        self._follow()
        self._announce(quietly=bool(self.session.moves))
        self.app.sound("deal")

    @property
    def assisted(self) -> bool:
        return self.app.settings.assisted

    def buttons(self) -> list[Button]:
        own = controls(
            self.app.words, self.controller, self.hints, self._show_result, self.assisted
        )
        return [button._replace(action=partial(self._attempt, button.action)) for button in own]

    def target_at(self, point: Point) -> Hashable:
        return self.controller.target_at(point, bars=self.app.settings.meld_marks)

    def secondary_target_at(self, point: Point) -> Hashable:
        return self.controller.target_at(point, secondary=True)

    def tap(self, target: Target, clicks: int) -> None:
        def tap() -> None:
            if not self.controller.tap(target, clicks, self.app.pointer_at):
                self._browse()

        self._attempt(tap)

    def lift(self, target: Target) -> None:
        self._attempt(partial(self.controller.lift, target))

    def drop(self, point: Point | None) -> None:
        self._attempt(partial(self.controller.drop, point))

    def key(self, key: str) -> None:
        controller, direction = self.controller, key.removeprefix("shift+")
        moves: dict[str, Callable[[], None]] = {
            "t": partial(controller.pick_up, SOURCE),
            "return": self._enter,
            "f": controller.turn_over,
            "v": self._browse,
            "escape": controller.choose_nothing,
            **dict.fromkeys(("d", "space"), partial(controller.pick_up, STOCK)),
            **dict.fromkeys(("u", "backspace", "undo"), self.session.undo),
            **({"a": controller.add} if controller.layout.meld_areas else {}),
        }
        if direction in DIRECTIONS:
            step = controller.select_toward if key == direction else controller.shift_toward
            self._attempt(partial(step, direction))
        elif key in moves:
            self._attempt(moves[key])

    def _enter(self) -> None:
        """After a hint, and with no tile chosen, Enter makes the hinted move."""
        if self.controller.selected or self.controller.choices or not self.hints.follow():
            self.controller.enter()

    def update(self) -> bool:
        now, before = self.app.clock(), (self._seen, self._said, self._shout)
        self._said = self._said if now < self._said_until else None
        self._shout = self._shout if now < self._shout_until else None
        self._let_bots_play(now)
        if self._said is None and self._turns.overdue(now):
            self.remark(Message("slow_bot", name=self.app.names()[self.session.mover or 0]))
        hinted = self.hints.update()
        if hinted:
            self.controller.choose_nothing()
            self.controller.suggested = next(iter(self.hints.guide.pieces), None)
        if hinted or self.controller.held:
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
            if self.session.let_bots_play(self._turns, now, seconds):
                self._changed()
        except BotFailedError as failure:
            name = self.app.names()[self.session.mover or 0]
            self.app.notify(Message("agent_failed", name=name, reason=failure.reason))

    def _attempt(self, move: Callable[[], object]) -> None:
        """Whatever the player does goes through here, to be refused, or saved and shown."""
        try:
            move()
        except RefusedError as refusal:
            self._changed()
            self.remark(refusal.message)
            self.app.sound("refuse")
        except NeedsConfirmationError as asked:
            self._ask(asked.question, asked.piece)
        self._changed()

    def _ask(self, question: Question, piece: Piece) -> None:
        session = self.session
        throw = partial(self._attempt, partial(session.discard, piece))
        hinted = self.hints.move == piece.tile  # The hint has already said what it costs.
        if hinted or not (self.app.settings.confirm and self.assisted):
            throw()
            return
        answers: dict[str, Callable[[], None]] = {"keep_tile": lambda: None, "throw_anyway": throw}
        if question.could_finish:
            spare = piece if session.finishes_with(piece) else None
            answers = {"finish": partial(self._attempt, partial(session.finish, spare)), **answers}
        face = rack_face(piece.tile, session.view)
        self.app.open(ThrowDialog(self.app, question.why, face, answers))

    def _changed(self) -> None:
        (moves, rack), self._seen = self._seen, (self.session.moves, self.session.rack)
        if moves != self._seen[0]:
            self._moved(undone=len(self._seen[0]) < len(moves))
        elif rack != self._seen[1]:
            self.app.sound("place")
        if (moves, rack) != self._seen:
            self.host.keep()
        self._follow()

    def _moved(self, undone: bool) -> None:
        session, now = self.session, self.app.clock()
        if undone or not self._said_lasts:
            self._said = None
        self.controller.moved()
        self.hints.forget()
        self._announce(quietly=undone)
        if (
            undone and not session.pending
        ):  # Another button is about to appear under the rest of a double click.
            self.app.pointer.shield()
        if not session.over:
            self.app.sound("place" if undone or session.position.trying else sound_of(session.view))
            if session.may_draw and not undone:
                self.app.sound("turn")
            return
        self._result_due, outcome = now + RESULT_DELAY, session.ended.outcome
        self.app.sound("finish" if outcome and outcome.winner is not None else "discard")
        if outcome and outcome.okey_finish:
            self._slam_at = self._slam_due = now + SLAM_SECONDS

    def _announce(self, quietly: bool) -> None:
        before, so_far = self._announced, status.news(self.session, self.app.names())
        self._announced = set(so_far)
        for news in [] if quietly else (so_far[key] for key in so_far if key not in before):
            if news.remark:
                self.remark(news.remark, lasts=True)
            if news.sound:
                self.app.sound(news.sound)
            if news.chair:  # The player's own would hide their tiles.
                self._shout = news.chair, news.shout
                self._shout_until = self.app.clock() + SHOUT_SECONDS

    def remark(self, message: Message, lasts: bool = False) -> None:
        self._said, self._said_lasts = message, lasts
        self._said_until = self.app.clock() + REMARK_SECONDS

    def _follow(self) -> None:
        self.motion.follow(self.controller.sprites(self.app.pointer_at), self.app.clock())

    def _browse(self) -> None:
        if not self.app.settings.browse_piles:
            raise RefusedError("browsing_off")
        self.app.open(PilesDialog(self.app, self.session.view))

    def _show_result(self) -> None:
        fresh, self._result_due, self._shout = self._result_due < inf, inf, None
        self.open_result(fresh)

    def open_result(self, fresh: bool) -> None:
        """The hand is over. `fresh` is false when the player asks to see the result again."""

    def status(self) -> str:
        return self._status()[0]

    def _status(self) -> tuple[str, bool]:
        words = self.app.words
        if self._said:
            return words.say(self._said), True
        if self.controller.choices:
            return words("choose_meld"), False
        if line := self.hints.line(words):
            return line, self.hints.hint is not None
        return self.prompt()

    def prompt(self) -> tuple[str, bool]:
        return status.status_line(self.session, self.app.names(), self.app.words, self.assisted)

    def caption(self) -> str:
        raise NotImplementedError

    def _pointers(self, tiles: Mapping[Hashable, Box]) -> list[Box]:
        """What a hint, or the keyboard's choice of a meld, points at just now."""
        if choices := self.controller.choices:
            return [choices[0].box]
        guide = self.hints.guide
        boxes = [*(tiles[piece] for piece in guide.pieces if piece in tiles), *guide.boxes]
        if guide.buttons and self.app.screen is self:  # No button shows behind a dialog.
            boxes += [button.box for button in self.buttons() if button.name in guide.buttons]
        return boxes

    def _now(self) -> float:
        """A dialog keeps a still picture of the table, in which nothing should hang in the air."""
        return self.app.clock() + (0 if self.app.screen is self else 60)

    def scene(self) -> Scene:
        app, words, session, controller = self.app, self.app.words, self.session, self.controller
        sprites = self.motion.sprites(self._now())
        boxes = {s.key[1]: s.pose.box for s in sprites if s.key[0] == 0 and not s.held}
        marked = app.settings.meld_marks and not controller.held
        marks = session.marks(controller.tableau.rack) if marked else ()
        costly = session.costly() if self.assisted else ()
        (line, urgent), names = self._status(), app.names()
        return Scene(
            session.view,
            controller.layout,
            status.plates(session, names, app.settings.portraits, words),
            sprites,
            area_notes=session.table.area_notes(session.view, names, words),
            status=line,
            urgent=urgent,
            caption=self.caption(),
            marks=marks if self.assisted else [mark._replace(value=None) for mark in marks],
            halted=session.over,
            may_take=session.may_draw,
            may_throw=session.may_discard,
            lit_piles=controller.lit_piles,
            lit_places=controller.lit_places if self.assisted else (),
            pointers=self._pointers(boxes),
            newest=boxes.get(session.newest),
            costly=[boxes[piece] for piece in costly if piece in boxes],
            shout=self._shout and (self._shout[0], words.say(self._shout[1])),
        )

    def paint(self, canvas: Canvas) -> None:
        paint_table(canvas, self.app.words, self.scene())

    def paint_over(self, canvas: Canvas) -> None:
        now = self.app.clock()
        sprites = self.motion.sprites(now)
        paint_held(canvas, sprites)
        for sprite in sprites:
            if sprite.slams:
                paint_sparks(canvas, sprite.pose.box.centre, now - self._slam_at)
