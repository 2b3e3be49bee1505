"""The two frames that most screens share: a page and a dialog."""

from functools import partial

from play.app import App, Screen
from play.buttons import Button
from play.geometry import STAGE, Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_panel


class Page(Screen):
    """A titled panel that fills the stage, with a Back button."""

    PANEL = Box(40, 24, 1200, 752)
    title: str
    tabs: tuple[str, ...] = ()
    tab = 0

    def paint(self, canvas: Canvas) -> None:
        def ground() -> None:
            canvas.felt()
            paint_panel(canvas, self.PANEL)
            canvas.slab(Box(80, 104, 1120, 1.5), 0, theme.RULE)

        canvas.layer("panel", "page", ground)
        canvas.text(self.app.words(self.title), Box(80, 42, 320, 50), 32, theme.GOLD, "left")

    def buttons(self) -> list[Button]:
        buttons, width = [], min(190, 640 / max(1, len(self.tabs)))
        for tab, key in enumerate(self.tabs):
            box = Box(1048 - width * (len(self.tabs) - tab), 44, width - 8, 44)
            style = "chosen" if tab == self.tab else "plain"
            buttons.append(self.button(key, box, partial(self._turn_to, tab), style=style))
        back = self.button("back", Box(1070, 44, 130, 44), self.app.back, keys=("escape",))
        return [*buttons, back]

    def key(self, key: str) -> None:
        if self.tabs and key in ("left", "right"):
            self._turn_to(self.tab + (1 if key == "right" else -1))

    def _turn_to(self, tab: int) -> None:
        self.tab = tab % len(self.tabs)


class Dialog(Screen):
    """A panel over a still picture of the screen beneath."""

    panel = Box.around(STAGE.centre, 900, 560)

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._beneath = app.screens[0]
        self._picture = object()

    def paint(self, canvas: Canvas) -> None:
        def ground() -> None:
            self._beneath.paint(canvas)
            canvas.dim()
            paint_panel(canvas, self.panel)

        canvas.layer("panel", (self._picture, self.app.words.language, canvas.tile_shapes), ground)
