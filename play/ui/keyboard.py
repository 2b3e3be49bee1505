"""`Keyboard` turns SDL's key events into names such as "d" or "shift+left", on any layout."""

import string

import pygame

_ARROWS = ("left", "right", "up", "down")
_KEYS_THAT_REPEAT = (*_ARROWS, "tab", "backspace")
_KEYS_WITH_SHIFT = (*_ARROWS, "tab")
_COMMAND_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_GUI
# The right Alt key is AltGr on most layouts, and types letters.
_SHORTCUT_MODIFIERS = _COMMAND_MODIFIERS | pygame.KMOD_LALT
_NON_LATIN_CODES = range(0x370, 0x110000)  # This is all of Unicode from Greek on.
_SYNONYMS = {"enter": "return", "ı": "i"}
_US_KEY_AT_SCANCODE = {
    getattr(pygame, f"KSCAN_{key.upper()}"): key for key in string.ascii_lowercase + string.digits
}


class Keyboard:
    """The keyboard remembers which key is held down, so that only some keys repeat."""

    def __init__(self) -> None:
        self._held_key: str | None = None

    def press(self, event: pygame.Event) -> str | None:
        """Return the name that the app knows a KEYDOWN event by, or None if it is to be ignored."""
        name = _key_name(event)
        is_repeat = name == self._held_key
        self._held_key = name
        if is_repeat and name not in _KEYS_THAT_REPEAT:
            return None
        modifiers = getattr(event, "mod", 0)
        if name == "z" and (modifiers & _COMMAND_MODIFIERS):
            return "undo"
        if (modifiers & _SHORTCUT_MODIFIERS) or name in ("left shift", "right shift"):
            return None
        if name in _KEYS_WITH_SHIFT and (modifiers & pygame.KMOD_SHIFT):
            return f"shift+{name}"
        return name

    def release(self) -> None:
        self._held_key = None


def _key_name(event: pygame.Event) -> str:
    """Return a key's own name, or that of its place on a US keyboard if it has no Latin letter.

    The top row always gives digits, also where they need Shift, as in France.
    """
    us_key = _US_KEY_AT_SCANCODE.get(getattr(event, "scancode", 0), "")
    is_non_latin = not event.key or event.key in _NON_LATIN_CODES
    if us_key.isdigit() or (us_key and is_non_latin):
        return us_key
    name = pygame.key.name(event.key)
    if len(name) == 3 and name.startswith("["):  # pygame calls the keypad's 2 "[2]".
        return name.strip("[]")
    return _SYNONYMS.get(name, name)
