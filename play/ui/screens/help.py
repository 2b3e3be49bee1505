"""`HelpPage` says how to play under the rules in force: examples, the controls and the points."""

from collections.abc import Callable, Mapping, Sequence

from okey_env.engine.rules.variant import Variant
from play.assets import theme
from play.games import GAMES
from play.games.protocol import Controls, Examples, Points
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.motion import BLANK
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import paint_groups
from play.ui.screens.base import PAGE_BODY, Page

_LESSON_BUTTON = Box(990, 140, 210, 56)
_LEAD = PAGE_BODY._replace(h=96)
_LEAD_BESIDE_BUTTON = _LEAD._replace(w=890)
_EXAMPLES = Box(80, 228, 1120, 528)
_CONTROLS = Box(80, 150, 1120, 562)
_MORE_KEYS = Box(80, 718, 1120, 46)
_POINT_CARDS = PAGE_BODY._replace(h=190)
_POINT_NOTES = Box(80, 326, 1120, 430)
_MIN_RULE_ROWS = 5  # A few house rules do not stretch to fill the page.


def example_tiles(picture: str) -> list[list[str]]:
    """Return the faces of a picture such as "K6 * K8, K7", by group."""
    groups = (group.split() for group in picture.split(","))
    return [[BLANK if tile == "*" else tile for tile in group] for group in groups]


class HelpPage(Page):
    title = "how_to_play"

    def __init__(
        self, app: App, variant: Variant, begin_lesson: Callable[[], None] | None = None
    ) -> None:
        super().__init__(app)
        self._begin_lesson = begin_lesson
        self._variant = variant
        self._help = GAMES[variant.game].pages.help(variant)
        self.tabs = tuple(self._help.tabs)
        if variant.house_rules:
            self.tabs += ("this_table",)

    def buttons(self) -> list[Button]:
        buttons = super().buttons()
        if self._begin_lesson and self.tab == 0:
            lesson = self.button("lesson", _LESSON_BUTTON, self._begin_lesson, style="primary")
            buttons.append(lesson)
        return buttons

    def _line(self, key: str) -> str:
        return self.app.words(key, **self._help.facts)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        match self._help.tabs.get(self.tabs[self.tab]):
            case Examples(lead, pictures):
                self._paint_examples(canvas, lead, pictures)
            case Controls(names):
                self._paint_controls(canvas, names)
            case Points(figures, notes):
                self._paint_points(canvas, figures, notes)
            case None:
                self._paint_house_rules(canvas)

    def _paint_examples(self, canvas: Canvas, lead: str, pictures: Mapping[str, str]) -> None:
        lead_box = _LEAD_BESIDE_BUTTON if self.tab == 0 else _LEAD
        canvas.text(self._line(lead), lead_box, 21, theme.CREAM, "left")
        for row, (key, picture) in zip(
            _EXAMPLES.rows(len(pictures)), pictures.items(), strict=True
        ):
            canvas.slab(row, 12, theme.GLINT)
            paint_groups(canvas, example_tiles(picture), row._replace(x=100, w=430), 52)
            canvas.text(self._line(key), row._replace(x=552, w=632), 19, theme.CREAM, "left")

    def _paint_controls(self, canvas: Canvas, names: Sequence[str]) -> None:
        line = self._line
        canvas.text(line("help_mouse"), Box(280, 112, 500, 34), 18, theme.MUTED, "left")
        canvas.text(line("help_keys"), Box(940, 112, 250, 34), 18, theme.MUTED, "left")
        for row, name in zip(_CONTROLS.rows(len(names)), names, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(line(f"do_{name}"), row._replace(x=100, w=170), 20, theme.GOLD, "left")
            canvas.text(line(f"how_{name}"), row._replace(x=280, w=640), 18, theme.CREAM, "left")
            canvas.text(line(f"keys_{name}"), row._replace(x=940, w=250), 18, theme.CREAM, "left")
        canvas.text(line("help_more_keys"), _MORE_KEYS, 17, theme.MUTED)

    def _paint_points(
        self, canvas: Canvas, figures: Mapping[str, str], notes: Sequence[str]
    ) -> None:
        cards = _POINT_CARDS.columns(len(figures), 16)
        for card, (kind, figure) in zip(cards, figures.items(), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(figure, card._replace(h=96), 64 if len(figure) < 3 else 44, theme.GOLD)
            canvas.text(self._line(f"points_{kind}"), Box(card.x + 12, 206, card.w - 24, 96), 18)
        for row, key in zip(_POINT_NOTES.rows(len(notes)), notes, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(self._line(key), row.inset(22, 0), 19, theme.CREAM, "left")

    def _paint_house_rules(self, canvas: Canvas) -> None:
        rules = self._variant.house_rules
        rows = PAGE_BODY.rows(max(_MIN_RULE_ROWS, len(rules)))
        for row, (rule, value) in zip(rows, rules.items(), strict=False):
            canvas.slab(row, 12, theme.GLINT)
            title = self.app.words.house_rule(rule, value)
            canvas.text(title, row._replace(x=100, w=330), 21, theme.GOLD, "left")
            about = self._line(f"rule_{rule}_about")
            canvas.text(about, row._replace(x=450, w=734), 19, theme.CREAM, "left")
