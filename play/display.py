"""Opening a real window."""

import os
import sys

import pygame

from play.geometry import SMALLEST_WINDOW, STAGE
from play.paint.canvas import Canvas
from play.paint.splash import paint_splash
from play.paint.tiles import tile_image

_X11 = sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY")
# X11 takes our pixels as they are; software OpenGL is ten times slower.
_HINTS = {"SDL_FRAMEBUFFER_ACCELERATION": "0"} if _X11 else {}
_OWNERS_HINTS = {
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",  # Otherwise an unfocused window swallows the first drag.
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
}
_GUESTS_HINTS = {
    "SDL_NO_SIGNAL_HANDLERS": "1",  # Otherwise SIGTERM becomes an event, which nobody reads.
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
}


class NoDisplayError(RuntimeError):
    """There is no screen to show a window on."""


def open_window() -> pygame.Window:
    """The game's window, in a process that is ours to set up."""
    for name, value in (_HINTS | _OWNERS_HINTS).items():
        os.environ.setdefault(name, value)
    window = _new_window()
    paint_splash(Canvas(window.get_surface()))
    window.flip()
    return window


def open_guest_window() -> pygame.Window:
    """A window that leaves someone else's process as it found it."""
    lent = {
        name: value for name, value in (_HINTS | _GUESTS_HINTS).items() if name not in os.environ
    }
    os.environ.update(lent)
    try:
        window = _new_window()
        window.get_surface()  # SDL reads the last of the hints here.
    finally:
        for name in lent:
            del os.environ[name]
    return window


def _new_window() -> pygame.Window:
    in_use = pygame.display.get_init()
    try:
        pygame.display.init()
        # SDL falls back to an invisible driver without a word. One that was asked for is fine.
        invisible = pygame.display.get_driver() in ("offscreen", "dummy", "evdev")
        if invisible and not os.environ.get("SDL_VIDEODRIVER"):
            if not in_use:
                pygame.display.quit()
            raise NoDisplayError("there is no display to open a window on")
        desktop = pygame.display.get_desktop_sizes()[0]
        scale = min(desktop[0] * 0.92 / STAGE.w, desktop[1] * 0.86 / STAGE.h)
        scale = max(SMALLEST_WINDOW[0] / STAGE.w, min(scale, max(1, desktop[1] / 1300)))
        size = round(STAGE.w * scale), round(STAGE.h * scale)
        window = pygame.Window("Okey", size, resizable=True, allow_high_dpi=True)
    except pygame.error as error:
        raise NoDisplayError(f"no window could be opened on the display ({error})") from None
    window.minimum_size = SMALLEST_WINDOW
    window.set_icon(tile_image("R7", 48, False))
    return window
