"""The environments' pictures: the window's own table, from any seat's chair."""

import time
import weakref
from contextlib import suppress

import numpy as np
import pygame
from numpy.typing import NDArray

from play.display import NoDisplayError, open_guest_window
from play.games import table_of
from play.geometry import STAGE
from play.paint.canvas import Canvas
from play.paint.table import paint_table
from play.table.spectator import still_scene
from play.table.views import SeatView
from play.wording import Words

_POLL_SECONDS = 0.05


class Renderer:
    """Paints views. "rgb_array" needs no display; "human" opens a window on first use.

    The process is someone else's, so its events, signals and variables are left alone, and another
    environment may shut pygame down at any time.
    """

    def __init__(self, mode: str) -> None:
        if mode not in ("rgb_array", "human"):
            raise ValueError(f"the render mode must be 'rgb_array' or 'human', not {mode!r}")
        self.mode = mode
        self._words = Words("en")
        self._window: pygame.Window | None = None
        self._canvas: Canvas | None = None
        self._due = 0.0
        self._dismissed = False  # The user has closed the window, so the run goes on unwatched.

    def render(self, view: SeatView, fps: float = 4) -> NDArray[np.uint8] | None:
        """An 800 x 1280 x 3 picture, or None after showing it, at most `fps` times a second."""
        if self.mode == "human":
            self._show(view, fps)
            return None
        if self._canvas is None:
            self._canvas = Canvas(pygame.Surface((STAGE.w, STAGE.h), depth=32))
            _close_with_pygame(self)
        self._paint(self._canvas, view)
        pixels = bytearray(pygame.image.tobytes(self._canvas.surface, "RGB"))
        return np.frombuffer(pixels, np.uint8).reshape(int(STAGE.h), int(STAGE.w), 3)

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
        self._window = self._canvas = None
        self._dismissed = False

    def _show(self, view: SeatView, fps: float) -> None:
        if self._dismissed:
            return
        window = self._open_window()
        self._wait(window)
        if self._dismissed:
            window.hide()
            return
        self._due = time.monotonic() + (1 / fps if fps else 0)
        self._canvas = Canvas.on(window.get_surface(), self._canvas)
        self._paint(self._canvas, view)
        window.flip()

    def _open_window(self) -> pygame.Window:
        if self._window is not None:
            with suppress(pygame.error):  # Someone has called pygame.display.quit().
                self._window.get_surface()
                return self._window
            self.close()
        try:
            self._window = open_guest_window()
        except NoDisplayError as error:
            raise RuntimeError(f"{error}; use render_mode='rgb_array' or 'ansi'") from None
        _close_with_pygame(self)
        return self._window

    def _wait(self, window: pygame.Window) -> None:
        """Until the next frame is due. Unless it asks for events, a window counts as hung."""
        while True:
            for event in pygame.event.get(pygame.WINDOWCLOSE):
                if event.window is window:
                    self._dismissed = True
                else:
                    pygame.event.post(event)
            if self._dismissed or (left := self._due - time.monotonic()) <= 0:
                return
            time.sleep(min(left, _POLL_SECONDS))

    def _paint(self, canvas: Canvas, view: SeatView) -> None:
        paint_table(canvas, self._words, still_scene(table_of(view.rules), view, self._words))


def _close_with_pygame(renderer: Renderer) -> None:
    """CartPole's `close` calls pygame.quit(), which our fonts and window do not outlive."""
    reference = weakref.ref(renderer)

    def close() -> None:
        if (alive := reference()) is not None:
            alive.close()

    pygame.register_quit(close)
