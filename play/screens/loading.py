"""The screen that shows while a game's code is loaded and, the first time, compiled."""

from collections.abc import Callable
from typing import TypeVar

from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.splash import paint_splash
from play.screens.help import HelpPage
from play.screens.welcome import language_buttons
from play.session.compiling import Compiler

T = TypeVar("T")
_BAR = Box(420, 500, 440, 12)
# Few frames, so that the compilers get nearly all of the processor.
_FRAMES_A_SECOND = 15


class LoadingScreen(Screen):
    shows_notices = False

    def __init__(
        self,
        app: App,
        load: Callable[[], T],
        then: Callable[[T], None],
        compiler: Compiler | None = None,
    ) -> None:
        """`load` runs on a thread. `then` gets its result, and shows the next screen."""
        super().__init__(app)
        self._began = app.clock()
        self._frame = -1
        self._compiler = compiler or Compiler()
        self._job, self._then = Job(load), then

    def update(self) -> bool:
        if self._job.done:
            self._then(self._job.result())
            return True
        last, self._frame = self._frame, int((self.app.clock() - self._began) * _FRAMES_A_SECOND)
        return last != self._frame

    def buttons(self) -> list[Button]:
        app = self.app
        if not (progress := self._compiler.progress):
            return []

        def read() -> None:
            app.open(HelpPage(app, progress.variant))

        rules = self.button("how_to_play", Box(500, 600, 280, 56), read, keys=("f1",))
        return [rules, *language_buttons(app)]

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        paint_splash(canvas, self.app.clock() - self._began)
        canvas.text(words("loading"), Box(340, 446, 600, 36), 22)
        if progress := self._compiler.progress:
            done, steps = len(progress.done), progress.steps
            canvas.slab(_BAR, 6, theme.DEEP_SHADE)
            canvas.slab(_BAR._replace(w=12 + (_BAR.w - 12) * done / steps), 6, theme.GOLD)
            canvas.text(f"{done} / {steps}", Box(_BAR.right + 8, 491, 70, 30), 17, theme.MUTED)
            canvas.text(words("loading_first"), Box(240, 530, 800, 30), 17, theme.MUTED)
