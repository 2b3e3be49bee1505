"""`LessonScreen` plays a game's lesson at a table of its own. Nothing is saved or counted."""

from collections.abc import Callable
from functools import partial

from okey_env.engine.rules.variant import Variant
from play.games import GAMES
from play.modes.host import Host
from play.session.bots import STAND_IN
from play.session.lesson import NEXT_BUTTON, ScriptedBots, Tutor
from play.storage.folder import Folder
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import OWN_CHAIR
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import TEACHER_CARD, paint_teacher
from play.ui.screens.hand import HandScreen

_CARD_BUTTON = Box(TEACHER_CARD.right - 216, TEACHER_CARD.bottom - 50, 200, 40)
_LEAVE_BUTTON = Box(1088, 10, 180, 38)
# The teacher's words are this tall, with and without a button under them.
_TEXT_HEIGHT_ABOVE_BUTTON = 94
_TEXT_HEIGHT = 136


def begin_lesson(app: App, game_name: str) -> None:
    """Show a game's lesson in place of the table, which comes back afterwards."""
    return_to_table = partial(app.show, app.screens[0])
    app.show(LessonScreen(app, game_name, return_to_table))


class LessonScreen(HandScreen):
    opponents_talk = False  # The teacher has the floor.

    def __init__(self, app: App, game_name: str, leave: Callable[[], None]) -> None:
        self._lesson = GAMES[game_name].lesson
        self._leave = leave
        self._facts = GAMES[game_name].pages.help(Variant.of(game_name)).facts
        host = Host(
            Folder(None),
            lambda: app.settings,
            ScriptedBots(self._lesson),
            self._lesson.deal(game_name),
            opponents=(STAND_IN, STAND_IN, STAND_IN),
        )
        super().__init__(app, host)

    def resume(self) -> None:
        super().resume()
        self.hints = self.tutor = Tutor(self.session, self._lesson)

    @property
    def assisted(self) -> bool:
        return True

    def prompt(self) -> tuple[str, bool]:
        if self.session.chair_to_move == OWN_CHAIR:
            return "", False  # Only the teacher says what to do.
        return super().prompt()

    def caption(self) -> str:
        step, steps = self.tutor.progress
        return self.app.words("lesson_caption", step=step, steps=steps)

    def buttons(self) -> list[Button]:
        buttons = [button for button in super().buttons() if button.name not in ("hint", "result")]
        if card_button := self._card_button():
            buttons.append(card_button._replace(style="primary", keys=("return",)))
        return [
            *(button._replace(action=partial(self._press, button)) for button in buttons),
            self.button("lesson_skip", _LEAVE_BUTTON, self._leave, style="quiet", keys=("escape",)),
        ]

    def _card_button(self) -> Button | None:
        """Return the button on the teacher's card, for a step that has nothing else to press."""
        step = self.tutor.step
        if self.session.over:
            return self.button("lesson_play", _CARD_BUTTON, self._leave)
        if not step.move and step.button == NEXT_BUTTON:
            return self.button(NEXT_BUTTON, _CARD_BUTTON, lambda: None)
        return None

    def _press(self, button: Button) -> None:
        button.action()
        self.tutor.note_press(button.name)

    def update(self) -> bool:
        self.controller.suggested = next(iter(self.tutor.guide.pieces), None)
        return super().update()

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        text = self.app.words(self.tutor.step.line or "lesson_watch", **self._facts)
        height = _TEXT_HEIGHT_ABOVE_BUTTON if self._card_button() else _TEXT_HEIGHT
        paint_teacher(canvas, text, height, 18, "glad" if self.session.over else "calm")
