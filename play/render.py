"""`Renderer` gives the environments their pictures: the window's own table, from any seat."""

import time
import weakref

import numpy as np
import pygame
from numpy.typing import NDArray

from okey_env.engine.rules.game import BaseOutcome
from play.assets.wording import Words
from play.games import presenter_of
from play.table.geometry import STAGE
from play.table.spectator import still_scene
from play.table.views import SeatView
from play.ui.display import NoDisplayError, open_guest_window
from play.ui.paint.canvas import Canvas
from play.ui.paint.table import paint_table

_POLL_SECONDS = 0.05


class Renderer:
    """A renderer paints views. "rgb_array" needs no display; "human" opens a window on first use.

    The process is someone else's, so its events, signals and variables are left alone. Another
    environment in it may shut pygame down at any time.
    """

    def __init__(self, mode: str) -> None:
        if mode not in ("rgb_array", "human"):
            raise ValueError(f"the render mode must be 'rgb_array' or 'human', not {mode!r}")
        self.mode = mode
        self._words = Words("en")
        self._window: pygame.Window | None = None
        self._canvas: Canvas | None = None
        self._next_frame_at = 0.0
        self._closed_by_user = False  # The run then goes on unwatched.

    def render(
        self, view: SeatView, fps: float = 4, outcome: BaseOutcome | None = None
    ) -> NDArray[np.uint8] | None:
        """Return an 800 x 1280 x 3 picture, or show it at most `fps` times a second.

        Given the outcome of a hand that is over, the picture says who won.
        """
        if self.mode == "human":
            self._show(view, fps, outcome)
            return None
        if self._canvas is None:
            self._canvas = Canvas(pygame.Surface((STAGE.w, STAGE.h), depth=32))
            _close_when_pygame_quits(self)
        self._paint(self._canvas, view, outcome)
        pixels = bytearray(pygame.image.tobytes(self._canvas.surface, "RGB"))
        return np.frombuffer(pixels, np.uint8).reshape(int(STAGE.h), int(STAGE.w), 3)

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
        self._window = None
        self._canvas = None
        self._closed_by_user = False

    def _show(self, view: SeatView, fps: float, outcome: BaseOutcome | None) -> None:
        if self._closed_by_user:
            return
        window = self._usable_window()
        self._wait_for_next_frame(window)
        if self._closed_by_user:
            window.hide()
            return
        frame_seconds = 1 / fps if fps else 0
        self._next_frame_at = time.monotonic() + frame_seconds
        self._canvas = Canvas.on(window.get_surface(), self._canvas)
        self._paint(self._canvas, view, outcome)
        window.flip()

    def _usable_window(self) -> pygame.Window:
        """Return the window, opening one at first and after anyone's `pygame.display.quit()`."""
        if self._window is not None:
            try:
                self._window.get_surface()
                return self._window
            except pygame.error:
                self.close()
        try:
            self._window = open_guest_window()
        except NoDisplayError as error:
            raise RuntimeError(f"{error}; use render_mode='rgb_array' or 'ansi'") from None
        _close_when_pygame_quits(self)
        return self._window

    def _wait_for_next_frame(self, window: pygame.Window) -> None:
        """Wait in short sleeps, since the desktop takes a window that reads no events for hung."""
        while True:
            for event in pygame.event.get(pygame.WINDOWCLOSE):
                if event.window is window:
                    self._closed_by_user = True
                else:
                    pygame.event.post(event)  # It belongs to a window of the host program.
            seconds_left = self._next_frame_at - time.monotonic()
            if self._closed_by_user or seconds_left <= 0:
                return
            time.sleep(min(seconds_left, _POLL_SECONDS))

    def _paint(self, canvas: Canvas, view: SeatView, outcome: BaseOutcome | None) -> None:
        scene = still_scene(presenter_of(view.game_name), view, self._words, outcome)
        paint_table(canvas, self._words, scene)


def _close_when_pygame_quits(renderer: Renderer) -> None:
    """Register the renderer's `close` with pygame, without keeping the renderer alive.

    CartPole's `close`, for example, calls `pygame.quit()`, which invalidates our fonts and window.
    """
    reference = weakref.ref(renderer)

    def close() -> None:
        living_renderer = reference()
        if living_renderer is not None:
            living_renderer.close()

    pygame.register_quit(close)
