"""The first lesson of a game, at a table of its own. Nothing of it is saved or counted."""

from collections.abc import Callable
from functools import partial

from okey_env.rules.variant import Variant
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import CARD, paint_card
from play.screens.hand import HandScreen
from play.session.bots import STAND_IN
from play.session.lesson import NEXT, ScriptedBots, Tutor
from play.storage.folder import Folder

_BUTTON = Box(CARD.right - 216, CARD.bottom - 50, 200, 40)


def begin_lesson(app: App, game_name: str) -> None:
    """Of the game on the table, to which it returns."""
    app.show(LessonScreen(app, game_name, partial(app.show, app.screens[0])))


class LessonScreen(HandScreen):
    def __init__(self, app: App, game_name: str, leave: Callable[[], None]) -> None:
        self._lesson, self._leave = GAMES[game_name].lesson, leave
        self._facts = GAMES[game_name].pages.help(Variant.of(game_name)).facts
        bots, game = ScriptedBots(self._lesson), self._lesson.dealt(game_name)
        super().__init__(app, Host(Folder(None), lambda: app.settings, bots, game, (STAND_IN,) * 3))

    def resume(self) -> None:
        super().resume()
        self.hints = self.tutor = Tutor(self.session, self._lesson)

    @property
    def assisted(self) -> bool:
        return True

    def prompt(self) -> tuple[str, bool]:
        """On the player's turn, only the teacher says what to do."""
        return ("", False) if self.session.mover == 0 else super().prompt()

    def caption(self) -> str:
        step, steps = self.tutor.progress
        return self.app.words("lesson_caption", step=step, steps=steps)

    def buttons(self) -> list[Button]:
        def noted(button: Button) -> None:
            button.action()
            self.tutor.pressed(button.name)

        shown = [button for button in super().buttons() if button.name not in ("hint", "result")]
        if self.session.over:
            shown.append(
                self.button("lesson_play", _BUTTON, self._leave, style="primary", keys=("return",))
            )
        elif not self.tutor.step.move and self.tutor.step.button == NEXT:
            shown.append(self.button(NEXT, _BUTTON, tuple, style="primary", keys=("return",)))
        language = Box(1142, 10, 126, 38)
        return [
            *(button._replace(action=partial(noted, button)) for button in shown),
            self.button(
                "lesson_skip", Box(954, 10, 180, 38), self._leave, style="quiet", keys=("escape",)
            ),
            self.button("other_language", language, self.app.switch_language, style="quiet"),
        ]

    def update(self) -> bool:
        self.controller.suggested = next(iter(self.tutor.guide.pieces), None)
        return super().update()

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        step = self.tutor.step
        paint_card(canvas, "glad" if self.session.over else "calm")
        text = self.app.words(step.line or "lesson_watch", **self._facts)
        has_button = not step.move and step.button in (NEXT, "")
        room = Box(CARD.x + 116, CARD.y + 8, CARD.w - 132, CARD.h - (58 if has_button else 16))
        canvas.text(text, room, 18, theme.CREAM, "left")
