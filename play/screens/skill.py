"""The statistics with the luck taken out: against each level, and over time."""

from collections.abc import Sequence

from play.app import App
from play.games import GAMES
from play.geometry import Box
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.luck import paint_axis
from play.screens.base import Page
from play.storage.luck import FEWEST_HANDS, Estimate, estimate, over_time
from play.storage.results import OTHER, Result, judging
from play.storage.settings import LEVELS
from play.wording import signed

_COLUMNS = {"skill_hands": (300, 90), "skill_plain": (396, 120), "skill_adjusted": (522, 178)}
_GRAPH = Box(728, 166, 472, 514)


class SkillPage(Page):
    """Hands are judged once, the newest first, on a thread that stops when the page is left."""

    title = "skill"

    def __init__(self, app: App, hands: Sequence[Result], game_name: str, partners: bool) -> None:
        super().__init__(app)
        self._game_name, self._pages = game_name, GAMES[game_name].pages
        self._even = self._pages.even_result(partners)
        self._hands, self._wanted = hands, True
        self._shown: object = None
        self.rows: dict[str, Estimate] = {}
        self._periods: list[Estimate] = []
        self._waiting = sum(hand.luck is None for hand in hands)
        self._job = Job(self._work) if self._waiting else None
        self.update()

    def _work(self) -> None:
        if self.app.folder.path:
            for hands in judging(self.app.folder.path, self._hands):
                self._hands = hands
                if not self._wanted:
                    return

    def close(self) -> None:
        self._wanted = False

    def update(self) -> bool:
        working, hands = bool(self._job and not self._job.done), self._hands
        if self._shown == (id(hands), working):
            return False
        judged = [(hand.level, hand.luck) for hand in hands if hand.luck]
        groups = {
            level: [luck for own, luck in judged if own == level] for level in (*LEVELS, OTHER)
        }
        groups["all"] = [luck for _, luck in judged]
        self.rows = {level: estimate(group) for level, group in groups.items() if group}
        self._periods, self._waiting = (
            over_time(groups["all"]),
            (len(hands) - len(judged)) * working,
        )
        self._shown, self._counted = (
            (id(hands), working),
            hands,
        )  # Kept, so that its id stays its own.
        return True

    def _value(self, value: float) -> str:
        return self.app.words(f"luck_value_{self._game_name}", value=signed(round(value)))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, scale = self.app.words, self._pages.luck_scale
        about = words(f"skill_about_{self._game_name}", even=self._value(scale * self._even))
        canvas.text(about, Box(80, 112, 632, 50), 17, theme.CREAM, "left")
        for key, (x, width) in _COLUMNS.items():
            canvas.text(words(key), Box(x, 170, width, 40), 16, theme.MUTED, "right")
        for number, level in enumerate((*LEVELS, OTHER, "all")):
            row, found = Box(80, 216 + 67 * number, 632, 60), self.rows.get(level)
            ink = theme.GOLD if level == "all" else theme.CREAM
            canvas.slab(row, 10, theme.GLINT)
            canvas.text(words(f"level_{level}"), row._replace(x=96, w=200), 19, ink, "left")
            cells = ["–"]
            if found:
                margin = "?" if found.margin is None else max(1, round(scale * found.margin))
                adjusted = f"{self._value(scale * found.adjusted)} ± {margin}"
                cells = [str(found.hands), self._value(scale * found.plain), adjusted]
            for cell, (x, width) in zip(cells, _COLUMNS.values(), strict=False):
                canvas.text(cell, row._replace(x=x, w=width), 21, ink, "right")
        canvas.text(words("skill_over_time"), _GRAPH._replace(y=118, h=38), 21, theme.GOLD, "left")
        canvas.slab(_GRAPH, 14, theme.GLINT)
        if len(self._periods) > 1:
            self._paint_periods(canvas, scale)
        else:
            few = words("skill_too_few", hands=2 * FEWEST_HANDS)
            canvas.text(few, _GRAPH.inset(50), 19, theme.MUTED)
        canvas.text(
            words("skill_note", hands=FEWEST_HANDS), Box(80, 692, 1120, 70), 16, theme.MUTED, "left"
        )
        if self._waiting:
            waiting = words("skill_waiting", count=self._waiting)
            canvas.text(waiting, Box(520, 44, 530, 44), 17, theme.MUTED, "right")

    def _paint_periods(self, canvas: Canvas, scale: int) -> None:
        plot = Box(_GRAPH.x + 76, _GRAPH.y + 28, _GRAPH.w - 100, _GRAPH.h - 108)
        spans = [
            [scale * (each.adjusted + side * (each.margin or 0)) for side in (-1, 0, 1)]
            for each in self._periods
        ]
        even = scale * self._even
        height = paint_axis(canvas, plot, [even, *(v for span in spans for v in span)], self._value)
        canvas.slab(Box(plot.x, height(even) - 1, plot.w, 2), 0, theme.CREAM)
        cells, hands = plot.columns(len(spans), 0), 0
        middles = [
            (cell.centre[0], height(span[1])) for cell, span in zip(cells, spans, strict=True)
        ]
        canvas.line(middles, theme.GOLD, 2)
        for cell, middle, (low, _, high), period in zip(
            cells, middles, spans, self._periods, strict=True
        ):
            bar = Box(middle[0] - 5, height(high), 10, height(low) - height(high))
            canvas.slab(bar, 5, (*theme.GOLD, 90))
            canvas.slab(Box.around(middle, 14, 14), 7, theme.GOLD)
            hands += period.hands
            canvas.text(str(hands), Box(cell.x, plot.bottom + 16, cell.w, 22), 13, theme.MUTED)
        axis = Box(plot.x, _GRAPH.bottom - 36, plot.w, 26)
        canvas.text(self.app.words("hands_played"), axis, 16, theme.MUTED)
