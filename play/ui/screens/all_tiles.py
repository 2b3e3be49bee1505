"""`AllTilesTab` shows every rack and the stock, so that the player can check the deal."""

from functools import partial
from itertools import chain
from typing import NamedTuple

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.turns import SEATS
from okey_env.util.words import Message
from play.assets import theme
from play.games import GAMES, presenter_of
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import Pose
from play.table.rack import Groups
from play.table.scene import by_chair, rack_faces
from play.table.views import SeatView
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups, paint_mark
from play.ui.screens.study_tab import StudyTab

_STOCK_COLUMNS = 24
_FIRST_ROW_TOP = 118
_DEAL_NUMBER = Box(80, 696, 560, 34)
_DEAL_NOTE = Box(80, 730, 580, 30)
_MOMENT_BUTTON = Box(680, 708, 276, 48)
_SAME_DEAL_BUTTON = Box(968, 708, 232, 48)


class _Holding(NamedTuple):
    """All of one player's tiles."""

    melds: Groups
    loose: list[str]
    on_board: Groups
    standing: Message


def _holding(view: SeatView) -> _Holding:
    melds, loose = presenter_of(view.game_name).best_groups(view)
    standing, on_board = GAMES[view.game_name].scoring.describe_rack(view)
    return _Holding(melds, list(chain(*loose)), on_board, standing)


class AllTilesTab(StudyTab):
    def open(self) -> None:
        game = self.session.finished_game
        dealt = game.as_dealt()
        seat = self.session.seat
        self._moment = "at_the_end"
        self._view = game.view(seat)
        self._positions = {"at_the_end": game, "as_dealt": dealt}
        self._holdings = {
            moment: [_holding(position.view(each)) for each in by_chair(range(SEATS), seat)]
            for moment, position in self._positions.items()
        }
        # A long stock needs a second row, for which the racks make room.
        self._row_pitch = 92 if len(dealt.stock) > _STOCK_COLUMNS else 110

    def buttons(self) -> list[Button]:
        words = self.app.words
        other = "as_dealt" if self._moment == "at_the_end" else "at_the_end"
        return [
            Button(other, _MOMENT_BUTTON, words(f"show_{other}"), partial(self._show, other)),
            Button("same_deal", _SAME_DEAL_BUTTON, words("same_deal"), self._play_again),
        ]

    def _show(self, moment: str) -> None:
        self._moment = moment

    def _play_again(self) -> None:
        self.practise(self.session.finished_game.as_dealt())

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        game = self._positions[self._moment]
        for chair, holding in enumerate(self._holdings[self._moment]):
            row = Box(80, _FIRST_ROW_TOP + self._row_pitch * chair, 1020, self._row_pitch - 8)
            self._paint_player(canvas, row, chair, holding.standing)
            self._paint_tiles(canvas, row, holding)
        for key, tile, y in (
            ("indicator", self._view.indicator, 124),
            ("okey", self._view.okey, 308),
        ):
            canvas.text(words(key), Box(1106, y, 108, 26), 17, theme.MUTED)
            canvas.tile(tile, Pose(1160, y + 80, 62))
        self._paint_stock(canvas, game.stock)
        self._paint_number(canvas, game)

    def _paint_player(self, canvas: Canvas, row: Box, chair: int, standing: Message) -> None:
        app = self.app
        middle = row.centre_y
        canvas.slab(row, 12, theme.GLINT)
        paint_portrait(canvas, Box(88, middle - 26, 52, 52), app.settings.portraits[chair])
        name = app.player_names()[chair]
        canvas.text(name, Box(148, middle - 28, 118, 28), 18, theme.CHAIR_COLOURS[chair], "left")
        canvas.text(app.words.say(standing), Box(148, middle, 118, 38), 15, theme.MUTED, "left")

    def _paint_tiles(self, canvas: Canvas, row: Box, holding: _Holding) -> None:
        """Paint a rack with its melds marked, and below it any melds that the player has laid."""
        room = Box(272, row.y - 2, 818, row.h)
        tile_width = 47
        if holding.on_board:
            board = Box(room.x - 6, row.y + 54, room.w + 12, 44)
            canvas.slab(board, 8, theme.SHADE)
            paint_groups(canvas, rack_faces(holding.on_board, self._view), board.inset(6, 0), 29)
            room = room._replace(y=row.y + 2, h=46)
            tile_width = 31
        faces = rack_faces([*holding.melds, holding.loose], self._view)
        poses = paint_groups(canvas, faces, room, tile_width)
        first = 0
        for meld in holding.melds:
            paint_mark(canvas, poses[first], poses[first + len(meld) - 1])
            first += len(meld)

    def _paint_stock(self, canvas: Canvas, stock: tuple[str, ...]) -> None:
        top = _FIRST_ROW_TOP + SEATS * self._row_pitch + 6
        title = self.app.words("stock_order", count=len(stock))
        canvas.text(title, Box(80, top, 800, 32), 20, theme.CREAM, "left")
        for line, first in enumerate(range(0, len(stock), _STOCK_COLUMNS)):
            faces = rack_faces([stock[first : first + _STOCK_COLUMNS]], self._view)
            paint_groups(canvas, faces, Box(80, top + 38 + 70 * line, 1120, 66), 44)

    def _paint_number(self, canvas: Canvas, game: AnyGame) -> None:
        words = self.app.words
        number = words("deal_unnumbered" if game.seed is None else "deal_number", seed=game.seed)
        canvas.text(number, _DEAL_NUMBER, 22, theme.GOLD, "left")
        if game.seed is not None:
            canvas.text(words("deal_fair"), _DEAL_NOTE, 17, theme.MUTED, "left")
