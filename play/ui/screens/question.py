"""`ThrowDialog` asks one question before a discard that the player may regret."""

from collections.abc import Callable, Mapping
from functools import partial

from okey_env.util.words import Message
from play.assets import theme
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import Pose
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.screens.base import Dialog

_TILE = Pose(382, 300, 86)
_HEADLINE = Box(456, 226, 506, 46)
_REASON = Box(456, 276, 506, 78)
_NOTE = Box(456, 358, 506, 26)
_ANSWERS = Box(322, 406, 636, 54)
_KEY_OF_ANSWER = {"finish": "b", "throw_anyway": "t", "keep_tile": "escape"}


class ThrowDialog(Dialog):
    """`answers` go by their keys in the wording. The first is the safe one, and has the focus."""

    panel = Box(290, 200, 700, 290)

    def __init__(
        self, app: App, why: Message, face: str, answers: Mapping[str, Callable[[], None]]
    ) -> None:
        super().__init__(app)
        self._why = why
        self._face = face
        self._answers = answers
        self.first_focus = self._focused_answer = next(iter(answers))

    def buttons(self) -> list[Button]:
        return [
            self.button(
                name,
                box,
                partial(self._answer, name),
                style="primary" if name == self.first_focus else "plain",
                keys=(_KEY_OF_ANSWER[name],),
            )
            for name, box in zip(self._answers, _ANSWERS.columns(len(self._answers)), strict=True)
        ]

    def _answer(self, name: str) -> None:
        self.app.back()
        self._answers[name]()

    def update(self) -> bool:
        """Keep the focus on an answer, also after a stray click."""
        self._focused_answer = self.app.focus or self._focused_answer
        self.app.focus = self._focused_answer
        return False

    def key(self, key: str) -> None:
        names = list(self._answers)
        step = {"left": -1, "right": 1}.get(key, 0)
        self.app.focus = names[(names.index(self._focused_answer) + step) % len(names)]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.tile(self._face, _TILE)
        canvas.text(words.say(self._why), _HEADLINE, 30, theme.GOLD, "left")
        reason = words(f"{self._why.key}_why", **self._why.values)
        canvas.text(reason, _REASON, 20, theme.CREAM, "left")
        canvas.text(words("question_note"), _NOTE, 15, theme.MUTED, "left")
