"""How to play either game: the rules with examples, the controls, and the points."""

from collections.abc import Sequence

from play.app import App
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.table.motion import BLANK

_BODY = Box(80, 120, 1120, 636)
# Each row is a key of the wording and its picture: groups of tiles, in which "*" is an okey.
_MELDS = {
    "help_run": "B4 B5 B6 B7, R12 R13 R1",
    "help_group": "R9 Y9 K9, R3 Y3 B3 K3",
    "help_pairs": "Y5 Y5, K11 K11, B2 B2",
    "help_okey": "K6 * K8, R10 B10 *",
    "help_joker": "J",
}
_EXAMPLES = {
    "help_rules": ("help_goal", _MELDS),
    "help_rules_101": (
        "help_goal_101",
        {
            "help_run_101": "B4 B5 B6 B7, R1 R2 R3",
            "help_group": _MELDS["help_group"],
            "help_value": "K10 K11 K12, Y8 * Y10",
            "help_okey": _MELDS["help_okey"],
            "help_joker": _MELDS["help_joker"],
        },
    ),
    "help_opening": (
        "help_opening_about",
        {
            "help_open_melds": "R13 Y13 K13, B9 B10 B11, Y10 Y11 Y12",
            "help_open_pairs": "R2 R2, Y5 Y5, B7 B7, K9 K9, R12 *",
            "help_add": "B9 B10 B11, B12",
            "help_swap": "K6 * K8, K7",
            "help_take_101": "R5, R6 R7",
        },
    ),
}
_TABS = {
    "classic": ("help_rules", "help_controls", "help_points"),
    "101": ("help_rules_101", "help_opening", "help_controls", "help_points"),
}
_CONTROLS = {
    "classic": ("draw", "take", "put_back", "discard", "move", "sort", "finish", "hint"),
    "101": ("draw", "take", "open", "add", "take_back", "discard", "move", "sort", "hint"),
}
_FIGURES = {
    "classic": {"melds": "2", "pairs": "4", "okey": "4", "pairs_okey": "8"},
    "101": {"winner": "−101", "rack": "1 + 7 + 9", "closed": "202", "penalty": "+101"},
}
_SCORING = {
    "classic": ("help_match", "help_showing", "help_coloured", "help_partners", "help_drawn"),
    "101": ("help_factor", "help_end_101", "help_match_101", "help_rising", "help_partners_101"),
}


def example_tiles(picture: str) -> list[list[str]]:
    return [[BLANK if t == "*" else t for t in group.split()] for group in picture.split(",")]


def _rows(top: float, bottom: float, count: int) -> Sequence[Box]:
    pitch = (bottom - top + 8) / count
    return [Box(_BODY.x, top + i * pitch, _BODY.w, pitch - 8) for i in range(count)]


class HelpPage(Page):
    title = "how_to_play"

    def __init__(self, app: App, rules: str = "classic") -> None:
        super().__init__(app)
        self._rules, self.tabs = rules, _TABS[rules]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        if (tab := self.tabs[self.tab]) in _EXAMPLES:
            self._examples(canvas, *_EXAMPLES[tab])
        elif tab == "help_controls":
            self._controls(canvas)
        else:
            self._points(canvas)

    def _examples(self, canvas: Canvas, lead: str, examples: dict[str, str]) -> None:
        words = self.app.words
        canvas.text(words(lead), _BODY._replace(h=96), 22, theme.CREAM, "left")
        for row, key in zip(_rows(228, _BODY.bottom, len(examples)), examples, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            paint_groups(canvas, example_tiles(examples[key]), row._replace(x=100, w=430), 52)
            canvas.text(words(key), row._replace(x=552, w=632), 19, theme.CREAM, "left")

    def _controls(self, canvas: Canvas) -> None:
        words, names = self.app.words, _CONTROLS[self._rules]
        canvas.text(words("help_mouse"), Box(280, 112, 500, 34), 18, theme.MUTED, "left")
        canvas.text(words("help_keys"), Box(940, 112, 250, 34), 18, theme.MUTED, "left")
        for row, name in zip(_rows(150, 712, len(names)), names, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(words(f"do_{name}"), row._replace(x=100, w=170), 20, theme.GOLD, "left")
            canvas.text(words(f"how_{name}"), row._replace(x=280, w=640), 18, theme.CREAM, "left")
            canvas.text(words(f"keys_{name}"), row._replace(x=940, w=250), 18, theme.CREAM, "left")
        canvas.text(words("help_more_keys"), Box(80, 718, 1120, 46), 17, theme.MUTED)

    def _points(self, canvas: Canvas) -> None:
        words, figures, notes = self.app.words, _FIGURES[self._rules], _SCORING[self._rules]
        for card, kind in zip(
            _BODY._replace(h=190).columns(len(figures), 16), figures, strict=True
        ):
            canvas.slab(card, 14, theme.GLINT)
            size = 64 if len(figures[kind]) < 3 else 44
            canvas.text(figures[kind], card._replace(h=96), size, theme.GOLD)
            canvas.text(words(f"points_{kind}"), Box(card.x + 12, 206, card.w - 24, 96), 18)
        for row, key in zip(_rows(326, _BODY.bottom, len(notes)), notes, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(words(key), row.inset(22, 0), 19, theme.CREAM, "left")
