"""Browsing the four piles. All of it is public, and could have been remembered."""

from okey_env import View
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Dialog
from play.table.scene import by_chair, chair_names


class PilesDialog(Dialog):
    panel = Box(160, 62, 960, 488)

    def __init__(self, app: App, view: View) -> None:
        super().__init__(app)
        self._piles = by_chair(view.piles, view.seat)

    def buttons(self) -> list[Button]:
        keys = ("escape", "v", "return")
        return [self.button("close", Box(960, 82, 130, 44), self.app.back, keys=keys)]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words("piles"), Box(192, 80, 600, 46), 30, theme.GOLD, "left")
        canvas.text(words("piles_note"), Box(192, 126, 700, 28), 17, theme.MUTED, "left")
        for chair, (name, pile) in enumerate(zip(chair_names(words), self._piles, strict=True)):
            row = Box(192, 168 + 90 * chair, 896, 82)
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(name, row._replace(x=208, w=100), 20, theme.CHAIR_COLOURS[chair], "left")
            paint_groups(canvas, [pile], row._replace(x=316, w=756), 48)
