"""`Button` describes a button as plain data, which the app paints and presses."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from play.table.geometry import Box

Style = Literal["plain", "primary", "chosen", "quiet"]


class Count(NamedTuple):
    """A figure on a button, which stays bright while the button is dim."""

    text: str
    share: float = 0.0  # How much of what is needed has been reached. A bar shows this share.
    enough: bool = False
    note: str = ""  # This is a smaller line under the figure.
    note_is_good: bool = False


class Button(NamedTuple):
    """A button. Above its label it may show some `tiles`, one large `sign`, or a `counter`."""

    name: str  # No two buttons of a screen have the same name.
    box: Box
    label: str
    action: Callable[[], object]
    style: Style = "plain"
    keys: tuple[str, ...] = ()
    enabled: bool = True  # A dim button still runs its action, so that the action can say why not.
    tiles: tuple[str, ...] = ()
    sign: str = ""
    counter: Count | None = None
    repeats: bool = False  # Both clicks of a double click count.
