"""The event loop: it feeds SDL's events to the app, and paints only when something changed."""

import time

import pygame

from play.app import App

FRAME_SECONDS = 1 / 60
_LOST_POINTER = (
    pygame.WINDOWFOCUSLOST,
    pygame.WINDOWMINIMIZED,
    pygame.WINDOWHIDDEN,
)
_ARROWS = ("left", "right", "up", "down")


class Loop:
    def __init__(self, app: App, window: pygame.Window) -> None:
        self.app = app
        self.window = window
        self._stale = True
        self._full_screen = False
        self._held_key: int | None = None
        pygame.key.set_repeat(350, 70)
        pygame.key.stop_text_input()

    def run(self) -> None:
        while self.app.running:
            began = time.monotonic()
            self.step()
            time.sleep(max(0.001, FRAME_SECONDS - (time.monotonic() - began)))

    def step(self) -> None:
        for event in pygame.event.get():
            self._stale |= self._handle(event)
        changing = self.app.update()
        if self._full_screen != self.app.settings.full_screen:
            self._switch_full_screen()
        surface = self.window.get_surface()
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
            return app.move(event.pos)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            app.running = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            app.press(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            app.release(event.pos)
        elif event.type in _LOST_POINTER:
            app.let_go()
        elif event.type == pygame.KEYUP:
            self._held_key = None
        elif event.type == pygame.KEYDOWN:
            self._press_key(event.key, getattr(event, "mod", 0))
        return True

    def _press_key(self, code: int, modifiers: int) -> None:
        repeated, self._held_key = code == self._held_key, code
        name = pygame.key.name(code)
        name = "return" if name == "enter" else name
        if repeated and name not in (*_ARROWS, "tab"):
            return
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
