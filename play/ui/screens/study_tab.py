"""`StudyTab` is the base of what each tab of the study page shows."""

from collections.abc import Callable

from okey_env.engine.rules.game import AnyGame
from play.session.hand_session import AnySession
from play.table.buttons import Button
from play.ui.app import App
from play.ui.paint.canvas import Canvas


class StudyTab:
    """A view of one finished hand. The page calls these methods as the app calls a screen's.

    Attributes:
        practise: This function leaves the page, to play on from a position of the hand.
    """

    def __init__(self, app: App, session: AnySession, practise: Callable[[AnyGame], None]) -> None:
        self.app = app
        self.session = session
        self.practise = practise
        self.open()

    def open(self) -> None:
        """Prepare what the tab shows, or start a thread that does."""

    def close(self) -> None:
        """Stop any work, since the tab has been left."""

    def update(self) -> bool:
        return False

    def buttons(self) -> list[Button]:
        return []

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError
