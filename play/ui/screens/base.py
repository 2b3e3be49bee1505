"""`Page` and `Dialog` are the two frames that most screens share."""

from functools import partial

from play.assets import theme
from play.table.buttons import Button
from play.table.geometry import STAGE, Box
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import paint_panel

PAGE_BODY = Box(80, 120, 1120, 636)
PAGE_NOTE = Box(520, 44, 530, 44)  # A short note fits here, in the head of a page with no tabs.
_RULE_UNDER_TITLE = Box(80, 104, 1120, 1.5)
_MAX_TAB_PITCH = 190
_TAB_GAP = 8
_BACK_BUTTON = Box(1070, 44, 130, 44)


class Page(Screen):
    """A titled panel that fills the stage, with a Back button and perhaps some tabs.

    `title` and `tabs` are keys of the wording, and `tab` is the number of the tab on show.
    """

    PANEL = Box(40, 24, 1200, 752)
    title: str
    tabs: tuple[str, ...] = ()
    tab = 0
    title_box = Box(80, 42, 320, 50)
    tabs_box = Box(408, 44, 640, 44)

    def paint(self, canvas: Canvas) -> None:
        def paint_ground() -> None:
            canvas.felt()
            paint_panel(canvas, self.PANEL)
            canvas.slab(_RULE_UNDER_TITLE, 0, theme.RULE)

        canvas.layer("panel", "page", paint_ground)
        canvas.text(self.app.words(self.title), self.title_box, 32, theme.GOLD, "left")

    def buttons(self) -> list[Button]:
        back = self.button("back", _BACK_BUTTON, self.app.back, keys=("escape",))
        return [*(self._tab_button(tab) for tab in range(len(self.tabs))), back]

    def _tab_button(self, tab: int) -> Button:
        room = self.tabs_box
        pitch = min(_MAX_TAB_PITCH, room.w / len(self.tabs))
        box = room._replace(x=room.right - pitch * (len(self.tabs) - tab), w=pitch - _TAB_GAP)
        style = "chosen" if tab == self.tab else "plain"
        return self.button(self.tabs[tab], box, partial(self.turn_to, tab), style=style)

    def key(self, key: str) -> None:
        if self.tabs and key in ("left", "right"):
            step = 1 if key == "right" else -1
            self.turn_to((self.tab + step) % len(self.tabs))

    def turn_to(self, tab: int) -> None:
        self.tab = tab


class Dialog(Screen):
    """A panel over a still, dimmed picture of the table."""

    panel = Box.around(STAGE.centre, 900, 560)

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._beneath = app.screens[0]
        # The canvas keeps the picture under this key. `self` would keep a closed dialog alive.
        self._picture_key = object()

    def paint(self, canvas: Canvas) -> None:
        def paint_ground() -> None:
            self._beneath.paint(canvas)
            canvas.dim()
            paint_panel(canvas, self.panel)

        key = (self._picture_key, self.app.words.language, canvas.tile_shapes)
        canvas.layer("panel", key, paint_ground)
