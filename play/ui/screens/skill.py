"""`SkillPage` shows the statistics with the luck taken out: against each level, and over time."""

from collections.abc import Sequence
from itertools import chain
from math import ceil, floor

from play.assets import theme
from play.assets.wording import signed
from play.games import GAMES
from play.session.jobs import Job
from play.storage.luck import MIN_HANDS, Estimate, HandLuck, estimate, estimates_by_period
from play.storage.results import OTHER_LEVEL, Result
from play.storage.results_index import judge_luck
from play.storage.settings import LEVELS
from play.table.geometry import Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.luck import paint_axis
from play.ui.screens.base import PAGE_NOTE, Page

_ABOUT = Box(80, 112, 632, 50)
_HEADINGS = {
    "skill_hands": Box(300, 170, 90, 40),
    "skill_plain": Box(396, 170, 120, 40),
    "skill_adjusted": Box(522, 170, 178, 40),
}
_ROW_LEVELS = (*LEVELS, OTHER_LEVEL, "all")
_ROWS = Box(80, 216, 632, 462).rows(len(_ROW_LEVELS), gap=7)
_NOTE = Box(80, 692, 1120, 70)
_GRAPH = Box(728, 166, 472, 514)


class SkillPage(Page):
    """Hands are judged once, the newest first, on a thread that stops when the page is left."""

    title = "skill"

    def __init__(self, app: App, hands: Sequence[Result], game_name: str, partners: bool) -> None:
        super().__init__(app)
        self.rows: dict[str, Estimate] = {}  # By level.
        self._game_name = game_name
        self._pages = GAMES[game_name].pages
        self._partners = partners
        self._even_result = self._pages.even_result(partners)
        self._hands = hands  # The thread replaces this list as it judges hands.
        self._counted_hands: Sequence[Result] | None = None
        self._periods: list[Estimate] = []
        self._unjudged_count = 0
        self._is_open = True
        self._was_working = False
        self._job = Job(self._judge_hands) if any(hand.luck is None for hand in hands) else None
        self.update()

    def _judge_hands(self) -> None:
        if self.app.folder.path:
            for hands in judge_luck(self.app.folder.path, self._hands):
                self._hands = hands
                if not self._is_open:
                    return

    def close(self) -> None:
        self._is_open = False

    def update(self) -> bool:
        is_working = self._job is not None and not self._job.done
        hands = self._hands
        if hands is self._counted_hands and is_working == self._was_working:
            return False
        self._counted_hands = hands
        self._was_working = is_working
        luck_by_level: dict[str, list[HandLuck]] = {level: [] for level in _ROW_LEVELS}
        for hand in hands:
            if hand.luck:
                luck_by_level[hand.level].append(hand.luck)
                luck_by_level["all"].append(hand.luck)
        self.rows = {level: estimate(group) for level, group in luck_by_level.items() if group}
        self._periods = estimates_by_period(luck_by_level["all"])
        self._unjudged_count = len(hands) - len(luck_by_level["all"]) if is_working else 0
        return True

    def _value(self, value: float) -> str:
        return self.app.words(f"luck_value_{self._game_name}", value=signed(round(value)))

    def _adjusted_figure(self, found: Estimate) -> str:
        """Return a mean without luck with its margin, or as a range if that would be impossible."""
        lowest, highest = self._pages.result_range
        interval = found.interval_within(lowest, highest)
        if interval is None:
            return self.app.words("skill_not_yet")
        scale = self._pages.luck_scale
        low, high = (scale * end for end in interval)
        mean = round(scale * found.adjusted)
        margin = max(1, round(scale * (found.margin or 0)))
        if scale * lowest <= mean - margin and mean + margin <= scale * highest:
            return f"{self._value(mean)} ± {margin}"
        return self.app.words("skill_range", low=floor(low), high=ceil(high))

    def _about(self) -> str:
        if self._even_result is None:
            return self.app.words("skill_about_team" if self._partners else "skill_about_score")
        even = self._value(self._pages.luck_scale * self._even_result)
        return self.app.words("skill_about_wins", even=even)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(self._about(), _ABOUT, 17, theme.CREAM, "left")
        for key, heading in _HEADINGS.items():
            canvas.text(words(key), heading, 16, theme.MUTED, "right")
        for row, level in zip(_ROWS, _ROW_LEVELS, strict=True):
            self._paint_row(canvas, row, level)
        canvas.text(words("skill_over_time"), _GRAPH._replace(y=118, h=38), 21, theme.GOLD, "left")
        canvas.slab(_GRAPH, 14, theme.GLINT)
        if len(self._periods) > 1:
            self._paint_periods(canvas)
        else:
            too_few = words("skill_too_few", hands=2 * MIN_HANDS)
            canvas.text(too_few, _GRAPH.inset(50), 19, theme.MUTED)
        canvas.text(words("skill_note", hands=MIN_HANDS), _NOTE, 16, theme.MUTED, "left")
        if self._unjudged_count:
            waiting = words("skill_waiting", count=self._unjudged_count)
            canvas.text(waiting, PAGE_NOTE, 17, theme.MUTED, "right")

    def _paint_row(self, canvas: Canvas, row: Box, level: str) -> None:
        ink = theme.GOLD if level == "all" else theme.CREAM
        canvas.slab(row, 10, theme.GLINT)
        canvas.text(self.app.words(f"level_{level}"), row._replace(x=96, w=200), 19, ink, "left")
        cells = ["–"]
        if found := self.rows.get(level):
            as_played = self._value(self._pages.luck_scale * found.plain)
            cells = [str(found.hands), as_played, self._adjusted_figure(found)]
        for cell, heading in zip(cells, _HEADINGS.values(), strict=False):
            canvas.text(cell, row._replace(x=heading.x, w=heading.w), 21, ink, "right")

    def _possible_span(self, period: Estimate) -> list[float]:
        """Return the bottom, the mean and the top of a period's bar, cut to what is possible."""
        lowest, highest = self._pages.result_range
        margin = period.margin or 0
        span = (period.adjusted - margin, period.adjusted, period.adjusted + margin)
        return [max(lowest, min(highest, value)) for value in span]

    def _paint_periods(self, canvas: Canvas) -> None:
        """Paint each period's mean as a dot on a line, with a bar for its interval."""
        scale = self._pages.luck_scale
        plot = Box(_GRAPH.x + 76, _GRAPH.y + 28, _GRAPH.w - 100, _GRAPH.h - 108)
        spans = [[scale * value for value in self._possible_span(each)] for each in self._periods]
        baseline = scale * (self._even_result or 0)
        y_of = paint_axis(canvas, plot, [baseline, *chain(*spans)], self._value)
        canvas.slab(Box(plot.x, y_of(baseline) - 1, plot.w, 2), 0, theme.CREAM)
        cells = plot.columns(len(spans), 0)
        dots = [
            (cell.centre_x, y_of(mean)) for cell, (_, mean, _) in zip(cells, spans, strict=True)
        ]
        canvas.line(dots, theme.GOLD, 2)
        hands_so_far = 0
        for number, cell in enumerate(cells):
            low, _, high = spans[number]
            bar = Box(cell.centre_x - 5, y_of(high), 10, y_of(low) - y_of(high))
            canvas.slab(bar, 5, (*theme.GOLD, 90))
            canvas.slab(Box.around(dots[number], 14, 14), 7, theme.GOLD)
            hands_so_far += self._periods[number].hands
            canvas.text(str(hands_so_far), cell._replace(y=plot.bottom + 16, h=22), 13, theme.MUTED)
        axis = Box(plot.x, _GRAPH.bottom - 36, plot.w, 26)
        canvas.text(self.app.words("hands_played"), axis, 16, theme.MUTED)
