"""`Loop` feeds SDL's events to the app, and paints only when something has changed."""

import signal
import sys
import time
from contextlib import suppress

import pygame

from play.table.geometry import Box, Point
from play.ui.app import App
from play.ui.keyboard import Keyboard

FRAME_SECONDS = 1 / 60
_MIN_SLEEP_SECONDS = 0.001  # Even after a slow frame, the other threads get a turn.
_KEY_REPEAT_DELAY_MS = 350
_KEY_REPEAT_INTERVAL_MS = 70
_USED_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)
# After one of these events, the release of a mouse button may never arrive.
_POINTER_LOST_EVENTS = (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)


class Loop:
    def __init__(self, app: App, window: pygame.Window) -> None:
        self.app = app
        self.window = window
        self._keyboard = Keyboard()
        self._needs_frame = True
        self._is_full_screen = False
        self._text_field: Box | None = None
        self._is_composing = False  # An input method or a dead key is in the middle of a letter.
        pygame.key.set_repeat(_KEY_REPEAT_DELAY_MS, _KEY_REPEAT_INTERVAL_MS)
        pygame.key.stop_text_input()

    def run(self) -> None:
        """Step until the app quits."""
        self._quit_when_terminal_closes()
        while self.app.running:
            started_at = time.monotonic()
            self.step()
            seconds_left = FRAME_SECONDS - (time.monotonic() - started_at)
            time.sleep(max(_MIN_SLEEP_SECONDS, seconds_left))

    def _quit_when_terminal_closes(self) -> None:
        """Have SIGHUP end the loop in good order, as SDL has SIGTERM do. `nohup` still works."""

        def quit_app(*_: object) -> None:
            self.app.running = False

        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, quit_app)

    def step(self) -> None:
        """Update the app, and paint a frame if one is needed."""
        is_changing = self.update()
        # A change gets one more frame after its last, to show where everything came to rest.
        needs_frame = self._needs_frame or is_changing
        self._needs_frame = is_changing
        try:
            surface = self.window.get_surface()
        except pygame.error:
            self._needs_frame = True  # The display is changing. A later step paints the frame.
            return
        if needs_frame or surface.size != self.app.canvas.viewport.size:
            self.app.paint(surface)
            try:
                self.window.flip()
            except pygame.error:
                self._needs_frame = True

    def update(self) -> bool:
        """Take in the events and let time pass. Return whether something is moving."""
        for event in pygame.event.get():
            if event.type == pygame.MOUSEMOTION:
                self._needs_frame |= self.app.move(self._pixel_of(event))
            else:
                self._handle(event)
                self._needs_frame = True  # This also covers exposure, and a change of displays.
        is_changing = self.app.update()
        self._follow_full_screen_setting()
        self._follow_text_field()
        return is_changing

    def _handle(self, event: pygame.Event) -> None:
        """Pass an event on. Finger events are ignored, since SDL sends mouse events for them."""
        app = self.app
        if event.type == pygame.QUIT:  # The system is logging out, or has sent SIGTERM.
            app.running = False
        elif event.type == pygame.WINDOWCLOSE:
            app.ask_to_quit()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _USED_BUTTONS:
            app.press(self._pixel_of(event), event.button == pygame.BUTTON_RIGHT)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in _USED_BUTTONS:
            app.release(self._pixel_of(event), event.button == pygame.BUTTON_RIGHT)
        elif event.type in _POINTER_LOST_EVENTS:
            app.cancel_drag()
            self._is_composing = False
        elif event.type == pygame.KEYUP:
            self._keyboard.release()
        elif event.type == pygame.KEYDOWN:
            key = self._keyboard.press(event)
            # Backspace, Enter and Escape belong to the input method while it composes.
            if key is not None and not self._is_composing:
                app.key(key)
        elif event.type == pygame.TEXTEDITING and app.screen.text_field:
            self._is_composing = event.text != ""
        elif event.type == pygame.TEXTINPUT and app.screen.text_field:
            self._is_composing = False
            app.screen.type_text(event.text)
        elif event.type == pygame.AUDIODEVICEREMOVED:
            app.sounds.close()

    def _pixels_per_point(self) -> float:
        """Return the screen's density. A Retina screen measures windows in points of 2 pixels."""
        pixel_width, _ = self.app.canvas.viewport.size
        point_width, _ = self.window.size
        with suppress(pygame.error):  # While the display changes, the last frame's size stands in.
            pixel_width = self.window.get_surface().width
        return pixel_width / max(1, point_width)

    def _pixel_of(self, event: pygame.Event) -> Point:
        x, y = event.pos
        density = self._pixels_per_point()
        return x * density, y * density

    def _follow_text_field(self) -> None:
        """Switch text input on only for a text field, since an input method would swallow keys."""
        field = self.app.screen.text_field
        if field == self._text_field:
            return
        self._text_field = field
        self._is_composing = False
        pygame.key.stop_text_input()
        if field is not None:
            # The input method puts its candidates beside this rectangle, which is in points.
            density = self._pixels_per_point()
            pygame.key.set_text_input_rect([side / density for side in self.app.canvas.rect(field)])
            pygame.key.start_text_input()

    def _follow_full_screen_setting(self) -> None:
        if self._is_full_screen == self.app.settings.full_screen:
            return
        self._is_full_screen = self.app.settings.full_screen
        try:
            if self._is_full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        except pygame.error:  # Some desktops refuse, and the window then stays as it is.
            self._is_full_screen = False
            self.app.change_settings(full_screen=False)
