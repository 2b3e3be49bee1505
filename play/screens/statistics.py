"""The statistics page."""

from play.app import App
from play.geometry import Box
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.screens.base import Page
from play.storage.settings import LEVELS
from play.storage.statistics import OTHER, Statistics, gather

_KINDS = ("melds", "pairs", "okey", "pairs_okey", "drawn")


class StatisticsPage(Page):
    title = "statistics"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._job = Job(lambda: gather(app.folder))
        self.statistics: Statistics | None = None

    def update(self) -> bool:
        if self.statistics is None and self._job.done:
            self.statistics = self._job.result()
            return True
        return False

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, statistics = self.app.words, self.statistics
        if statistics is None:
            canvas.text(words("thinking"), self.PANEL, 22, theme.MUTED)
            return
        figures = {
            "hands_played": statistics.hands.total(),
            "hands_won": statistics.wins.total(),
            "streak": statistics.streak,
            "best_streak": statistics.best_streak,
        }
        cards = Box(80, 126, 1120, 140).columns(len(figures), 16)
        for card, (key, figure) in zip(cards, figures.items(), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(str(figure), Box(card.x, 136, card.w, 76), 56, theme.GOLD)
            canvas.text(words(key), Box(card.x, 216, card.w, 32), 19, theme.MUTED)
        self._paint_levels(canvas, statistics)
        canvas.text(words("by_finish"), Box(864, 294, 336, 36), 22, theme.GOLD, "left")
        for i, kind in enumerate(_KINDS):
            row = Box(864, 344 + 58 * i, 336, 48)
            canvas.slab(row, 10, theme.GLINT)
            canvas.text(words(f"kind_{kind}"), row._replace(x=880, w=230), 19, theme.CREAM, "left")
            canvas.text(
                str(statistics.finishes[kind]), row._replace(x=1110, w=74), 22, align="right"
            )
        canvas.text(words("statistics_note"), Box(80, 688, 1120, 28), 17, theme.MUTED, "left")
        if causes := statistics.unreadable:
            note = words("unreadable_records", count=len(causes), first=causes[0])
            canvas.text(note, Box(80, 718, 1120, 48), 16, theme.CORAL, "left")

    def _paint_levels(self, canvas: Canvas, statistics: Statistics) -> None:
        words = self.app.words
        canvas.text(words("by_level"), Box(80, 294, 700, 36), 22, theme.GOLD, "left")
        for i, level in enumerate((*LEVELS, OTHER)):
            row = Box(80, 344 + 58 * i, 210, 48)
            wins, hands = statistics.wins[level], statistics.hands[level]
            canvas.text(words(f"level_{level}"), row, 19, theme.CREAM, "left")
            bar = Box(296, row.y + 15, 300, 18)
            canvas.slab(bar, 9, theme.GLINT)
            if wins:
                canvas.slab(bar._replace(w=bar.w * wins / hands), 9, theme.GOLD)
            percent = round(100 * wins / max(1, hands))
            line = words("wins_of", wins=wins, hands=hands, percent=percent) if hands else "–"
            canvas.text(line, row._replace(x=612, w=230), 18, theme.MUTED, "left")
