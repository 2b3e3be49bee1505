"""After a hand: every rack and the stock, so that the player can check the deal."""

from itertools import chain
from typing import NamedTuple

from okey_env.rules.game import AnyGame
from play.app import App
from play.games import GAMES, table_of
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups, paint_mark
from play.screens.base import Page
from play.table.layout import CHAIRS, Pose
from play.table.rack import Groups
from play.table.scene import rack_face
from play.table.views import SeatView
from play.wording import Message

_STOCK_COLUMNS = 24


class _Holding(NamedTuple):
    melds: Groups
    loose: list[str]
    laid: Groups  # On the table.
    standing: Message


def _holding(view: SeatView) -> _Holding:
    melds, loose = table_of(view.rules).grouped(view)
    standing, laid = GAMES[view.rules].scoring.holding(view)
    return _Holding(melds, list(chain(*loose)), laid, standing)


class DealPage(Page):
    title = "all_tiles"
    tabs = ("at_the_end", "as_dealt")

    def __init__(self, app: App, game: AnyGame, seat: int) -> None:
        super().__init__(app)
        self._seat, self._view = seat, game.view(seat)
        self._positions = (game, game.as_dealt())
        self._holdings = [
            [_holding(at.view((seat + chair) % 4)) for chair in CHAIRS] for at in self._positions
        ]

    def _faces(self, groups: Groups) -> Groups:
        return [[rack_face(tile, self._view) for tile in group] for group in groups]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, game, view = self.app.words, self._positions[self.tab], self._view
        pitch = 92 if len(self._positions[1].stock) > _STOCK_COLUMNS else 110
        for chair, holding in enumerate(self._holdings[self.tab]):
            self._paint_holding(
                canvas, Box(80, 118 + pitch * chair, 1020, pitch - 8), chair, holding
            )
        for key, tile, y in (("indicator", view.indicator, 124), ("okey", view.okey, 308)):
            canvas.text(words(key), Box(1106, y, 108, 26), 17, theme.MUTED)
            canvas.tile(tile, Pose(1160, y + 80, 62))
        stock, top = game.stock, 124 + 4 * pitch
        title = words("stock_order", count=len(stock))
        canvas.text(title, Box(80, top, 800, 32), 20, theme.CREAM, "left")
        for line, first in enumerate(range(0, len(stock), _STOCK_COLUMNS)):
            tiles = self._faces([stock[first : first + _STOCK_COLUMNS]])
            paint_groups(canvas, tiles, Box(80, top + 38 + 70 * line, 1120, 66), 44)
        number = words("deal_unnumbered" if game.seed is None else "deal_number", seed=game.seed)
        canvas.text(number, Box(80, 686, 1120, 34), 22, theme.GOLD, "left")
        if game.seed is not None:
            flags = [*game.variant.flags(), f"--seed {game.seed}"]
            fair = words("deal_fair_opener" if self._seat else "deal_fair", flags=" ".join(flags))
            canvas.text(fair, Box(80, 720, 1120, 46), 17, theme.MUTED, "left")

    def _paint_holding(self, canvas: Canvas, row: Box, chair: int, holding: _Holding) -> None:
        canvas.slab(row, 12, theme.GLINT)
        middle, colour = row.centre[1], theme.CHAIR_COLOURS[chair]
        paint_portrait(canvas, Box(88, middle - 26, 52, 52), self.app.settings.portraits[chair])
        canvas.text(self.app.names()[chair], Box(148, middle - 28, 118, 28), 18, colour, "left")
        standing = self.app.words.say(holding.standing)
        canvas.text(standing, Box(148, middle, 118, 38), 15, theme.MUTED, "left")
        room, width = Box(272, row.y - 2, 818, row.h), 47
        if holding.laid:
            table = Box(room.x - 6, row.y + 54, room.w + 12, 44)
            canvas.slab(table, 8, theme.SHADE)
            paint_groups(canvas, self._faces(holding.laid), table.inset(6, 0), 29)
            room, width = room._replace(y=row.y + 2, h=46), 31
        poses = paint_groups(canvas, self._faces([*holding.melds, holding.loose]), room, width)
        for meld in holding.melds:
            paint_mark(canvas, poses[0], poses[len(meld) - 1])
            del poses[: len(meld)]
