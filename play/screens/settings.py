"""The settings page: the company, the table and the switches. Every change is stored at once."""

from collections.abc import Mapping
from functools import partial
from unicodedata import normalize

from play.buttons import Button, Style
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.furniture import paint_swatch
from play.paint.portraits import paint_portrait
from play.screens.base import Page
from play.screens.chips import SWITCH, choice
from play.storage.settings import LONGEST_NAME, PORTRAITS, SECONDS_PER_MOVE
from play.wording import LANGUAGES

_SEATS = Box(80, 120, 1120, 218).columns(4, 16)
_TABLES = dict(
    zip(theme.TABLES, Box(80, 354, 1120, 140).columns(len(theme.TABLES), 16), strict=True)
)
_SPEEDS: Mapping[object, str] = {speed: f"speed_{speed}" for speed in SECONDS_PER_MOVE}
_LANGUAGES: Mapping[object, str] = {
    code: f"language_{code or 'system'}" for code in (None, *LANGUAGES)
}
_LEFT = {"speed": _SPEEDS, "language": _LANGUAGES, "sound": SWITCH, "full_screen": SWITCH}
_RIGHT = ("assisted", "confirm", "meld_marks", "browse_piles", "shapes")
_ROWS = {
    **{name: (Box(230, 510 + 51 * i, 402, 43), _LEFT[name]) for i, name in enumerate(_LEFT)},
    **{name: (Box(1000, 510 + 51 * i, 200, 43), SWITCH) for i, name in enumerate(_RIGHT)},
}


def _name_box(chair: int) -> Box:
    return Box(_SEATS[chair].x + 16, _SEATS[chair].bottom - 58, _SEATS[chair].w - 32, 44)


class SettingsPage(Page):
    title = "settings"
    _naming = 0  # The chair whose name is being typed.

    def buttons(self) -> list[Button]:
        app, buttons = self.app, []
        for chair, (card, name) in enumerate(zip(_SEATS, app.names(), strict=True)):
            for step, sign, x in ((-1, "‹", card.x + 16), (1, "›", card.right - 60)):
                box, turn = Box(x, card.y + 72, 44, 48), partial(self._next_portrait, chair, step)
                buttons.append(Button(f"portrait:{chair}:{step}", box, sign, turn, repeats=True))
            editing = self.typing and self._naming == chair
            label = f"{app.settings.names[chair]}▏" if editing else f"{name}  ✎"
            rename = partial(self._rename, chair)
            style: Style = "chosen" if editing else "plain"
            buttons.append(Button(f"name:{chair}", _name_box(chair), label, rename, style))
        for table, box in _TABLES.items():
            buttons.append(Button(f"table:{table}", box, "", partial(app.change, table=table)))
        for setting, (box, labels) in _ROWS.items():
            buttons += choice(app, setting, box, labels)
        return buttons + super().buttons()

    def _next_portrait(self, chair: int, step: int) -> None:
        seated = self.app.settings.portraits
        free = [who for who in PORTRAITS if who == seated[chair] or who not in seated]
        who = free[(free.index(seated[chair]) + step) % len(free)]
        self.app.change(portraits=(*seated[:chair], who, *seated[chair + 1 :]))

    def _rename(self, chair: int) -> None:
        self.typing, self._naming = True, chair

    def write(self, text: str) -> None:
        self._set_name(
            self.app.settings.names[self._naming] + "".join(filter(str.isprintable, text))
        )

    def key(self, key: str) -> None:
        if self.typing and key == "backspace":
            self._set_name(self.app.settings.names[self._naming][:-1])
        elif key in ("return", "escape", "tab", "shift+tab"):
            self.typing = False

    def _set_name(self, name: str) -> None:
        names = list(self.app.settings.names)
        names[self._naming] = normalize("NFC", name).lstrip()[:LONGEST_NAME]
        self.app.change(names=tuple(names))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, settings = self.app.words, self.app.settings
        for chair, card in enumerate(_SEATS):
            canvas.slab(card, 14, theme.GLINT)
            where = Box(card.x, card.y + 6, card.w, 26)
            canvas.text(words(f"sits_{chair}"), where, 16, theme.CHAIR_COLOURS[chair])
            face = Box.around((card.centre[0], card.y + 94), 116, 116)
            paint_portrait(canvas, face, settings.portraits[chair])
        if self.typing:
            canvas.text(words("naming"), Box(330, 44, 720, 44), 17, theme.MUTED, "right")
        for setting, (box, _) in _ROWS.items():
            left = 80 if setting in _LEFT else 664
            label = box._replace(x=left, w=box.x - left - 10)
            canvas.text(words(setting), label, 19, theme.CREAM, "left")

    def paint_over(self, canvas: Canvas) -> None:
        for table, box in _TABLES.items():
            chosen = table == self.app.settings.table
            paint_swatch(canvas, Box(box.x + 6, box.y + 6, box.w - 12, 96), theme.TABLES[table])
            label = Box(box.x, box.bottom - 36, box.w, 32)
            canvas.text(
                self.app.words(f"table_{table}"), label, 19, theme.GOLD if chosen else theme.CREAM
            )
            if chosen:
                canvas.ring(box, 11, theme.GOLD, 3)
