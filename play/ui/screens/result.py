"""`ResultDialog` says who won a hand, how, with which tiles, and what that did to the scores."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, zip_longest

from play.assets import theme
from play.assets.wording import signed
from play.games import GAMES
from play.modes.host import Host
from play.modes.past_hands import hands_of
from play.session import status
from play.session.scores import RackRow, ScoreCard, Shelf, Summary
from play.session.talk import Line
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.scene import Plate, chairs_by_side
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups, row_poses
from play.ui.screens.base import Dialog
from play.ui.screens.daily import DailyPage
from play.ui.screens.score_sheet import ScoreSheet
from play.ui.screens.study import StudyPage

_PANEL_WITH_SCORES = Box(130, 62, 1020, 700)
_PANEL_WITHOUT_SCORES = _PANEL_WITH_SCORES._replace(h=468)
_CLOSE_BUTTON = Box(1090, 78, 44, 44)
_PORTRAIT = Box(164, 80, 104, 104)
_WHO = Box(280, 78, 720, 64)
_HOW = Box(280, 144, 720, 38)

_SHELF = Box(150, 198, 980, 142)
_SHELF_TILES = Box(166, 208, 948, 90)
_NOTES_UNDER_SHELF = Box(190, 352, 900, 32)
_CARDS_TITLE = Box(162, 392, 956, 36)
_CARDS = Box(162, 440, 956, 166).columns(4)

_ROWS = Box(154, 216, 972, 352).rows(4)
_LAST_FIGURE = Box(998, 188, 114, 24)  # This is the heading of the rows' last column.
_FIGURE_PITCH = 120
_NOTES_UNDER_ROWS = Box(190, 580, 900, 32)

_SECONDS_PER_TILE = 0.035  # The winner's tiles are turned up one after another.
_COUNTING_SECONDS = 0.9  # The scores take this long to run to their new values.


class ResultDialog(Dialog):
    def __init__(
        self, app: App, host: Host, fresh: bool = False, last_word: Line | None = None
    ) -> None:
        """Show the result of the host's hand. Only a `fresh` result has motion and sound."""
        super().__init__(app)
        self._host = host
        self._last_word = last_word
        self._session = host.session
        self._game = host.session.finished_game
        self._chairs = chairs_by_side(self._game.partners)
        self._summary_by_language: dict[str, Summary] = {}
        self._has_scores = bool(self._summary.cards or self._summary.rows)
        self.panel = _PANEL_WITH_SCORES if self._has_scores else _PANEL_WITHOUT_SCORES
        self._opened_at = app.clock()
        if fresh:
            app.play_sound(self._sound())
        else:
            self._opened_at -= CONFETTI_SECONDS

    def _sound(self) -> str:
        outcome = self._game.outcome
        if outcome is None or outcome.winner is None:
            return "end"
        return "win" if self._session.won else "lose"

    @property
    def _summary(self) -> Summary:
        words = self.app.words
        if words.language not in self._summary_by_language:
            scoring = GAMES[self._session.game_name].scoring
            summary = scoring.summary(self._session, self.app.player_names(), words)
            self._summary_by_language[words.language] = summary
        return self._summary_by_language[words.language]

    @property
    def _seconds(self) -> float:
        return self.app.clock() - self._opened_at

    def update(self) -> bool:
        return self._seconds < (CONFETTI_SECONDS if self._session.won else _COUNTING_SECONDS)

    # The buttons.

    def buttons(self) -> list[Button]:
        onward_key, go_onward = self._way_onward()
        study_box, onward_box = Box(330, self.panel.bottom - 76, 620, 52).columns(2, 16)
        return [
            self.button(onward_key, onward_box, go_onward, style="primary", keys=("return", "n")),
            self.button("study", study_box, self._open_study, keys=("e",)),
            Button("close", _CLOSE_BUTTON, "✕", self.app.back, "quiet", ("escape",)),
        ]

    def _way_onward(self) -> tuple[str, Callable[[], None]]:
        """Return the key and the action of the main button."""
        app = self.app
        host = self._host
        match = self._session.match
        if day := self._session.day:
            return "daily_compare", lambda: app.open(DailyPage(app, host, self._game, day))
        next_hand = partial(app.return_to_table, host.next_hand)
        if host.suspended:
            return "back_to_match", next_hand
        if match and match.over:
            return "match_result", self._open_sheet
        return ("next_hand" if match else "new_hand"), next_hand

    def _open_study(self) -> None:
        self.app.open(StudyPage(self.app, self._host, hands_of(self._session)))

    def key(self, key: str) -> None:
        if key == "y" and self._session.match:
            self._open_sheet()

    def _open_sheet(self) -> None:
        self.app.open(ScoreSheet(self.app, self._host))

    # The picture.

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        app = self.app
        summary = self._summary
        plates = status.plates(self._session, app.player_names(), app.settings.portraits, app.words)
        if summary.chair is not None:
            paint_portrait(canvas, _PORTRAIT, plates[summary.chair].portrait, "glad")
        canvas.text(summary.who, _WHO, 48, theme.GOLD)
        canvas.text(summary.how, _HOW, 25)
        if summary.shelf:
            self._paint_shelf(canvas, summary.shelf)
            self._paint_notes(canvas, summary.notes, _NOTES_UNDER_SHELF)
        if summary.cards:
            self._paint_cards(canvas, summary.cards, plates)
        if summary.rows:
            self._paint_rows(canvas, summary.rows, plates)
            if winners := self._match_winners_line():
                canvas.text(winners, _NOTES_UNDER_ROWS, 24, theme.GOLD)
            else:
                self._paint_notes(canvas, summary.notes, _NOTES_UNDER_ROWS)
        if self._last_word:
            self._paint_last_word(canvas, self._last_word)

    def _paint_last_word(self, canvas: Canvas, line: Line) -> None:
        words = self.app.words
        quote = words("talk_quote", name=self.app.player_names()[line.chair], line=line.text(words))
        box = Box(190, self.panel.bottom - 132, 900, 40)
        canvas.text(quote, box, 22, theme.CHAIR_COLOURS[line.chair])

    def paint_over(self, canvas: Canvas) -> None:
        if self._session.won:
            paint_confetti(canvas, self._seconds)

    def _paint_shelf(self, canvas: Canvas, shelf: Shelf) -> None:
        canvas.slab(_SHELF, 14, theme.SHADE)
        poses = row_poses(shelf.groups, _SHELF_TILES, 56, centred=True)
        turned_up = poses[: 1 + int(self._seconds / _SECONDS_PER_TILE)]
        tiles = zip_longest(chain(*shelf.groups), shelf.stands_for)
        for pose, (tile, face_stood_for) in zip(turned_up, tiles, strict=False):
            canvas.tile(tile, pose)
            if face_stood_for:
                canvas.tile(face_stood_for, pose._replace(y=pose.y + 52, width=30))
        canvas.text(shelf.caption, Box(440, 306, 400, 26), 17, theme.MUTED)
        canvas.text(shelf.last_caption, Box.around((poses[-1].x, 314), 80, 22), 15, theme.MUTED)

    def _paint_notes(self, canvas: Canvas, notes: Sequence[str], box: Box) -> None:
        canvas.text("   ·   ".join(notes), box, 18, theme.MUTED)

    def _match_winners_line(self) -> str:
        """Return who has won the match, or nothing if no match has just ended."""
        match = self._session.match
        if match is None or not match.winners:
            return ""
        names = [self.app.player_names()[chair] for chair in match.winners]
        return self.app.words("match_won", names=self.app.words.listed(names))

    def _running_figure(self, start: int, end: int) -> str:
        progress = min(1, self._seconds / _COUNTING_SECONDS)
        return signed(round(start + (end - start) * progress))

    def _paint_cards(
        self, canvas: Canvas, cards: Sequence[ScoreCard], plates: Sequence[Plate]
    ) -> None:
        winners = self._match_winners_line()
        title = winners or self.app.words("scores", number=len(self._session.scoreboard))
        canvas.text(title, _CARDS_TITLE, 24, theme.GOLD if winners else theme.CREAM)
        best_score = max(card.after for card in cards)
        for chair, box in zip(self._chairs, _CARDS, strict=True):
            plate = plates[chair]
            before, after, note = cards[chair]
            canvas.slab(box, 14, theme.GLINT)
            if after == best_score:
                canvas.ring(box, 14, theme.GOLD, 2.5)
            line = box.inset(8, 0)
            canvas.text(plate.name, line._replace(y=450, h=30), 21, theme.CHAIR_COLOURS[chair])
            paint_portrait(canvas, Box(box.x + 12, 490, 68, 68), plate.portrait, plate.mood)
            canvas.text(self._running_figure(before, after), Box(box.x + 82, 488, 88, 70), 50)
            if after != before:
                change = Box(box.right - 58, 507, 54, 34)
                canvas.text(signed(after - before), change, 22, theme.CORAL, "left")
            canvas.text(note, line._replace(y=572, h=22), 15, theme.GOLD)

    def _paint_rows(self, canvas: Canvas, rows: Sequence[RackRow], plates: Sequence[Plate]) -> None:
        """Paint each player's rack and its score, and in a match a column of totals."""
        match = self._session.match
        column = _LAST_FIGURE.moved(-_FIGURE_PITCH, 0) if match else _LAST_FIGURE
        canvas.text(self.app.words("this_hand"), column, 15, theme.MUTED, "right")
        for chair, box in zip(self._chairs, _ROWS, strict=True):
            self._paint_row(canvas, box, chair, rows[chair], plates[chair], column)
        if match:
            self._paint_totals(canvas, rows, match.scores)

    def _paint_totals(self, canvas: Canvas, rows: Sequence[RackRow], totals: Sequence[int]) -> None:
        """Paint one total for each side, which for partners stands beside both of their rows."""
        partners = self._game.partners
        heading = self.app.words("side_total" if partners else "total")
        canvas.text(heading, _LAST_FIGURE, 15, theme.MUTED, "right")
        side_size = 2 if partners else 1
        for first in range(0, len(_ROWS), side_size):
            chairs = self._chairs[first : first + side_size]
            top = _ROWS[first].y
            cell = _LAST_FIGURE._replace(y=top, h=_ROWS[first + side_size - 1].bottom - top)
            if partners:
                canvas.slab(
                    cell._replace(x=cell.x + 30, w=cell.w - 16), 12, canvas.look.shade(0.14)
                )
            total = totals[chairs[0]]
            before = total - sum(rows[chair].score for chair in chairs)
            canvas.text(self._running_figure(before, total), cell.moved(0, -5), 28, align="right")

    def _paint_row(
        self, canvas: Canvas, box: Box, chair: int, row: RackRow, plate: Plate, score_column: Box
    ) -> None:
        canvas.slab(box, 12, theme.GLINT)
        paint_portrait(canvas, Box(162, box.y + 9, 64, 64), plate.portrait, plate.mood)
        name = Box(234, box.y + 14, 130, 28)
        canvas.text(plate.name, name, 19, theme.CHAIR_COLOURS[chair], "left")
        canvas.text(row.state, name.moved(0, 28), 15, theme.MUTED, "left")
        room = Box(368, box.y, score_column.x - 340, box.h)
        if row.tiles:
            paint_groups(canvas, [row.tiles], room, 40)
        else:
            canvas.ring(box, 12, theme.GOLD, 2.5)
            canvas.text(self.app.words("shout_finished"), room, 26, theme.GOLD, "left")
        score = score_column._replace(y=box.y + 16, h=40)
        ink = theme.CORAL if row.score > 0 else theme.GREEN
        canvas.text(self._running_figure(0, row.score), score, 28, ink, "right")
        canvas.text(row.note, Box(score.x + 14, box.y + 57, 100, 20), 13, theme.MUTED, "right")
