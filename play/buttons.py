"""A button, as plain data."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from play.geometry import Box

Style = Literal["plain", "primary", "chosen", "quiet"]


class Count(NamedTuple):
    """A figure on a button. It stays bright while the button is dim."""

    text: str
    share: float = 0.0  # Of what is needed, as a bar.
    enough: bool = False


class Button(NamedTuple):
    name: str  # Unique on its screen.
    box: Box
    label: str
    action: Callable[[], object]
    style: Style = "plain"
    keys: tuple[str, ...] = ()
    enabled: bool = True  # Only the look: the action still runs, so that it can say why not.
    tiles: tuple[str, ...] = ()  # A little picture above the label.
    sign: str = ""  # Or a large character there.
    counter: Count | None = None  # Or a figure.
    repeats: bool = False  # Both clicks of a double click count.
