"""The four piles, and what each player took. All of it is public, and could be remembered."""

from okey_env.rules.view import BaseView
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups
from play.screens.base import Dialog
from play.table.scene import by_chair

_THROWN, _TAKEN = Box(286, 0, 592, 0), Box(898, 0, 276, 0)


class PilesDialog(Dialog):
    panel = Box(70, 30, 1140, 516)  # The rack stays in view below it.

    def __init__(self, app: App, view: BaseView) -> None:
        super().__init__(app)
        self._piles = by_chair(view.piles, view.seat)
        self._taken = by_chair(view.taken, view.seat)

    def buttons(self) -> list[Button]:
        keys = ("escape", "v", "return")
        return [self.button("close", Box(1056, 48, 130, 44), self.app.back, keys=keys)]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words("piles"), Box(102, 46, 600, 46), 30, theme.GOLD, "left")
        for key, column in (("piles_thrown", _THROWN), ("piles_taken", _TAKEN)):
            canvas.text(words(key), column._replace(y=108, h=30), 17, theme.MUTED, "left")
        for chair, name in enumerate(self.app.names()):
            row = Box(94, 144 + 96 * chair, 1092, 88)
            canvas.slab(row, 12, theme.GLINT)
            canvas.slab(Box(_TAKEN.x - 10, row.y, _TAKEN.w + 22, row.h), 12, theme.SHADE)
            paint_portrait(canvas, Box(102, row.y + 14, 60, 60), self.app.settings.portraits[chair])
            canvas.text(name, row._replace(x=170, w=112), 18, theme.CHAIR_COLOURS[chair], "left")
            for tiles, column in ((self._piles[chair], _THROWN), (self._taken[chair], _TAKEN)):
                _paint_tiles(canvas, tiles, column._replace(y=row.y, h=row.h))


def _paint_tiles(canvas: Canvas, tiles: tuple[str, ...], box: Box) -> None:
    """In two rows, where one would make them smaller than that does."""
    if box.w / max(1, len(tiles)) > 30:
        paint_groups(canvas, [tiles], box, 48)
        return
    half = (len(tiles) + 1) // 2
    for row, part in enumerate((tiles[:half], tiles[half:])):
        paint_groups(canvas, [part], Box(box.x, box.y + 2 + 42 * row, box.w, 42), 29)
