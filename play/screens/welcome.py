"""A newcomer's first screen: which game, and which language."""

from collections.abc import Callable
from functools import partial

from okey_env.rules.variant import GAME_NAMES
from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.splash import paint_splash
from play.wording import LANGUAGES

_GAMES = Box(290, 496, 700, 76).columns(len(GAME_NAMES), 40)


def language_buttons(app: App) -> list[Button]:
    return [
        Button(
            f"language_{language}",
            box,
            app.words(f"language_{language}"),
            partial(app.change, language=language),
            "chosen" if language == app.words.language else "plain",
        )
        for language, box in zip(
            LANGUAGES, Box(500, 700, 280, 44).columns(len(LANGUAGES), 12), strict=True
        )
    ]


class WelcomeScreen(Screen):
    shows_notices = False

    def __init__(self, app: App, then: Callable[[], None]) -> None:
        """`then` is called once the game has been chosen in the settings."""
        super().__init__(app)
        self._then = then

    def _choose(self, game_name: str) -> None:
        self.app.change(game=game_name)
        self._then()

    def buttons(self) -> list[Button]:
        games = [
            self.button(
                f"game_{name}", box, partial(self._choose, name), style="primary", keys=(str(key),)
            )
            for key, (name, box) in enumerate(zip(GAME_NAMES, _GAMES, strict=True), start=1)
        ]
        return [*games, *language_buttons(self.app)]

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        paint_splash(canvas)
        canvas.text(words("welcome"), Box(340, 440, 600, 36), 22)
        for name, box in zip(GAME_NAMES, _GAMES, strict=True):
            canvas.text(words(f"welcome_{name}"), box._replace(y=580, h=60), 17, theme.MUTED)
