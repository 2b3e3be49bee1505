"""How to play: the rules with examples, the controls, and the points."""

from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.table.motion import BLANK

_EXAMPLES = {
    "help_run": [["B4", "B5", "B6", "B7"], ["R12", "R13", "R1"]],
    "help_group": [["R9", "Y9", "K9"], ["R3", "Y3", "B3", "K3"]],
    "help_pairs": [["Y5", "Y5"], ["K11", "K11"], ["B2", "B2"]],
    "help_okey": [["K6", BLANK, "K8"], ["R10", "B10", BLANK]],
    "help_joker": [["J"]],
}
_CONTROLS = ("draw", "take", "discard", "move", "sort", "finish", "hint")
_WORTH = {"melds": 2, "pairs": 4, "okey": 4, "pairs_okey": 8}


class HelpPage(Page):
    title = "how_to_play"
    tabs = ("help_rules", "help_controls", "help_points")

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        (self._rules, self._controls, self._points)[self.tab](canvas)

    def _rules(self, canvas: Canvas) -> None:
        words = self.app.words
        canvas.text(words("help_goal"), Box(80, 120, 1120, 96), 23, theme.CREAM, "left")
        for i, (key, groups) in enumerate(_EXAMPLES.items()):
            row = Box(80, 228 + i * 106, 1120, 96)
            canvas.slab(row, 12, theme.GLINT)
            paint_groups(canvas, groups, Box(100, row.y, 420, row.h), 52)
            canvas.text(words(key), Box(540, row.y, 640, row.h), 20, theme.CREAM, "left")

    def _controls(self, canvas: Canvas) -> None:
        words = self.app.words
        canvas.text(words("help_mouse"), Box(290, 118, 500, 36), 18, theme.MUTED, "left")
        canvas.text(words("help_keys"), Box(920, 118, 260, 36), 18, theme.MUTED, "left")
        for i, name in enumerate(_CONTROLS):
            y = 160 + i * 76
            canvas.slab(Box(80, y, 1120, 68), 12, theme.GLINT)
            canvas.text(words(f"do_{name}"), Box(100, y, 180, 68), 21, theme.GOLD, "left")
            canvas.text(words(f"how_{name}"), Box(290, y, 600, 68), 19, theme.CREAM, "left")
            canvas.text(words(f"keys_{name}"), Box(920, y, 260, 68), 19, theme.CREAM, "left")
        canvas.text(words("help_more_keys"), Box(80, 700, 1120, 56), 18, theme.MUTED)

    def _points(self, canvas: Canvas) -> None:
        words = self.app.words
        cards = Box(80, 134, 1120, 190).columns(len(_WORTH), 16)
        for card, (kind, points) in zip(cards, _WORTH.items(), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(str(points), card._replace(h=110), 68, theme.GOLD)
            canvas.text(words(f"points_{kind}"), Box(card.x + 14, 240, card.w - 28, 70), 20)
        for i, key in enumerate(("help_match", "help_showing", "help_coloured", "help_drawn")):
            row = Box(80, 344 + i * 104, 1120, 94)
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(words(key), row.inset(22, 0), 21, theme.CREAM, "left")
