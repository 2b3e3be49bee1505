"""`HandScreen` shows a hand being played. The ordinary table and the lesson both build on it."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from math import inf

from okey_env.util.words import Message
from play.modes.host import Host
from play.session import status
from play.session.bots import BotFailedError, BotTurns
from play.session.controller import DIRECTIONS, Controller
from play.session.hints import Hints
from play.session.moves import NeedsConfirmationError, Question, RefusedError
from play.session.targets import STOCK, TAKE_PILE, Target
from play.storage.settings import SECONDS_PER_MOVE
from play.table.buttons import Button
from play.table.geometry import Box, Point
from play.table.motion import SLAM_SECONDS, Motion, Sprite
from play.table.narration import sound_of
from play.table.rack import Mark, Piece
from play.table.scene import Advice, Scene, rack_face
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.confetti import SPARK_SECONDS, paint_sparks
from play.ui.paint.table import paint_held, paint_table
from play.ui.screens.announcer import Announcer
from play.ui.screens.controls import controls
from play.ui.screens.piles import PilesDialog
from play.ui.screens.question import ThrowDialog

RESULT_DELAY = 1.5  # This is time to see the last tile land, and the racks turn round.
_NEVER = inf
_SECONDS_UNTIL_ALL_RESTS = 60


class HandScreen(Screen):
    """The screen passes input to the controller, lets the bots move, and animates what changes."""

    opponents_talk = True

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self.host = host
        self.resume()

    def resume(self) -> None:
        session = self.host.session
        self.session = session
        self.controller = Controller(session)
        self.hints = Hints(session)
        self.motion = Motion(self.controller.layout.stock)
        self.announcer = Announcer(self.app, session, self.opponents_talk)
        self._bot_turns = BotTurns(self.host.bots)
        self._shown_moves = session.moves
        self._shown_rack = session.rack
        self._slam_lands_at = _NEVER
        self._slam_sound_at = _NEVER
        self._result_opens_at = self.app.clock() + RESULT_DELAY if session.over else _NEVER
        self._animate()
        self.announcer.announce_news(quietly=bool(session.moves))
        self.app.play_sound("deal")

    @property
    def assisted(self) -> bool:
        """Whether hints, counters and warnings are shown."""
        return self.app.settings.assisted

    def caption(self) -> str:
        """Return the line beside the logo."""
        raise NotImplementedError

    def open_result(self, fresh: bool) -> None:
        """Show how the hand ended. `fresh` is false when the player asks to see that again."""

    # Input.

    def buttons(self) -> list[Button]:
        words = self.app.words
        buttons = controls(words, self.controller, self.hints, self._show_result, self.assisted)
        return [button._replace(action=partial(self._attempt, button.action)) for button in buttons]

    def target_at(self, point: Point) -> Hashable:
        return self.controller.target_at(point, has_bars=self.app.settings.meld_marks)

    def right_button_target_at(self, point: Point) -> Hashable:
        return self.controller.target_at(point, right_button=True)

    def tap(self, target: Target, clicks: int) -> None:
        def tap_or_browse() -> None:
            if not self.controller.tap(target, clicks, self.app.pointer_at):
                self._browse_piles()

        self._attempt(tap_or_browse)

    def lift(self, target: Target) -> None:
        self._attempt(partial(self.controller.lift, target))

    def drop(self, point: Point | None) -> None:
        self._attempt(partial(self.controller.drop, point))

    def key(self, key: str) -> None:
        if action := self._action_of_key(key):
            self._attempt(action)

    def _action_of_key(self, key: str) -> Callable[[], None] | None:
        controller = self.controller
        direction = key.removeprefix("shift+")
        if direction in DIRECTIONS:
            step = controller.select_toward if key == direction else controller.shift_toward
            return partial(step, direction)
        draw = partial(controller.pick_up, STOCK)
        actions: dict[str, Callable[[], None]] = {
            "d": draw,
            "space": draw,
            "t": partial(controller.pick_up, TAKE_PILE),
            "return": self._confirm,
            "f": controller.turn_okeys_over,
            "v": self._browse_piles,
            "escape": controller.clear_selection,
            "u": self.session.undo,
            "backspace": self.session.undo,
            "undo": self.session.undo,
        }
        if controller.layout.meld_areas:
            actions["a"] = controller.add_to_meld
        return actions.get(key)

    def _confirm(self) -> None:
        """Act on the player's choice. With nothing chosen, make any hinted move on the board."""
        has_chosen = self.controller.selected or self.controller.meld_choices
        if has_chosen or not self.hints.play_board_move():
            self.controller.confirm()

    def _browse_piles(self) -> None:
        if not self.app.settings.browse_piles:
            raise RefusedError("browsing_off")
        self.app.open(PilesDialog(self.app, self.session.view))

    def _attempt(self, action: Callable[[], object]) -> None:
        """Do what the player asks for, and show the result or say why it is refused."""
        try:
            action()
        except RefusedError as refusal:
            self._show_changes()  # The action may have made some moves before it was refused.
            self.announcer.show_remark(refusal.message)
            self.app.play_sound("refuse")
        except NeedsConfirmationError as doubt:
            self._ask_before_discard(doubt.question, doubt.piece)
        self._show_changes()

    def _ask_before_discard(self, question: Question, piece: Piece) -> None:
        session = self.session
        throw = partial(self._attempt, partial(session.discard, piece))
        is_hinted = self.hints.move == piece.tile  # The hint has already said what it costs.
        if is_hinted or not (self.app.settings.confirm and self.assisted):
            throw()
            return
        answers: dict[str, Callable[[], None]] = {}
        if question.could_finish:
            spare = piece if session.finishes_with(piece) else None
            answers["finish"] = partial(self._attempt, partial(session.finish, spare))
        answers["keep_tile"] = lambda: None
        answers["throw_anyway"] = throw
        face = rack_face(piece.tile, session.view)
        self.app.open(ThrowDialog(self.app, question.why, face, answers))

    # Time, and what changes with it.

    def update(self) -> bool:
        now = self.app.clock()
        words_faded = self.announcer.update()
        bot_acted = self._let_bots_play(now)
        hint_arrived = self.hints.update()
        if hint_arrived:
            self.announcer.remark = None
            self.controller.clear_selection()
            self.controller.suggested = next(iter(self.hints.guide.pieces), None)
        if hint_arrived or self.controller.held:
            self._animate()
        if now >= self._slam_sound_at:
            self._slam_sound_at = _NEVER
            self.app.play_sound("slam")
        if now >= self._result_opens_at:
            self._show_result()
        sparks_fly = 0 <= now - self._slam_lands_at < SPARK_SECONDS
        return words_faded or bot_acted or hint_arrived or sparks_fly or self.motion.moving(now)

    def _let_bots_play(self, now: float) -> bool:
        """Make a bot's move if one is due, or say that it is slow. Return True for either."""
        seconds_per_move = SECONDS_PER_MOVE[self.app.settings.speed]
        try:
            if self.session.let_bots_play(self._bot_turns, now, seconds_per_move):
                self._show_changes()
                return True
        except BotFailedError as failure:
            self.app.notify(Message("agent_failed", name=self._mover_name(), reason=failure.reason))
        if self.announcer.remark is None and self._bot_turns.is_overdue(now):
            self.announcer.show_remark(Message("slow_bot", name=self._mover_name()))
            return True
        return False

    def _mover_name(self) -> str:
        return self.app.player_names()[self.session.chair_to_move or 0]

    def _show_changes(self) -> None:
        """Announce, save and animate whatever has changed in the session since the last call."""
        session = self.session
        has_moved = session.moves != self._shown_moves
        is_undone = len(session.moves) < len(self._shown_moves)
        is_rearranged = session.rack != self._shown_rack
        self._shown_moves = session.moves
        self._shown_rack = session.rack
        if has_moved:
            self._after_move(is_undone)
        elif is_rearranged:
            self.app.play_sound("place")
        if has_moved or is_rearranged:
            self.host.save()
        self.announcer.restart_patience()
        self._animate()

    def _after_move(self, undone: bool) -> None:
        session = self.session
        self.controller.after_move()
        self.hints.forget()
        self.announcer.after_move(undone)
        if undone and not session.pending:
            # Another button is about to appear under the rest of a double click.
            self.app.pointer.shield()
        if session.over:
            self._end_hand()
        elif undone or session.position.holds_unusable_take:
            self.app.play_sound("place")
        else:
            self.app.play_sound(sound_of(session.view))
            if session.may_draw:
                self.app.play_sound("turn")

    def _end_hand(self) -> None:
        now = self.app.clock()
        outcome = self.session.finished_game.outcome
        self._result_opens_at = now + RESULT_DELAY
        self.app.play_sound("finish" if outcome and outcome.winner is not None else "discard")
        if outcome and outcome.okey_finish:
            self._slam_lands_at = self._slam_sound_at = now + SLAM_SECONDS

    def _animate(self) -> None:
        self.motion.follow(self.controller.sprites(self.app.pointer_at), self.app.clock())

    def _show_result(self) -> None:
        is_fresh = self._result_opens_at != _NEVER
        self._result_opens_at = _NEVER
        self.announcer.end_speech()
        self.open_result(is_fresh)

    # The picture.

    def status(self) -> str:
        line, _ = self._status_line()
        return line

    def _status_line(self) -> tuple[str, bool]:
        """Return the line above the rack, and whether it is urgent."""
        words = self.app.words
        if self.announcer.remark:
            return words.say(self.announcer.remark), True
        if self.controller.meld_choices:
            return words("choose_meld"), False
        if advice := self._advice():
            return advice.text, True
        if self.hints.is_thinking:
            return words("thinking"), False
        return self.prompt()

    def _advice(self) -> Advice | None:
        """Return the hint, unless the status line has something more pressing to say."""
        if self.announcer.remark or self.controller.meld_choices:
            return None
        return self.hints.advice(self.app.words)

    def prompt(self) -> tuple[str, bool]:
        """Return the status line for when there is no remark and no hint, and its urgency."""
        names = self.app.player_names()
        return status.status_line(self.session, names, self.app.words, self.assisted)

    def _pointers(self, tile_boxes: Mapping[Hashable, Box]) -> list[Box]:
        """Return what a hint, or the keyboard's choice of a meld, points at just now."""
        if choices := self.controller.meld_choices:
            return [choices[0].box]
        guide = self.hints.guide
        boxes = [tile_boxes[piece] for piece in guide.pieces if piece in tile_boxes]
        boxes += guide.boxes
        if guide.buttons and self.app.screen is self:  # No button shows behind a dialog.
            boxes += [button.box for button in self.buttons() if button.name in guide.buttons]
        return boxes

    def _sprites(self) -> list[Sprite]:
        """Return the tiles to paint. In the still picture behind a dialog, none is in the air."""
        now = self.app.clock()
        return self.motion.sprites(
            now if self.app.screen is self else now + _SECONDS_UNTIL_ALL_RESTS
        )

    def _marks(self) -> list[Mark]:
        is_dealing = self.app.screen is self and self.motion.dealing(self.app.clock())
        if is_dealing or self.controller.held or not self.app.settings.meld_marks:
            return []
        marks = self.session.marks(self.controller.tableau.rack)
        return marks if self.assisted else [mark._replace(value=None) for mark in marks]

    def scene(self) -> Scene:
        session = self.session
        words = self.app.words
        names = self.app.player_names()
        sprites = self._sprites()
        tile_boxes = {
            sprite.own_piece: sprite.pose.box
            for sprite in sprites
            if sprite.own_piece and not sprite.held
        }
        costly_pieces = session.costly_discards() if self.assisted else []
        status_line, is_urgent = self._status_line()
        return Scene(
            session.view,
            self.controller.tableau.layout,
            status.plates(session, names, self.app.settings.portraits, words),
            sprites,
            area_notes=session.presenter.area_notes(session.view, names, words),
            status=status_line,
            urgent=is_urgent,
            caption=self.caption(),
            marks=self._marks(),
            halted=session.over,
            may_take=session.may_draw,
            may_throw=session.may_discard,
            lit_piles=self.controller.lit_piles,
            lit_places=self.controller.lit_places if self.assisted else (),
            pointers=self._pointers(tile_boxes),
            newest=tile_boxes.get(session.newest_piece),
            costly=[tile_boxes[piece] for piece in costly_pieces if piece in tile_boxes],
            speech=self.announcer.speech,
            advice=self._advice(),
        )

    def paint(self, canvas: Canvas) -> None:
        paint_table(canvas, self.app.words, self.scene())

    def paint_over(self, canvas: Canvas) -> None:
        now = self.app.clock()
        sprites = self.motion.sprites(now)
        paint_held(canvas, sprites)
        for sprite in sprites:
            if sprite.slams:
                paint_sparks(canvas, sprite.pose.centre, now - self._slam_lands_at)
