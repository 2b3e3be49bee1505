"""How to play, under the rules in force: examples, the controls, and the points."""

from collections.abc import Callable, Mapping, Sequence

from okey_env.rules.variant import Variant
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.games.protocol import Controls, Examples, Points
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.table.motion import BLANK

_BODY = Box(80, 120, 1120, 636)


def example_tiles(picture: str) -> list[list[str]]:
    return [[BLANK if t == "*" else t for t in group.split()] for group in picture.split(",")]


def _rows(top: float, bottom: float, count: int) -> Sequence[Box]:
    pitch = (bottom - top + 8) / count
    return [Box(_BODY.x, top + i * pitch, _BODY.w, pitch - 8) for i in range(count)]


class HelpPage(Page):
    title = "how_to_play"

    def __init__(self, app: App, variant: Variant, learn: Callable[[], None] | None = None) -> None:
        super().__init__(app)
        self._learn = learn
        self._variant, self._help = variant, GAMES[variant.game].pages.help(variant)
        self.tabs = (*self._help.tabs, *["this_table"] * bool(variant.house_rules))

    def buttons(self) -> list[Button]:
        if not self._learn or self.tab:
            return super().buttons()
        learn = self.button("lesson", Box(990, 140, 210, 56), self._learn, style="primary")
        return [*super().buttons(), learn]

    def _words(self, key: str) -> str:
        return self.app.words(key, **self._help.facts)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        match self._help.tabs.get(self.tabs[self.tab]):
            case Examples(lead, pictures):
                self._examples(canvas, lead, pictures)
            case Controls(names):
                self._controls(canvas, names)
            case Points(figures, notes):
                self._points(canvas, figures, notes)
            case None:
                self._house_rules(canvas)

    def _house_rules(self, canvas: Canvas) -> None:
        rules = self._variant.house_rules
        for row, rule in zip(_rows(_BODY.y, _BODY.bottom, max(5, len(rules))), rules, strict=False):
            canvas.slab(row, 12, theme.GLINT)
            title = self.app.words.house_rule(rule, rules[rule])
            canvas.text(title, row._replace(x=100, w=330), 21, theme.GOLD, "left")
            about = self._words(f"rule_{rule}_about")
            canvas.text(about, row._replace(x=450, w=734), 19, theme.CREAM, "left")

    def _examples(self, canvas: Canvas, lead: str, examples: Mapping[str, str]) -> None:
        words = self._words
        canvas.text(
            words(lead),
            _BODY._replace(h=96, w=_BODY.w if self.tab else 890),
            21,
            theme.CREAM,
            "left",
        )
        for row, key in zip(_rows(228, _BODY.bottom, len(examples)), examples, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            paint_groups(canvas, example_tiles(examples[key]), row._replace(x=100, w=430), 52)
            canvas.text(words(key), row._replace(x=552, w=632), 19, theme.CREAM, "left")

    def _controls(self, canvas: Canvas, names: Sequence[str]) -> None:
        words = self._words
        canvas.text(words("help_mouse"), Box(280, 112, 500, 34), 18, theme.MUTED, "left")
        canvas.text(words("help_keys"), Box(940, 112, 250, 34), 18, theme.MUTED, "left")
        for row, name in zip(_rows(150, 712, len(names)), names, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(words(f"do_{name}"), row._replace(x=100, w=170), 20, theme.GOLD, "left")
            canvas.text(words(f"how_{name}"), row._replace(x=280, w=640), 18, theme.CREAM, "left")
            canvas.text(words(f"keys_{name}"), row._replace(x=940, w=250), 18, theme.CREAM, "left")
        canvas.text(words("help_more_keys"), Box(80, 718, 1120, 46), 17, theme.MUTED)

    def _points(self, canvas: Canvas, figures: Mapping[str, str], notes: Sequence[str]) -> None:
        words = self._words
        for card, kind in zip(
            _BODY._replace(h=190).columns(len(figures), 16), figures, strict=True
        ):
            canvas.slab(card, 14, theme.GLINT)
            size = 64 if len(figures[kind]) < 3 else 44
            canvas.text(figures[kind], card._replace(h=96), size, theme.GOLD)
            canvas.text(words(f"points_{kind}"), Box(card.x + 12, 206, card.w - 24, 96), 18)
        for row, key in zip(_rows(326, _BODY.bottom, len(notes)), notes, strict=True):
            canvas.slab(row, 12, theme.GLINT)
            canvas.text(words(key), row.inset(22, 0), 19, theme.CREAM, "left")
