"""This module opens a real window, and has it behave as other desktop programs do.

SDL's defaults suit a full-screen action game. It reads its options, called hints, from environment
variables, and a variable that the user has set always wins over the values here.
"""

import ctypes
import os
import sys
from pathlib import Path

import pygame

from play.table.geometry import MIN_WINDOW_SIZE, STAGE
from play.ui.paint.canvas import Canvas
from play.ui.paint.splash import paint_splash
from play.ui.paint.tiles import tile_image

_NAME = "Okey"
_X11_CLASS_HINT = "SDL_VIDEO_X11_WMCLASS"
_ICON_SIZE = 128
_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
# A new window takes at most these shares of the desktop, which leaves room for its bars.
_MAX_WIDTH_SHARE = 0.92
_MAX_HEIGHT_SHARE = 0.86
_TALL_DESKTOP_HEIGHT = 1300  # On a taller desktop, the window is larger than the stage.

_COMMON_HINTS = {
    # SDL would keep the screen saver, and so the screen lock, from ever starting.
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    # SDL would have some desktops switch off their shadows and effects for every window.
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    # The task bar would show the script's file name.
    _X11_CLASS_HINT: _NAME,
    "SDL_VIDEO_WAYLAND_WMCLASS": _NAME,
}
if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
    # X11 takes our pixels as they are, and software OpenGL is ten times slower.
    _COMMON_HINTS["SDL_FRAMEBUFFER_ACCELERATION"] = "0"

_OWN_PROCESS_HINTS = {
    "SDL_APP_NAME": _NAME,  # The volume control shows this name.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",  # An unfocused window would swallow the first drag.
    "SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK": "1",
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_TIMER_RESOLUTION": "0",  # SDL would speed up Windows's clock, which drains a battery.
    # An input method shows what is being composed, and its candidates, in a window of its own.
    "SDL_IME_SHOW_UI": "1",
    "SDL_IME_INTERNAL_EDITING": "1",
    # The app may answer the close button with a warning, so SDL must not add a QUIT event.
    "SDL_QUIT_ON_LAST_WINDOW_CLOSE": "0",
}
_GUEST_HINTS = {
    "SDL_NO_SIGNAL_HANDLERS": "1",  # SIGTERM would become an event, which nobody reads.
    # A guest reads no events between two frames, so the desktop would offer to kill its host.
    "SDL_VIDEO_X11_NET_WM_PING": "0",
}


class NoDisplayError(RuntimeError):
    """There is no screen to show a window on."""


def open_window() -> pygame.Window:
    """Open the game's window with the title picture, in a process that is ours to set up."""
    os.environ.update(_not_set_by_user(_COMMON_HINTS | _OWN_PROCESS_HINTS))
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        # The task bar would group the window under python.exe, and show Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(_NAME)
    window = _new_window()
    paint_splash(Canvas(window.get_surface()))
    window.flip()
    return window


def open_guest_window() -> pygame.Window:
    """Open a window in someone else's process, and leave its variables as they were."""
    hints = _not_set_by_user(_COMMON_HINTS | _GUEST_HINTS)
    replaced = {name: os.environ[name] for name in hints if name in os.environ}
    os.environ.update(hints)
    try:
        window = _new_window()
        window.get_surface()  # SDL reads the last of the hints here.
    finally:
        for name in hints:
            del os.environ[name]
        os.environ.update(replaced)
    return window


def _not_set_by_user(hints: dict[str, str]) -> dict[str, str]:
    set_by_user = set(os.environ)
    # Importing pygame sets this variable to the script's file name, unless the user has set it.
    if os.environ.get(_X11_CLASS_HINT) == Path(sys.argv[0]).name:
        set_by_user.remove(_X11_CLASS_HINT)
    return {name: value for name, value in hints.items() if name not in set_by_user}


def _new_window() -> pygame.Window:
    try:
        _start_display()
        window = pygame.Window(_NAME, _first_window_size(), resizable=True, allow_high_dpi=True)
    except pygame.error as error:
        raise NoDisplayError(f"no window could be opened on the display ({error})") from None
    window.minimum_size = MIN_WINDOW_SIZE
    window.set_icon(draw_icon(_ICON_SIZE))
    return window


def _start_display() -> None:
    """Start SDL's video, and refuse an invisible driver unless the user has asked for one.

    With no display, SDL falls back to such a driver without a word.
    """
    was_started = pygame.display.get_init()
    pygame.display.init()
    if pygame.display.get_driver() in _INVISIBLE_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        if not was_started:
            pygame.display.quit()
        raise NoDisplayError("there is no display to open a window on")


def _first_window_size() -> tuple[int, int]:
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    preferred_scale = max(1, desktop_height / _TALL_DESKTOP_HEIGHT)
    largest_scale = min(
        desktop_width * _MAX_WIDTH_SHARE / STAGE.w, desktop_height * _MAX_HEIGHT_SHARE / STAGE.h
    )
    min_width, _ = MIN_WINDOW_SIZE
    scale = max(min_width / STAGE.w, min(preferred_scale, largest_scale))
    return round(STAGE.w * scale), round(STAGE.h * scale)


def draw_icon(size: int) -> pygame.Surface:
    """Return a red 7 on a transparent square. A desktop would stretch any other shape."""
    icon = pygame.Surface((size, size), pygame.SRCALPHA)
    tile = tile_image("R7", size * 2 // 3, False)
    icon.blit(tile, tile.get_rect(center=icon.get_rect().center))
    return icon
