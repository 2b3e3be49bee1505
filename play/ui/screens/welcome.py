"""`WelcomeScreen` asks a newcomer which game to play, and in which language."""

from collections.abc import Callable
from functools import partial

from okey_env.engine.rules.variant import GAME_NAMES
from okey_env.util.words import LANGUAGES
from play.assets import theme
from play.table.buttons import Button, Style
from play.table.geometry import Box
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.splash import paint_splash

_QUESTION = Box(340, 440, 600, 36)
_GAME_BUTTONS = Box(290, 496, 700, 76).columns(len(GAME_NAMES), 40)
_LANGUAGE_BUTTONS = Box(500, 700, 280, 44).columns(len(LANGUAGES))


def language_buttons(app: App) -> list[Button]:
    buttons = []
    for language, box in zip(LANGUAGES, _LANGUAGE_BUTTONS, strict=True):
        key = f"language_{language}"
        choose = partial(app.change_settings, language=language)
        style: Style = "chosen" if language == app.words.language else "plain"
        buttons.append(Button(key, box, app.words(key), choose, style))
    return buttons


class WelcomeScreen(Screen):
    shows_notices = False

    def __init__(self, app: App, then: Callable[[], None]) -> None:
        """Offer the games, and call `then` once the chosen game is in the settings."""
        super().__init__(app)
        self._then = then

    def _choose(self, game_name: str) -> None:
        self.app.change_settings(game=game_name)
        self._then()

    def buttons(self) -> list[Button]:
        buttons = []
        for number, (name, box) in enumerate(zip(GAME_NAMES, _GAME_BUTTONS, strict=True), start=1):
            choose = partial(self._choose, name)
            keys = (str(number),)
            buttons.append(self.button(f"game_{name}", box, choose, style="primary", keys=keys))
        return buttons + language_buttons(self.app)

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        paint_splash(canvas)
        canvas.text(words("welcome"), _QUESTION, 22)
        for name, button in zip(GAME_NAMES, _GAME_BUTTONS, strict=True):
            below_button = button._replace(y=button.bottom + 8, h=60)
            canvas.text(words(f"welcome_{name}"), below_button, 17, theme.MUTED)
