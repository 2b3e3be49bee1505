"""The end of a hand: who won, how, with which tiles, and what it did to the scores."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from itertools import chain, zip_longest

from okey_env import records
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups, row_poses
from play.screens.base import Dialog
from play.screens.daily import DailyPage
from play.screens.deal import DealPage
from play.screens.luck import LuckPage
from play.screens.replay import ReplayScreen
from play.screens.review import ReviewPage
from play.screens.score_sheet import ScoreSheet
from play.session.scores import RackRow, ScoreCard, Shelf, Summary
from play.session.status import plates
from play.table.layout import CHAIRS
from play.wording import signed

_SHELF = Box(150, 198, 980, 142)
_TILE_SECONDS = 0.035  # The winner's tiles are turned up one after another.
_COUNT_SECONDS = 0.9  # Then the scores run to their new values.


class ResultDialog(Dialog):
    def __init__(self, app: App, host: Host, fresh: bool = False) -> None:
        """Only a `fresh` result is played out with motion and sound."""
        super().__init__(app)
        self._host = host
        session = self._session = host.session
        self._game = session.ended
        self._outcome = self._game.outcome
        self._worded: dict[str, Summary] = {}  # By language.
        self._scored = bool(self._summary.cards or self._summary.rows)
        self.panel = Box(130, 62, 1020, 700 if self._scored else 488)
        self._opened_at = app.clock() - (0 if fresh else CONFETTI_SECONDS)
        if fresh:
            drawn = self._outcome is None or self._outcome.winner is None
            app.sound("end" if drawn else "win" if session.won else "lose")

    @property
    def _summary(self) -> Summary:
        words, session = self.app.words, self._session
        if words.language not in self._worded:
            summary = GAMES[session.game_name].scoring.summary(session, self.app.names(), words)
            self._worded[words.language] = summary
        return self._worded[words.language]

    @property
    def _seconds(self) -> float:
        return self.app.clock() - self._opened_at

    def update(self) -> bool:
        return self._seconds < (CONFETTI_SECONDS if self._session.won else _COUNT_SECONDS)

    def paint_over(self, canvas: Canvas) -> None:
        if self._session.won:
            paint_confetti(canvas, self._seconds)

    def buttons(self) -> list[Button]:
        app, host, session, game = self.app, self._host, self._session, self._game
        record = records.Record(game, tuple(session.players()))
        actions: dict[str, Callable[[], None]] = {
            "review": lambda: app.open(ReviewPage(app, host)),
            "all_tiles": lambda: app.open(DealPage(app, game, session.seat)),
            "replay": lambda: app.open(ReplayScreen(app, iter([record]))),
            "same_deal": partial(app.start, lambda: host.practise(game.as_dealt())),
        }
        onward, go_on = "new_hand", partial(app.start, host.go_on)
        if game.outcome:
            actions["luck"] = lambda: app.open(LuckPage(app, host))
        if day := session.day:
            onward, go_on = "daily_compare", partial(self._open_daily, day)
        elif host.parked:
            onward = "back_to_match"
        elif session.match and session.match.over:
            onward, go_on = "match_result", partial(self._open_sheet)
        elif session.match:
            onward = "next_hand"
        if onward != "match_result" and self._scored:
            actions["score_sheet"] = self._open_sheet
        row = Box(162, self.panel.bottom - 138, 956, 46).columns(len(actions), 8)
        box = Box(490, self.panel.bottom - 76, 300, 52)
        return [
            self.button(onward, box, go_on, style="primary", keys=("return", "n")),
            *map(self.button, actions, row, actions.values()),
            Button("close", Box(1090, 78, 44, 44), "✕", app.back, "quiet", ("escape",)),
        ]

    def _open_daily(self, day: date) -> None:
        self.app.open(DailyPage(self.app, self._host, self._game, day))

    def _open_sheet(self) -> None:
        self.app.open(ScoreSheet(self.app, self._host))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        app, summary = self.app, self._summary
        self._plates = plates(self._session, app.names(), app.settings.portraits, app.words)
        if summary.chair is not None:
            portrait = self._plates[summary.chair].portrait
            paint_portrait(canvas, Box(164, 80, 104, 104), portrait, "glad")
        canvas.text(summary.who, Box(280, 78, 720, 64), 48, theme.GOLD)
        canvas.text(summary.how, Box(280, 144, 720, 38), 25)
        if summary.shelf:
            self._paint_shelf(canvas, summary.shelf)
            self._paint_notes(canvas, summary.notes, 352)
        if summary.cards:
            self._paint_cards(canvas, summary.cards)
        if summary.rows:
            self._paint_rows(canvas, summary.rows)
            self._paint_notes(
                canvas, [self._match_won()] if self._match_won() else summary.notes, 580
            )

    def _paint_shelf(self, canvas: Canvas, shelf: Shelf) -> None:
        canvas.slab(_SHELF, 14, theme.SHADE)
        poses = row_poses(shelf.groups, Box(166, 208, 948, 90), 56, centred=True)
        turned = poses[: 1 + int(self._seconds / _TILE_SECONDS)]
        tiles = zip_longest(chain(*shelf.groups), shelf.stands_for)
        for pose, (tile, face) in zip(turned, tiles, strict=False):
            canvas.tile(tile, pose)
            if face:
                canvas.tile(face, pose._replace(y=pose.y + 52, width=30))
        canvas.text(shelf.caption, Box(440, 306, 400, 26), 17, theme.MUTED)
        canvas.text(shelf.last_caption, Box.around((poses[-1].x, 314), 80, 22), 15, theme.MUTED)

    def _paint_notes(self, canvas: Canvas, notes: Sequence[str], y: float) -> None:
        seed = self._game.seed
        number = [] if seed is None else [self.app.words("deal_number", seed=seed)]
        canvas.text("   ·   ".join([*notes, *number]), Box(190, y, 900, 32), 18, theme.MUTED)

    def _match_won(self) -> str:
        words, match = self.app.words, self._session.match
        names = [self._plates[chair].name for chair in (match.winners if match else ())]
        return words("match_won", names=words.listed(names)) if names else ""

    def _counted(self, start: int, end: int) -> int:
        return round(start + (end - start) * min(1, self._seconds / _COUNT_SECONDS))

    def _paint_cards(self, canvas: Canvas, cards: Sequence[ScoreCard]) -> None:
        won = self._match_won()
        title = won or self.app.words("scores", number=len(self._session.scoreboard))
        canvas.text(title, Box(162, 392, 956, 36), 24, theme.GOLD if won else theme.CREAM)
        for chair, card in zip(CHAIRS, Box(162, 440, 956, 166).columns(4), strict=True):
            plate, colour = self._plates[chair], theme.CHAIR_COLOURS[chair]
            before, after, note = cards[chair]
            canvas.slab(card, 14, theme.GLINT)
            if after == max(each.after for each in cards):
                canvas.ring(card, 14, theme.GOLD, 2.5)
            canvas.text(plate.name, Box(card.x + 8, 450, card.w - 16, 30), 21, colour)
            paint_portrait(canvas, Box(card.x + 12, 490, 68, 68), plate.portrait, plate.mood)
            canvas.text(signed(self._counted(before, after)), Box(card.x + 82, 488, 88, 70), 50)
            if after != before:
                change = Box(card.right - 58, 507, 54, 34)
                canvas.text(signed(after - before), change, 22, theme.CORAL, "left")
            canvas.text(note, Box(card.x + 8, 572, card.w - 16, 22), 15, theme.GOLD)

    def _paint_rows(self, canvas: Canvas, rows: Sequence[RackRow]) -> None:
        words, match = self.app.words, self._session.match
        columns = {"this_hand": [row.score for row in rows]}
        if match:
            columns["side_total" if match.partners else "total"] = list(match.scores)
        lefts = [1118 - 120 * (len(columns) - i) for i in range(len(columns))]
        for left, key in zip(lefts, columns, strict=True):
            canvas.text(words(key), Box(left, 188, 114, 24), 15, theme.MUTED, "right")
        for chair, (plate, row) in enumerate(zip(self._plates, rows, strict=True)):
            box = Box(154, 216 + 90 * chair, 972, 82)
            canvas.slab(box, 12, theme.GLINT)
            paint_portrait(canvas, Box(162, box.y + 9, 64, 64), plate.portrait, plate.mood)
            name, colour = Box(234, box.y + 14, 130, 28), theme.CHAIR_COLOURS[chair]
            canvas.text(plate.name, name, 19, colour, "left")
            canvas.text(row.state, name.moved(0, 28), 15, theme.MUTED, "left")
            room = Box(368, box.y, lefts[0] - 340, box.h)
            if row.tiles:
                paint_groups(canvas, [row.tiles], room, 40)
            else:
                canvas.ring(box, 12, theme.GOLD, 2.5)
                canvas.text(words("shout_finished"), room, 26, theme.GOLD, "left")
            for left, (key, figures) in zip(lefts, columns.items(), strict=True):
                ink = theme.CORAL if row.score > 0 else theme.GREEN
                figure = signed(self._counted(figures[chair] - row.score, figures[chair]))
                ink = ink if key == "this_hand" else theme.CREAM
                canvas.text(figure, Box(left, box.y + 16, 114, 40), 28, ink, "right")
            canvas.text(row.note, Box(lefts[0] + 14, box.y + 57, 100, 20), 13, theme.MUTED, "right")
