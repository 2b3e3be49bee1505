"""Choosing between a single hand and a match."""

from functools import partial

from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_groups
from play.screens.base import Dialog
from play.screens.options import choice
from play.storage.settings import STARTING_SCORES

_SINGLE, _MATCH = Box(212, 196, 330, 384), Box(558, 196, 510, 384)
_OPTIONS = {
    name: Box(848, 312 + 60 * i, 200, 46)
    for i, name in enumerate(("starting_score", "show_indicator", "coloured_okey"))
}


class NewGameDialog(Dialog):
    panel = Box(180, 112, 920, 560)

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._other_save = bool(host.saves.others())

    def buttons(self) -> list[Button]:
        app, host, start = self.app, self._host, self.app.start
        less, _, more = _OPTIONS["starting_score"].columns(3, 6)
        deal, play_match = partial(start, host.new_hand), partial(start, host.new_match)
        buttons = [
            self.button(
                "start_hand", Box(232, 510, 290, 50), deal, style="primary", keys=("return",)
            ),
            Button("less", less, "−", partial(self._adjust, -1), keys=("left",), repeats=True),
            Button("more", more, "+", partial(self._adjust, 1), keys=("right",), repeats=True),
            *choice(app, "show_indicator", _OPTIONS["show_indicator"]),
            *choice(app, "coloured_okey", _OPTIONS["coloured_okey"]),
            self.button(
                "start_match", Box(578, 510, 470, 50), play_match, style="primary", keys=("m",)
            ),
            self.button("close", Box(938, 134, 130, 44), app.back, keys=("escape",)),
        ]
        if self._other_save:
            resume = partial(start, host.switch_save)
            buttons.append(self.button("continue_other", Box(668, 602, 400, 46), resume))
        return buttons

    def _adjust(self, step: int) -> None:
        if (score := self.app.settings.starting_score + step) in STARTING_SCORES:
            self.app.change(starting_score=score)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, host = self.app.words, self._host
        canvas.text(words("new_game"), Box(212, 132, 500, 48), 32, theme.GOLD, "left")
        for card, title, about in (
            (_SINGLE, "single_hand", "single_about"),
            (_MATCH, "match", "match_about"),
        ):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(words(title), Box(card.x, 210, card.w, 38), 26)
            canvas.text(words(about), Box(card.x + 20, 248, card.w - 40, 48), 17, theme.MUTED)
        paint_groups(canvas, [["R11", "R12", "R13"]], Box(232, 330, 290, 130), 72, centred=True)
        for name, box in _OPTIONS.items():
            canvas.text(words(name), box._replace(x=578, w=260), 19, theme.CREAM, "left")
        score = str(self.app.settings.starting_score)
        canvas.text(score, _OPTIONS["starting_score"].inset(68, 0), 26, theme.GOLD)
        if host.parked or host.sitting.under_way:
            canvas.text(words("abandons"), Box(212, 600, 440, 50), 17, theme.CORAL, "left")
