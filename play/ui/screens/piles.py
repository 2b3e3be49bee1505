"""`PilesDialog` shows the four piles and what each player took, all of which everyone has seen."""

from collections.abc import Sequence

from play.assets import theme
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.scene import by_chair, open_face
from play.table.views import SeatView
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups
from play.ui.screens.base import Dialog

_TITLE = Box(102, 46, 600, 46)
_CLOSE_BUTTON = Box(1056, 48, 130, 44)
_THROWN_HEADING = Box(286, 108, 592, 30)
_TAKEN_HEADING = Box(898, 108, 276, 30)
_ROWS = Box(94, 144, 1092, 376).rows(4)
_MIN_TILE_WIDTH_IN_ONE_ROW = 30


class PilesDialog(Dialog):
    panel = Box(70, 30, 1140, 516)  # The rack stays in view below it.

    def __init__(self, app: App, view: SeatView) -> None:
        super().__init__(app)
        piles = [[open_face(tile, view) for tile in pile] for pile in view.piles]
        taken = [[open_face(tile, view) for tile in tiles] for tiles in view.taken]
        self._piles = by_chair(piles, view.seat)
        self._taken = by_chair(taken, view.seat)

    def buttons(self) -> list[Button]:
        return [self.button("close", _CLOSE_BUTTON, self.app.back, keys=("escape", "v", "return"))]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words("piles"), _TITLE, 30, theme.GOLD, "left")
        canvas.text(words("piles_thrown"), _THROWN_HEADING, 17, theme.MUTED, "left")
        canvas.text(words("piles_taken"), _TAKEN_HEADING, 17, theme.MUTED, "left")
        for chair, (row, name) in enumerate(zip(_ROWS, self.app.player_names(), strict=True)):
            thrown = _THROWN_HEADING._replace(y=row.y, h=row.h)
            taken = _TAKEN_HEADING._replace(y=row.y, h=row.h)
            canvas.slab(row, 12, theme.GLINT)
            canvas.slab(taken._replace(x=taken.x - 10, w=taken.w + 22), 12, theme.SHADE)
            paint_portrait(canvas, Box(102, row.y + 14, 60, 60), self.app.settings.portraits[chair])
            canvas.text(name, row._replace(x=170, w=112), 18, theme.CHAIR_COLOURS[chair], "left")
            _paint_tiles(canvas, self._piles[chair], thrown)
            _paint_tiles(canvas, self._taken[chair], taken)


def _paint_tiles(canvas: Canvas, tiles: Sequence[str], box: Box) -> None:
    """Paint tiles in one row, or in two where that makes them larger."""
    if len(tiles) * _MIN_TILE_WIDTH_IN_ONE_ROW < box.w:
        paint_groups(canvas, [tiles], box, 48)
        return
    half = (len(tiles) + 1) // 2
    for row, part in zip(box.inset(0, 2).rows(2, gap=0), (tiles[:half], tiles[half:]), strict=True):
        paint_groups(canvas, [part], row, 29)
