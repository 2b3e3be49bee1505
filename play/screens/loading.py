"""The progress screen, shown while the engine is imported and, the first time, compiled."""

from collections.abc import Callable
from math import exp
from typing import TypeVar

from play.app import App, Screen
from play.geometry import Box
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.splash import paint_splash

T = TypeVar("T")
_BAR = Box(420, 500, 440, 12)
_SLOW_AFTER_SECONDS = 3
# Few frames, so that the compiler gets nearly all of the interpreter's time.
_FRAMES_A_SECOND = 15


class LoadingScreen(Screen):
    shows_notices = False

    def __init__(self, app: App, load: Callable[[], T], then: Callable[[T], None]) -> None:
        """`load` runs on a thread. `then` gets its result, and shows the next screen."""
        super().__init__(app)
        self._began = app.clock()
        self._frame = -1
        self._job, self._then = Job(load), then

    def update(self) -> bool:
        if self._job.done:
            self._then(self._job.result())
            return True
        last, self._frame = self._frame, int((self.app.clock() - self._began) * _FRAMES_A_SECOND)
        return last != self._frame

    def paint(self, canvas: Canvas) -> None:
        seconds = self.app.clock() - self._began
        paint_splash(canvas, seconds)
        canvas.text(self.app.words("loading"), Box(340, 446, 600, 36), 22)
        canvas.slab(_BAR, 6, theme.DEEP_SHADE)
        # A compiler cannot say how far it is, so the bar slows down and never quite fills.
        canvas.slab(_BAR._replace(w=12 + (_BAR.w - 12) * (1 - exp(-seconds / 18))), 6, theme.GOLD)
        if seconds > _SLOW_AFTER_SECONDS:
            canvas.text(self.app.words("loading_first"), Box(240, 530, 800, 30), 17, theme.MUTED)
