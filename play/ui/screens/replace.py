"""`ReplaceDialog` asks one question before an unfinished game is given up for a new one."""

from collections.abc import Callable

from play.assets import theme
from play.table.buttons import Button
from play.table.geometry import STAGE, Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.screens.base import Dialog

_QUESTION = Box(312, 284, 656, 56)
_ABOUT = Box(332, 346, 616, 84)
_ANSWERS = Box(312, 456, 656, 54)


class ReplaceDialog(Dialog):
    """The dialog offers to keep or to replace a game. Enter keeps it, and Escape goes back."""

    panel = Box.around(STAGE.centre, 720, 280)
    first_focus = "keep_playing"

    def __init__(
        self,
        app: App,
        question: str,
        replace: Callable[[], None],
        keep: Callable[[], None] | None = None,
        labels: tuple[str, str] = ("keep_playing", "replace_game"),
    ) -> None:
        """Set up the question and the action of each answer.

        `question` and `labels` are keys of the wording. By default, `keep` only goes back.
        """
        super().__init__(app)
        self._question = question
        self._replace = replace
        self._keep = keep or app.back
        self._labels = labels

    def buttons(self) -> list[Button]:
        keep_box, replace_box = _ANSWERS.columns(2, 16)
        keep_label, replace_label = map(self.app.words, self._labels)
        return [
            Button("keep_playing", keep_box, keep_label, self._keep, "primary", keys=("return",)),
            Button("replace_game", replace_box, replace_label, self._replace),
        ]

    def key(self, key: str) -> None:
        if key == "escape":
            self.app.back()

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words(self._question), _QUESTION, 28, theme.GOLD)
        canvas.text(words(f"{self._question}_about"), _ABOUT, 20)
