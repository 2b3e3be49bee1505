"""The stack of screens, and the input, settings and notices that they share."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import pygame

from play.buttons import Button
from play.geometry import STAGE, Box, Point
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_button, paint_panel
from play.sound import Sounds
from play.storage.folder import Folder
from play.storage.settings import SETTINGS_FILE, Settings, changed_options
from play.table.gestures import Drop, Pointer, Tap
from play.wording import Message, Words, system_language

NOTICE = Box(270, 58, 740, 150)


class Screen:
    """The app calls these methods on whichever screen is on top."""

    shows_notices = True
    first_focus: str | None = None  # The button that Enter presses when the screen opens.
    typing = False  # While true, keys are letters and not commands.

    def __init__(self, app: "App") -> None:
        self.app = app

    def resume(self) -> None:
        """`App.start` has come back to this screen."""

    def close(self) -> None:
        """The screen has been left for good."""

    def paint(self, canvas: Canvas) -> None:
        """Paint what lies under the buttons."""
        raise NotImplementedError

    def paint_over(self, canvas: Canvas) -> None:
        """Paint what lies over the buttons."""

    def buttons(self) -> list[Button]:
        return []

    def update(self) -> bool:
        """Called on every pass of the loop. True asks for a new frame."""
        return False

    def key(self, key: str) -> None:
        """A key that no button claims, such as "left" or "shift+left"."""

    def write(self, text: str) -> None:
        """Characters that were typed while `typing`."""

    def target_at(self, point: Point) -> Hashable:
        """What can be tapped or dragged here, other than a button."""
        return None

    def secondary_target_at(self, point: Point) -> Hashable:
        """The same for the right button."""
        return None

    def tap(self, target: Any, clicks: int) -> None:
        """A click on something that `target_at` returned."""

    def lift(self, target: Any) -> None:
        """A drag begins. It ends with one `drop`."""

    def drop(self, point: Point | None) -> None:
        """A drag ends at this point, or is called off."""

    def button(self, key: str, box: Box, action: Callable[[], object], **options: Any) -> Button:
        """A button that is named and labelled by one key of the wording."""
        return Button(key, box, self.app.words(key), action, **options)


class App:
    def __init__(
        self,
        folder: Folder,
        language: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.folder = folder
        self.clock = clock
        self.settings = folder.read(SETTINGS_FILE, Settings.from_data) or Settings()
        self.words = self._words_in(language or self.settings.language)
        self.screens: list[Screen] = []
        self.canvas = Canvas(pygame.Surface((STAGE.w, STAGE.h), depth=32))
        self.pointer = Pointer()
        self.pointer_at: Point = (-1, -1)
        self.focus: str | None = None
        self.notice: Message | None = None
        self.running = True
        self._secondary = False  # The right button is down.
        self._sounds = Sounds()

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def show(self, screen: Screen) -> None:
        """Replace all screens with this one."""
        self._leave()
        for left in self.screens:
            if left is not screen:
                left.close()
        self.screens = [screen]

    def open(self, screen: Screen) -> None:
        self._leave()
        self.screens.append(screen)
        self.focus = screen.first_focus

    def start(self, deal: Callable[[], None]) -> None:
        """Have the host put another hand on the table, and go back there from any screen."""
        self.show(self.screens[0])
        deal()
        self.screen.resume()

    def back(self) -> None:
        self._leave()
        if len(self.screens) > 1:
            self.screens.pop().close()
        else:
            self.running = False

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        if "language" in changes:
            self.words = self._words_in(self.settings.language)
        self.folder.write(SETTINGS_FILE, self.settings.to_data())

    def choose(self, **options: Any) -> None:
        """Set some of the options that new games are dealt with."""
        self.change(options=changed_options({**self.settings.options, **options}))

    def switch_language(self) -> None:
        self.change(language="tr" if self.words.language == "en" else "en")

    def names(self) -> list[str]:
        """What the players are called, by chair."""
        settings = self.settings
        usual = [self.words("you"), *(self.words(f"name_{who}") for who in settings.portraits[1:])]
        return [name.strip() or usual[chair] for chair, name in enumerate(settings.names)]

    def notify(self, message: Message) -> None:
        self.folder.notices.append(message)

    def sound(self, name: str) -> None:
        if self.settings.sound:
            self._sounds.play(name)

    def press(self, pixel: Point, secondary: bool = False) -> None:
        if secondary and self.pointer.target is not None and not self._secondary:
            return  # The left button's gesture goes on.
        self.let_go()
        self._secondary = secondary
        self.focus = None
        self.screen.typing = False
        self.pointer_at = self.canvas.viewport.to_stage(pixel)
        target = self._target()
        self.pointer.press(target, pixel, self.clock(), draggable=not isinstance(target, str))

    def move(self, pixel: Point) -> bool:
        """True if the picture changes."""
        before = self._target()
        self.pointer_at = self.canvas.viewport.to_stage(pixel)
        if lift := self.pointer.move(pixel):
            self.screen.lift(lift.target)
        return self.pointer.dragging or before != self._target()

    def release(self, pixel: Point, secondary: bool = False) -> None:
        if secondary != self._secondary:
            return
        self.move(pixel)
        match self.pointer.release(self._target(), pixel, self.clock()):
            case Drop():
                self.screen.drop(self.pointer_at)
            case Tap("notice", _):
                self.notice = None
                self.pointer.shield()
            case Tap(str(name), clicks):
                self._activate(lambda button: button.name == name, repeated=clicks > 1)
            case Tap(target, clicks):
                self.screen.tap(target, clicks)
        self._secondary = False

    def let_go(self) -> None:
        """Call off a drag: its release may never come."""
        dragging = self.pointer.dragging
        self.pointer.cancel()
        self._secondary = False
        if dragging:
            self.screen.drop(None)

    def key(self, key: str) -> None:
        busy = self.pointer.dragging or self.focus is not None
        self.let_go()
        if self.screen.typing:
            self.screen.key(key)
        elif key in ("tab", "shift+tab"):
            self._move_focus(1 if key == "tab" else -1)
        elif key == "f11":
            self.change(full_screen=not self.settings.full_screen)
        elif key == "l":
            self.switch_language()
        elif key == "escape" and (self.notice or (busy and len(self.screens) == 1)):
            self.notice = self.focus = None
        elif key in ("return", "space") and self.focus is not None:
            self._activate(lambda button: button.name == self.focus)
        elif not self._activate(lambda button: key in button.keys):
            self.focus = None
            self.screen.key(key)

    def update(self) -> bool:
        """True if the picture changes."""
        before = self.notice, self.screen
        if self.notice is None and self.folder.notices and self.screen.shows_notices:
            self.notice = self.folder.notices.pop(0)
        return self.screen.update() or before != (self.notice, self.screen)

    def paint(self, surface: pygame.Surface) -> None:
        canvas = self.canvas = Canvas.on(surface, self.canvas)
        canvas.tile_shapes = self.settings.shapes
        canvas.look = theme.TABLES[self.settings.table]
        self.screen.paint(canvas)
        for button in self.screen.buttons():
            hovered = button.box.holds(self.pointer_at) and not self.pointer.dragging
            pressed = hovered and self.pointer.target == button.name
            focused = self.focus == button.name
            paint_button(canvas, button, hovered=hovered, pressed=pressed, focused=focused)
        self.screen.paint_over(canvas)
        if self.notice:
            paint_panel(canvas, NOTICE)
            words = Box(NOTICE.x + 22, NOTICE.y + 8, NOTICE.w - 70, NOTICE.h - 16)
            canvas.text(self.words.say(self.notice), words, 17, theme.CREAM, "left")
            canvas.text("✕", Box(NOTICE.right - 44, NOTICE.y + 8, 32, 32), 20, theme.GOLD)

    def _target(self) -> Hashable:
        """Buttons go by name, since they are made anew for every frame."""
        if self._secondary:
            return self.screen.secondary_target_at(self.pointer_at)
        if self.notice and NOTICE.holds(self.pointer_at):
            return "notice"
        for button in self.screen.buttons():
            if button.box.holds(self.pointer_at):
                return button.name
        return self.screen.target_at(self.pointer_at)

    def _activate(self, wanted: Callable[[Button], bool], repeated: bool = False) -> bool:
        button = next(filter(wanted, self.screen.buttons()), None)
        if button and (button.repeats or not repeated):
            button.action()
        return button is not None

    def _move_focus(self, step: int) -> None:
        names = [button.name for button in self.screen.buttons()]
        if self.focus in names:
            self.focus = names[(names.index(self.focus) + step) % len(names)]
        elif names:
            self.focus = names[min(0, step)]

    def _leave(self) -> None:
        self.let_go()
        self.pointer.shield()
        self.focus = None

    @staticmethod
    def _words_in(language: str | None) -> Words:
        preferred = (locale["language"] for locale in pygame.system.get_pref_locales())
        return Words(language or system_language(preferred))
