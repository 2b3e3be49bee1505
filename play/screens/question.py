"""One question before a discard that the player may regret."""

from collections.abc import Callable, Mapping
from functools import partial

from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.screens.base import Dialog
from play.table.layout import Pose
from play.wording import Message


class ThrowDialog(Dialog):
    """`answers` are keyed by their wording. The first is the safe one, and has the focus."""

    panel = Box(290, 200, 700, 290)

    def __init__(
        self, app: App, why: Message, face: str, answers: Mapping[str, Callable[[], None]]
    ) -> None:
        super().__init__(app)
        self._why, self._face, self._answers = why, face, answers
        self.first_focus = self._chosen = next(iter(answers))

    def buttons(self) -> list[Button]:
        boxes = Box(322, 406, 636, 54).columns(len(self._answers))
        keys = {"finish": ("b",), "throw_anyway": ("t",), "keep_tile": ("escape",)}
        return [
            self.button(
                name,
                box,
                partial(self._answer, name),
                style="primary" if name == self.first_focus else "plain",
                keys=keys[name],
            )
            for name, box in zip(self._answers, boxes, strict=True)
        ]

    def _answer(self, name: str) -> None:
        self.app.back()
        self._answers[name]()

    def update(self) -> bool:
        """One answer always has the focus, also after a stray click."""
        self.app.focus = self._chosen = self.app.focus or self._chosen
        return False

    def key(self, key: str) -> None:
        names, step = list(self._answers), {"left": -1, "right": 1}.get(key, 0)
        self.app.focus = names[(names.index(self._chosen) + step) % len(names)]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.tile(self._face, Pose(382, 300, 86))
        canvas.text(words.say(self._why), Box(456, 226, 506, 46), 30, theme.GOLD, "left")
        why = words(f"{self._why.key}_why", **self._why.values)
        canvas.text(why, Box(456, 276, 506, 78), 20, theme.CREAM, "left")
        canvas.text(words("question_note"), Box(456, 358, 506, 26), 15, theme.MUTED, "left")
