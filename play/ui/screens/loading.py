"""`LoadingScreen` shows while a game's code is loaded and, the first time, compiled."""

from collections.abc import Callable
from typing import TypeVar

from play.assets import theme
from play.session.compiling import Compiler, Progress
from play.session.jobs import Job
from play.table.buttons import Button
from play.table.geometry import Box
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.splash import paint_splash
from play.ui.paint.widgets import paint_progress
from play.ui.screens.help import HelpPage
from play.ui.screens.welcome import language_buttons

T = TypeVar("T")
_HEADLINE = Box(340, 446, 600, 36)
_BAR = Box(420, 500, 440, 12)
_STEP_COUNT = Box(868, 491, 70, 30)
_NOTE = Box(240, 530, 800, 30)
_HELP_BUTTON = Box(500, 600, 280, 56)
_FRAMES_PER_SECOND = 15  # With few frames, the compilers get nearly all of the processor.


class LoadingScreen(Screen):
    shows_notices = False

    def __init__(
        self,
        app: App,
        load: Callable[[], T],
        then: Callable[[T], None],
        compiler: Compiler | None = None,
    ) -> None:
        """Run `load` on a thread. `then` gets its result, and shows the next screen."""
        super().__init__(app)
        self._began_at = app.clock()
        self._frame = -1
        self._compiler = compiler or Compiler()
        self._job = Job(load)
        self._then = then

    @property
    def _seconds(self) -> float:
        return self.app.clock() - self._began_at

    def update(self) -> bool:
        if self._job.done:
            self._then(self._job.result())
            return True
        last_frame = self._frame
        self._frame = int(self._seconds * _FRAMES_PER_SECOND)
        return self._frame != last_frame

    def buttons(self) -> list[Button]:
        """Return some buttons to pass the time with, but only while the game is being compiled."""
        app = self.app
        progress = self._compiler.progress
        if progress is None:
            return []

        def open_help() -> None:
            app.open(HelpPage(app, progress.variant))

        how_to_play = self.button("how_to_play", _HELP_BUTTON, open_help, keys=("f1",))
        return [how_to_play, *language_buttons(app)]

    def paint(self, canvas: Canvas) -> None:
        paint_splash(canvas, self._seconds)
        canvas.text(self.app.words("loading"), _HEADLINE, 22)
        if progress := self._compiler.progress:
            self._paint_progress(canvas, progress)

    def _paint_progress(self, canvas: Canvas, progress: Progress) -> None:
        done = len(progress.done)
        paint_progress(canvas, _BAR, done / progress.step_count, theme.DEEP_SHADE)
        canvas.text(f"{done} / {progress.step_count}", _STEP_COUNT, 17, theme.MUTED)
        canvas.text(self.app.words("loading_first"), _NOTE, 17, theme.MUTED)
