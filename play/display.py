"""Opening a real window."""

import os
import sys

import pygame

from play.geometry import SMALLEST_WINDOW, STAGE
from play.paint.canvas import Canvas
from play.paint.splash import paint_splash
from play.paint.tiles import tile_image


class NoDisplayError(RuntimeError):
    """There is no screen to show a window on."""


def open_window() -> pygame.Window:
    # Otherwise an unfocused window swallows the first drag.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
        # X11 takes our pixels as they are; software OpenGL is ten times slower.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    try:
        pygame.display.init()
        # SDL falls back to an invisible driver without a word. One that was asked for is fine.
        invisible = pygame.display.get_driver() in ("offscreen", "dummy", "evdev")
        if invisible and not os.environ.get("SDL_VIDEODRIVER"):
            pygame.display.quit()
            raise NoDisplayError("there is no display to open a window on")
        desktop = pygame.display.get_desktop_sizes()[0]
        scale = min(desktop[0] * 0.92 / STAGE.w, desktop[1] * 0.86 / STAGE.h)
        scale = max(SMALLEST_WINDOW[0] / STAGE.w, min(scale, max(1, desktop[1] / 1300)))
        size = round(STAGE.w * scale), round(STAGE.h * scale)
        window = pygame.Window("Okey", size, resizable=True)
    except pygame.error as error:
        raise NoDisplayError(f"no window could be opened on the display ({error})") from None
    window.minimum_size = SMALLEST_WINDOW
    window.set_icon(tile_image("R7", 48, False))
    paint_splash(Canvas(window.get_surface()))
    window.flip()
    return window
