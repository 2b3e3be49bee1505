"""`SettingsPage` sets the company, the table and the switches. Every change is stored at once."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

from okey_env.util.words import LANGUAGES
from play.assets import theme
from play.storage.settings import MAX_NAME_CHARS, PORTRAITS, SECONDS_PER_MOVE
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import CHAIRS
from play.ui.paint.canvas import Canvas
from play.ui.paint.furniture import paint_swatch
from play.ui.paint.portraits import paint_portrait
from play.ui.screens.base import Page
from play.ui.screens.chips import SWITCH, setting_chips

_NAMING_NOTE = Box(330, 44, 720, 44)
_CHAIR_CARDS = Box(80, 120, 1120, 218).columns(4, 16)
_TABLE_CARDS = dict(
    zip(theme.TABLES, Box(80, 354, 1120, 140).columns(len(theme.TABLES), 16), strict=True)
)

_TOGGLE_WIDTH = 130

_SPEED_KEYS: Mapping[object, str] = {speed: f"speed_{speed}" for speed in SECONDS_PER_MOVE}
_LANGUAGE_KEYS: Mapping[object, str] = {
    code: f"language_{code or 'system'}" for code in (None, *LANGUAGES)
}
_LEFT_COLUMN = {
    "speed": _SPEED_KEYS,
    "language": _LANGUAGE_KEYS,
    "sound": SWITCH,
    "table_talk": SWITCH,
    "full_screen": SWITCH,
}
_RIGHT_COLUMN = dict.fromkeys(
    ("assisted", "confirm", "meld_marks", "browse_piles", "shapes"), SWITCH
)


class _Row(NamedTuple):
    setting: str
    keys: Mapping[object, str]  # The wording's key for each value.
    label: Box
    chips: Box


def _column(settings: Mapping[str, Mapping[object, str]], left: float, chips: Box) -> list[_Row]:
    """Return a row for each setting, given where the labels begin and the first row's chips."""
    rows = []
    for number, (setting, keys) in enumerate(settings.items()):
        box = chips.moved(0, 51 * number)
        rows.append(_Row(setting, keys, box._replace(x=left, w=box.x - left - 10), box))
    return rows


_ROWS = [
    *_column(_LEFT_COLUMN, 80, Box(230, 510, 402, 43)),
    *_column(_RIGHT_COLUMN, 664, Box(1000, 510, 200, 43)),
]


def _name_box(chair: int) -> Box:
    card = _CHAIR_CARDS[chair]
    return Box(card.x + 16, card.bottom - 58, card.w - 32, 44)


class SettingsPage(Page):
    title = "settings"
    _chair_being_named = 0

    def buttons(self) -> list[Button]:
        app = self.app
        buttons = []
        for chair in CHAIRS:
            buttons += [*self._portrait_buttons(chair), self._name_button(chair)]
        for table, box in _TABLE_CARDS.items():  # `paint_over` paints on these blank buttons.
            choose = partial(app.change_settings, table=table)
            buttons.append(Button(f"table:{table}", box, "", choose))
        for row in _ROWS:
            if row.keys is SWITCH:
                buttons.append(self._toggle(row.setting, row.chips))
            else:
                buttons += setting_chips(app, row.setting, row.chips, row.keys)
        return buttons + super().buttons()

    def _toggle(self, setting: str, room: Box) -> Button:
        """Return a button that shows whether a setting is on. It is named for what a press sets."""
        is_on = getattr(self.app.settings, setting)
        return Button(
            f"{setting}:{SWITCH[not is_on]}",
            room._replace(x=room.right - _TOGGLE_WIDTH, w=_TOGGLE_WIDTH),
            self.app.words(SWITCH[is_on]),
            partial(self.app.change_settings, **{setting: not is_on}),
            "chosen" if is_on else "quiet",
        )

    def _portrait_buttons(self, chair: int) -> list[Button]:
        card = _CHAIR_CARDS[chair]
        buttons = []
        for step, sign, x in ((-1, "‹", card.x + 16), (1, "›", card.right - 60)):
            box = Box(x, card.y + 72, 44, 48)
            change = partial(self._step_portrait, chair, step)
            buttons.append(Button(f"portrait:{chair}:{step}", box, sign, change, repeats=True))
        return buttons

    def _step_portrait(self, chair: int, step: int) -> None:
        """Give a chair the next or the previous portrait that no other chair has."""
        seated = self.app.settings.portraits
        free = [each for each in PORTRAITS if each == seated[chair] or each not in seated]
        portrait = free[(free.index(seated[chair]) + step) % len(free)]
        self.app.settings_file.edit(lambda settings: settings.with_portrait(chair, portrait))

    def _name_button(self, chair: int) -> Button:
        box = _name_box(chair)
        start_naming = partial(self._start_naming, chair)
        if self.text_field == box:
            typed = self.app.settings.names[chair]
            return Button(f"name:{chair}", box, f"{typed}▏", start_naming, "chosen")
        return Button(f"name:{chair}", box, f"{self.app.player_names()[chair]}  ✎", start_naming)

    def _start_naming(self, chair: int) -> None:
        self.text_field = _name_box(chair)
        self._chair_being_named = chair

    @property
    def _typed_name(self) -> str:
        return self.app.settings.names[self._chair_being_named]

    def type_text(self, text: str) -> None:
        # Persian keeps two letters apart with an invisible character, and a space does the same.
        printable = "".join(filter(str.isprintable, text.replace("\N{ZERO WIDTH NON-JOINER}", " ")))
        self._set_name(self._typed_name + printable)

    def key(self, key: str) -> None:
        if self.text_field and key == "backspace":
            self._set_name(self._typed_name[:-1])
        elif key in ("return", "escape", "tab", "shift+tab"):
            self.text_field = None

    def _set_name(self, typed: str) -> None:
        chair = self._chair_being_named
        name = normalize("NFC", typed).lstrip()[:MAX_NAME_CHARS]
        self.app.settings_file.edit(lambda settings: settings.with_name(chair, name))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        for chair, card in enumerate(_CHAIR_CARDS):
            canvas.slab(card, 14, theme.GLINT)
            heading = Box(card.x, card.y + 6, card.w, 26)
            canvas.text(words(f"sits_{chair}"), heading, 16, theme.CHAIR_COLOURS[chair])
            face = Box.around((card.centre_x, card.y + 94), 116, 116)
            paint_portrait(canvas, face, self.app.settings.portraits[chair])
        if self.text_field:
            canvas.text(words("naming"), _NAMING_NOTE, 17, theme.MUTED, "right")
        for row in _ROWS:
            canvas.text(words(row.setting), row.label, 19, theme.CREAM, "left")

    def paint_over(self, canvas: Canvas) -> None:
        for table, card in _TABLE_CARDS.items():
            is_chosen = table == self.app.settings.table
            paint_swatch(canvas, Box(card.x + 6, card.y + 6, card.w - 12, 96), theme.TABLES[table])
            label = Box(card.x, card.bottom - 36, card.w, 32)
            ink = theme.GOLD if is_chosen else theme.CREAM
            canvas.text(self.app.words(f"table_{table}"), label, 19, ink)
            if is_chosen:
                canvas.ring(card, 11, theme.GOLD, 3)
