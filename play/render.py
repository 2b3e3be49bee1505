"""The environments' pictures: the window's own table, from any seat's chair."""

import numpy as np
import pygame
from numpy.typing import NDArray

from okey_env import View
from play.display import open_window
from play.geometry import STAGE
from play.paint.canvas import Canvas
from play.paint.table import paint_table
from play.table.onlooker import still_scene
from play.wording import Words


class Renderer:
    """Paints views. "rgb_array" needs no display; "human" opens a window on first use."""

    def __init__(self, mode: str) -> None:
        if mode not in ("rgb_array", "human"):
            raise ValueError(f"the render mode must be 'rgb_array' or 'human', not {mode!r}")
        self.mode = mode
        self._words = Words("en")
        self._window: pygame.Window | None = None
        self._canvas: Canvas | None = None

    def render(self, view: View) -> NDArray[np.uint8] | None:
        """An 800 x 1280 x 3 picture, or None after showing it in the window."""
        if self.mode == "rgb_array":
            self._canvas = self._canvas or Canvas(pygame.Surface((STAGE.w, STAGE.h), depth=32))
            self._paint(self._canvas, view)
            pixels = bytearray(pygame.image.tobytes(self._canvas.surface, "RGB"))
            return np.frombuffer(pixels, np.uint8).reshape(int(STAGE.h), int(STAGE.w), 3)
        try:
            self._window = self._window or open_window()
        except RuntimeError as error:
            raise RuntimeError(f"{error}; use render_mode='rgb_array' or 'ansi'") from None
        pygame.event.clear()  # Pumps too, or the desktop calls the window unresponsive.
        self._canvas = Canvas.on(self._window.get_surface(), self._canvas)
        self._paint(self._canvas, view)
        self._window.flip()
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
        self._window = self._canvas = None

    def _paint(self, canvas: Canvas, view: View) -> None:
        paint_table(canvas, self._words, still_scene(view, self._words))
