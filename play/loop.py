"""The event loop: it feeds SDL's events to the app, and paints only when something changed."""

import string
import time

import pygame

from play.app import App
from play.geometry import Point

FRAME_SECONDS = 1 / 60
_LOST_POINTER = (
    pygame.WINDOWFOCUSLOST,
    pygame.WINDOWMINIMIZED,
    pygame.WINDOWHIDDEN,
)
_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)
_ARROWS = ("left", "right", "up", "down")
_OTHER_ALPHABETS = range(0x370, 0x110000)  # Unicode, from Greek on.
_SAME_KEYS = {"enter": "return", "ı": "i"}
_BY_POSITION = {
    getattr(pygame, f"KSCAN_{key.upper()}"): key for key in string.ascii_lowercase + string.digits
}


class Loop:
    def __init__(self, app: App, window: pygame.Window) -> None:
        self.app = app
        self.window = window
        self._stale = True
        self._full_screen = False
        self._typing = False
        self._held_key: str | None = None
        pygame.key.set_repeat(350, 70)
        pygame.key.stop_text_input()

    def run(self) -> None:
        while self.app.running:
            began = time.monotonic()
            self.step()
            time.sleep(max(0.001, FRAME_SECONDS - (time.monotonic() - began)))

    def update(self) -> bool:
        """Take in the events, and let time pass. True if something is moving."""
        for event in pygame.event.get():
            self._stale |= self._handle(event)
        changing = self.app.update()
        if self._full_screen != self.app.settings.full_screen:
            self._switch_full_screen()
        if self._typing != self.app.screen.typing:
            self._typing = self.app.screen.typing
            (pygame.key.start_text_input if self._typing else pygame.key.stop_text_input)()
        return changing

    def step(self) -> None:
        changing, surface = self.update(), self.window.get_surface()
        if self._stale or changing or surface.size != self.app.canvas.viewport.size:
            self.app.paint(surface)
            self.window.flip()
        self._stale = changing  # One more frame, to show where everything came to rest.

    def _handle(self, event: pygame.Event) -> bool:
        """True if the picture may change.

        Finger events are left alone: SDL sends each touch as mouse events too.
        """
        app = self.app
        if event.type == pygame.MOUSEMOTION:
            return app.move(self._pixel(event))
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            app.running = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _BUTTONS:
            app.press(self._pixel(event), event.button == pygame.BUTTON_RIGHT)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in _BUTTONS:
            app.release(self._pixel(event), event.button == pygame.BUTTON_RIGHT)
        elif event.type in _LOST_POINTER:
            app.let_go()
        elif event.type == pygame.KEYUP:
            self._held_key = None
        elif event.type == pygame.KEYDOWN:
            self._press_key(_key_name(event), getattr(event, "mod", 0))
        elif event.type == pygame.TEXTINPUT and app.screen.typing:
            app.screen.write(event.text)
        return True

    def _pixel(self, event: pygame.Event) -> Point:
        """On a Retina screen the mouse is measured in points, each of several pixels."""
        density = self.window.get_surface().width / max(1, self.window.size[0])
        return event.pos[0] * density, event.pos[1] * density

    def _press_key(self, name: str, modifiers: int) -> None:
        repeated, self._held_key = name == self._held_key, name
        if repeated and name not in (*_ARROWS, "tab", "backspace"):
            return
        if name == "z" and modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            self.app.key("undo")
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI) or "shift" in name:
            return
        shifted = modifiers & pygame.KMOD_SHIFT and name in (*_ARROWS, "tab")
        self.app.key(f"shift+{name}" if shifted else name)

    def _switch_full_screen(self) -> None:
        self._full_screen = self.app.settings.full_screen
        try:
            if self._full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        except pygame.error:  # Some desktops refuse; the window then stays as it is.
            self._full_screen = False
            self.app.change(full_screen=False)


def _key_name(event: pygame.Event) -> str:
    """A key's own name, or that of its place on a US keyboard where it bears no Latin letter.

    The top row gives digits too where they need Shift, as in France.
    """
    place = _BY_POSITION.get(getattr(event, "scancode", 0), "")
    if place.isdigit() or (place and (not event.key or event.key in _OTHER_ALPHABETS)):
        return place
    name = pygame.key.name(event.key)
    if len(name) == 3 and name.startswith("["):  # The keypad's.
        return name[1]
    return _SAME_KEYS.get(name, name)
