"""After a hand: every rack and the stock, so that the player can check the deal."""

from itertools import chain

from okey_env import Game, records
from play.app import App
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups, paint_mark
from play.screens.base import Page
from play.table.arranging import analysed, grouped
from play.table.layout import Pose
from play.table.scene import chair_names, rack_face

_STOCK_COLUMNS = 24


class DealPage(Page):
    title = "all_tiles"
    tabs = ("at_the_end", "as_dealt")

    def __init__(self, app: App, game: Game, seat: int) -> None:
        super().__init__(app)
        self._seat = seat
        self._positions = (game, next(records.positions(game)))
        views = [[at.view((seat + chair) % 4) for chair in range(4)] for at in self._positions]
        self._racks = [
            [(view, *grouped(view), analysed(view).distance) for view in row] for row in views
        ]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, game = self.app.words, self._positions[self.tab]
        for chair, (view, melds, loose, distance) in enumerate(self._racks[self.tab]):
            row = Box(80, 118 + 92 * chair, 1004, 84)
            canvas.slab(row, 12, theme.GLINT)
            name, colour = chair_names(words)[chair], theme.CHAIR_COLOURS[chair]
            canvas.text(name, Box(96, row.y + 14, 130, 30), 21, colour, "left")
            needs = words("distance", distance=distance) if distance else words("complete")
            canvas.text(needs, Box(96, row.y + 44, 130, 24), 16, theme.MUTED, "left")
            groups = [*melds, list(chain(*loose))]
            faces = [[rack_face(tile, view) for tile in group] for group in groups]
            poses = paint_groups(canvas, faces, Box(232, row.y - 2, 838, row.h), 47)
            for meld in melds:
                paint_mark(canvas, poses[0], poses[len(meld) - 1])
                del poses[: len(meld)]
        for key, tile, y in (("indicator", view.indicator, 124), ("okey", view.okey, 308)):
            canvas.text(words(key), Box(1096, y, 108, 26), 17, theme.MUTED)
            canvas.tile(tile, Pose(1150, y + 80, 62))
        stock = game.stock
        title = words("stock_order", count=len(stock))
        canvas.text(title, Box(80, 492, 800, 32), 20, theme.CREAM, "left")
        for line, first in enumerate(range(0, len(stock), _STOCK_COLUMNS)):
            tiles = [rack_face(tile, view) for tile in stock[first : first + _STOCK_COLUMNS]]
            paint_groups(canvas, [tiles], Box(80, 530 + 70 * line, 1120, 66), 44)
        number = words("deal_unnumbered" if game.seed is None else "deal_number", seed=game.seed)
        canvas.text(number, Box(80, 686, 1120, 34), 22, theme.GOLD, "left")
        if game.seed is not None:
            fair = words("deal_fair_opener" if self._seat else "deal_fair", seed=game.seed)
            canvas.text(fair, Box(80, 720, 1120, 42), 17, theme.MUTED, "left")
