"""`App` holds the stack of screens, and the input, settings and notices that they share."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import pygame

from okey_env.util.words import Message
from play.assets import theme
from play.assets.wording import Words, system_language
from play.storage.folder import Folder
from play.storage.settings import Settings
from play.storage.settings_file import SettingsFile
from play.table.buttons import Button
from play.table.geometry import STAGE, Box, Point
from play.table.gestures import Drop, Pointer, Tap
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import paint_button, paint_panel
from play.ui.sound import Sounds

_NOTICE_BOX = Box(270, 58, 740, 150)
_NOTICE_TARGET = "notice"
_SECONDS_BETWEEN_WRITE_ATTEMPTS = 5


class Screen:
    """The base of every screen. The app calls these methods on whichever screen is on top."""

    shows_notices = True
    first_focus: str | None = None  # The button that Enter presses when the screen opens.
    text_field: Box | None = None  # While this is set, keys type into it and are not commands.

    def __init__(self, app: "App") -> None:
        self.app = app

    def resume(self) -> None:
        """Show the hand that is on the table now. `App.return_to_table` calls this."""

    def close(self) -> None:
        """Stop any work, since the screen has been left for good."""

    def paint(self, canvas: Canvas) -> None:
        """Paint what lies under the buttons."""
        raise NotImplementedError

    def paint_over(self, canvas: Canvas) -> None:
        """Paint what lies over the buttons."""

    def buttons(self) -> list[Button]:
        """Return the buttons as they are now. They are made anew for every frame and event."""
        return []

    def update(self) -> bool:
        """Let time pass, on every round of the event loop. Return True to ask for a new frame."""
        return False

    def key(self, key: str) -> None:
        """Handle a key that no button claims, such as "left" or "shift+left"."""

    def type_text(self, text: str) -> None:
        """Handle characters that were typed into `text_field`."""

    def target_at(self, point: Point) -> Hashable:
        """Return what can be tapped or dragged here, other than a button, or None."""
        return None

    def right_button_target_at(self, point: Point) -> Hashable:
        """Return what the right button can tap or drag here, or None."""
        return None

    def tap(self, target: Any, clicks: int) -> None:
        """Handle a click on a target. `clicks` is 2 for the second click of a double click."""

    def lift(self, target: Any) -> None:
        """Start to drag a target. Exactly one call of `drop` follows."""

    def drop(self, point: Point | None) -> None:
        """End the drag at a point, or call it off if there is none."""

    def button(self, key: str, box: Box, action: Callable[[], object], **options: Any) -> Button:
        """Return a button that takes both its name and its label from one key of the wording."""
        return Button(key, box, self.app.words(key), action, **options)


class App:
    """The app passes the pointer and the keys to the top screen and its buttons, and paints them.

    Attributes:
        pointer_at: Where the pointer is, in the stage's units.
        focus: The name of the button that the keyboard has chosen.
        notice: The message that lies over the screen until the player dismisses it.
    """

    def __init__(
        self,
        folder: Folder,
        language: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.folder = folder
        self.clock = clock
        self.settings_file = SettingsFile(folder)
        self.words = _words_in(language or self.settings.language)
        self.screens: list[Screen] = []
        self.canvas = Canvas(pygame.Surface((STAGE.w, STAGE.h), depth=32))
        self.sounds = Sounds(clock)
        self.pointer = Pointer()
        self.pointer_at: Point = (-1, -1)
        self.focus: str | None = None
        self.notice: Message | None = None
        self.running = True
        self._is_right_button_down = False
        self._next_write_attempt_at = 0.0

    # The stack of screens.

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def show(self, screen: Screen) -> None:
        """Replace all screens with this one."""
        self._reset_input()
        for old_screen in self.screens:
            if old_screen is not screen:
                old_screen.close()
        self.screens = [screen]

    def open(self, screen: Screen) -> None:
        """Put a screen on top of the current one."""
        self._reset_input()
        self.screens.append(screen)
        self.focus = screen.first_focus

    def back(self) -> None:
        """Close the top screen. Leaving the last screen quits."""
        self._reset_input()
        if len(self.screens) > 1:
            self.screens.pop().close()
        else:
            self.running = False

    def return_to_table(self, change_hand: Callable[[], None]) -> None:
        """Close every screen above the table, and show the hand that `change_hand` puts there."""
        self.show(self.screens[0])
        change_hand()
        self.screen.resume()

    def _reset_input(self) -> None:
        self.cancel_drag()
        self.pointer.shield()
        self.focus = None

    # Settings, notices and sound.

    @property
    def settings(self) -> Settings:
        return self.settings_file.current

    def change_settings(self, **changes: Any) -> None:
        self.settings_file.edit(lambda settings: replace(settings, **changes))
        if "language" in changes:
            self.words = _words_in(self.settings.language)

    def choose_options(self, **options: Any) -> None:
        """Set some of the options that new games are dealt with, and keep the others."""
        self.settings_file.edit(lambda settings: settings.with_options(options))

    def switch_language(self) -> None:
        self.change_settings(language="tr" if self.words.language == "en" else "en")

    def player_names(self) -> list[str]:
        """Return what the players are called, by chair. An unnamed bot has its portrait's name."""
        bot_portraits = self.settings.portraits[1:]
        default_keys = ["you", *(f"name_{portrait}" for portrait in bot_portraits)]
        return [
            name.strip() or self.words(key)
            for name, key in zip(self.settings.names, default_keys, strict=True)
        ]

    def notify(self, message: Message) -> None:
        self.folder.notices.append(message)

    def play_sound(self, name: str) -> None:
        if self.settings.sound:
            self.sounds.play(name)

    # Quitting.

    def ask_to_quit(self) -> None:
        """Quit, unless that would lose play that the disk has refused. Then asking again quits."""
        self._write_waiting()
        is_warned = self.notice is not None and self.notice.key == "unsaved"
        if self.folder.waiting and not is_warned:
            self.notice = Message("unsaved", folder=self.folder.path)
        else:
            self.running = False

    def close(self) -> None:
        """Make a last attempt to write what the disk has refused, and free the window's files."""
        self._write_waiting()
        self.folder.unlock_all()

    def _write_waiting(self) -> None:
        self.folder.write_waiting()
        self.settings_file.write_waiting()
        self._next_write_attempt_at = self.clock() + _SECONDS_BETWEEN_WRITE_ATTEMPTS

    # The pointer.

    def press(self, pixel: Point, right_button: bool = False) -> None:
        is_left_button_down = self.pointer.target is not None and not self._is_right_button_down
        if right_button and is_left_button_down:
            return  # The left button's gesture goes on.
        self.cancel_drag()
        self._is_right_button_down = right_button
        self.focus = None
        self.screen.text_field = None
        self.pointer_at = self.canvas.viewport.to_stage(pixel)
        target = self._target_under_pointer()
        self.pointer.press(target, pixel, self.clock(), draggable=not isinstance(target, str))

    def move(self, pixel: Point) -> bool:
        """Follow the pointer, and return whether the picture changes."""
        old_target = self._target_under_pointer()
        self.pointer_at = self.canvas.viewport.to_stage(pixel)
        if lift := self.pointer.move(pixel):
            self.screen.lift(lift.target)
        return self.pointer.dragging or old_target != self._target_under_pointer()

    def release(self, pixel: Point, right_button: bool = False) -> None:
        if right_button != self._is_right_button_down:
            return
        self.move(pixel)
        match self.pointer.release(self._target_under_pointer(), pixel, self.clock()):
            case Drop():
                self.screen.drop(self.pointer_at)
            case Tap(target, _) if target == _NOTICE_TARGET:
                self.notice = None
                self.pointer.shield()
            case Tap(str(button_name), clicks):
                button = self._button_named(button_name)
                if button and (clicks == 1 or button.repeats):
                    button.action()
            case Tap(target, clicks):
                self.screen.tap(target, clicks)
        self._is_right_button_down = False

    def cancel_drag(self) -> None:
        """Call off any drag, for when the button's release may never come."""
        was_dragging = self.pointer.dragging
        self.pointer.cancel()
        self._is_right_button_down = False
        if was_dragging:
            self.screen.drop(None)

    def _target_under_pointer(self) -> Hashable:
        """Return the screen's target, or a string for a button or the notice.

        A button goes by its name, since the objects are made anew for every frame.
        """
        if self._is_right_button_down:
            return self.screen.right_button_target_at(self.pointer_at)
        if self.notice and _NOTICE_BOX.holds(self.pointer_at):
            return _NOTICE_TARGET
        for button in self.screen.buttons():
            if button.box.holds(self.pointer_at):
                return button.name
        return self.screen.target_at(self.pointer_at)

    def _button_named(self, name: str) -> Button | None:
        return next((button for button in self.screen.buttons() if button.name == name), None)

    # The keyboard.

    def key(self, key: str) -> None:
        # At the table, Escape first ends a drag or drops the focus. On a page, it goes back.
        is_at_table = len(self.screens) == 1
        has_input_to_cancel = is_at_table and (self.pointer.dragging or self.focus is not None)
        self.cancel_drag()
        if self.screen.text_field:
            self.screen.key(key)
        elif key in ("tab", "shift+tab"):
            self._move_focus(1 if key == "tab" else -1)
        elif key == "f11":
            self.change_settings(full_screen=not self.settings.full_screen)
        elif key == "l":
            self.switch_language()
        elif key == "escape" and (self.notice or has_input_to_cancel):
            self.notice = None
            self.focus = None
        elif key in ("return", "space") and self.focus is not None:
            if button := self._button_named(self.focus):
                button.action()
        else:
            self._pass_key_to_screen(key)

    def _pass_key_to_screen(self, key: str) -> None:
        for button in self.screen.buttons():
            if key in button.keys:
                button.action()
                return
        self.focus = None
        self.screen.key(key)

    def _move_focus(self, step: int) -> None:
        names = [button.name for button in self.screen.buttons()]
        if self.focus in names:
            self.focus = names[(names.index(self.focus) + step) % len(names)]
        elif names:
            self.focus = names[0] if step == 1 else names[-1]

    # Each frame.

    def update(self) -> bool:
        """Let time pass, and return whether the picture changes."""
        self.sounds.close_if_idle()
        if self.clock() >= self._next_write_attempt_at:
            self._write_waiting()
        shown_before = (self.notice, self.screen)
        if self.notice is None and self.folder.notices and self.screen.shows_notices:
            self.notice = self.folder.notices.pop(0)
        return self.screen.update() or shown_before != (self.notice, self.screen)

    def paint(self, surface: pygame.Surface) -> None:
        self.canvas = Canvas.on(surface, self.canvas)
        self.canvas.tile_shapes = self.settings.shapes
        self.canvas.look = theme.TABLES[self.settings.table]
        self.screen.paint(self.canvas)
        for button in self.screen.buttons():
            hovered = button.box.holds(self.pointer_at) and not self.pointer.dragging
            pressed = hovered and self.pointer.target == button.name
            focused = self.focus == button.name
            paint_button(self.canvas, button, hovered=hovered, pressed=pressed, focused=focused)
        self.screen.paint_over(self.canvas)
        if self.notice:
            _paint_notice(self.canvas, self.words.say(self.notice))


def _paint_notice(canvas: Canvas, text: str) -> None:
    box = _NOTICE_BOX
    paint_panel(canvas, box)
    canvas.text(text, Box(box.x + 22, box.y + 8, box.w - 70, box.h - 16), 17, theme.CREAM, "left")
    canvas.text("✕", Box(box.right - 44, box.y + 8, 32, 32), 20, theme.GOLD)


def _words_in(language: str | None) -> Words:
    """Return the words of a language, or of the system's if none is given."""
    preferred = (locale["language"] for locale in pygame.system.get_pref_locales())
    return Words(language or system_language(preferred))
