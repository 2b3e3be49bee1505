"""The settings page. Every change is stored at once."""

from collections.abc import Mapping

from play.buttons import Button
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.screens.options import SWITCH, choice
from play.storage.settings import LEVELS, SECONDS_PER_MOVE
from play.wording import LANGUAGES

_SPEEDS: Mapping[object, str] = {speed: f"speed_{speed}" for speed in SECONDS_PER_MOVE}
_LANGUAGES: Mapping[object, str] = {
    code: f"language_{code or 'system'}" for code in (None, *LANGUAGES)
}
_ROWS = {
    "speed": (Box(230, 420, 380, 48), _SPEEDS),
    "language": (Box(230, 500, 380, 48), _LANGUAGES),
    "sound": (Box(230, 580, 251, 48), SWITCH),
    "full_screen": (Box(230, 660, 251, 48), SWITCH),
    "meld_marks": (Box(980, 420, 220, 48), SWITCH),
    "browse_piles": (Box(980, 500, 220, 48), SWITCH),
    "shapes": (Box(980, 580, 220, 48), SWITCH),
}


def _opponent_row(index: int) -> Box:
    return Box(230, 174 + 66 * index, 970, 48)


class SettingsPage(Page):
    title = "settings"

    def buttons(self) -> list[Button]:
        buttons = []
        seated = self.app.settings.opponents
        for i in range(3):
            levels: Mapping[object, str] = {
                (*seated[:i], level, *seated[i + 1 :]): f"level_{level}" for level in LEVELS
            }
            row = choice(self.app, "opponents", _opponent_row(i), levels)
            buttons += [button._replace(name=f"{button.name}:{i + 1}") for button in row]
        for setting, (box, labels) in _ROWS.items():
            buttons += choice(self.app, setting, box, labels)
        return buttons + super().buttons()

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words("opponents"), Box(80, 120, 300, 42), 22, theme.GOLD, "left")
        canvas.text(words("opponents_note"), Box(600, 120, 600, 42), 17, theme.MUTED, "right")
        for i in range(3):
            label = _opponent_row(i)._replace(x=80, w=140)
            canvas.text(words(f"chair_{i + 1}"), label, 20, theme.CHAIR_COLOURS[i + 1], "left")
        canvas.slab(Box(80, 386, 1120, 1.5), 0, theme.RULE)
        for setting, (box, _) in _ROWS.items():
            left = 80 if box.x < 640 else 680
            label = box._replace(x=left, w=box.x - left - 10)
            canvas.text(words(setting), label, 20, theme.CREAM, "left")
        paint_groups(canvas, [["R7", "Y7", "B7", "K7"]], Box(980, 650, 220, 76), 52, centred=True)
