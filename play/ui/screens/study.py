"""`StudyPage` is the one place to study a finished hand: its review, luck, tiles and replay."""

from collections.abc import Sequence
from functools import partial

from okey_env import records
from okey_env.engine.rules.game import AnyGame
from okey_env.util.words import Message
from play.assets import theme
from play.modes.host import Host
from play.modes.past_hands import LoadHand
from play.session.hand_session import AnySession
from play.table.buttons import Button
from play.table.geometry import Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.screens.all_tiles import AllTilesTab
from play.ui.screens.base import PAGE_BODY, Page
from play.ui.screens.luck import LuckTab
from play.ui.screens.replay import ReplayScreen
from play.ui.screens.review import ReviewTab
from play.ui.screens.starting import start_game
from play.ui.screens.study_tab import StudyTab

_TAB_CLASSES: dict[str, type[StudyTab]] = {
    "review": ReviewTab,
    "luck": LuckTab,
    "all_tiles": AllTilesTab,
}
_EARLIER_BUTTON = Box(268, 44, 42, 44)
_HAND_NUMBER = Box(312, 44, 112, 44)
_LATER_BUTTON = Box(426, 44, 42, 44)
_REPLAY_BUTTON = Box(914, 44, 136, 44)


class StudyPage(Page):
    """The page shows one of some hands, at first the last one, and can step through the others.

    Attributes:
        content: What the chosen tab shows. It is None if the hand's record cannot be read.
    """

    title = "study_title"
    title_box = Box(80, 42, 184, 50)
    tabs_box = Box(488, 44, 426, 44)
    tabs = tuple(_TAB_CLASSES)

    def __init__(
        self, app: App, host: Host, hands: Sequence[LoadHand], number: int | None = None
    ) -> None:
        super().__init__(app)
        self.content: StudyTab | None = None
        self._host = host
        self._hands = hands
        self._number = len(hands) - 1 if number is None else number
        self._sessions: dict[int, AnySession] = {}  # A session that is kept keeps its review.
        self._problem = Message("thinking")
        self._open_content()

    def _open_content(self) -> None:
        self.close()
        self.content = None
        try:
            if self._number not in self._sessions:
                self._sessions[self._number] = self._hands[self._number]()
        except (ValueError, OSError) as error:
            self._problem = Message("study_unreadable", reason=error)
            return
        session = self._sessions[self._number]
        tab_class = _TAB_CLASSES[self.tabs[self.tab]]
        if tab_class is LuckTab and session.finished_game.outcome is None:
            self._problem = Message("study_not_played_out")  # A shown indicator ended the match.
            return
        self.content = tab_class(self.app, session, partial(self._practise, session))

    def turn_to(self, tab: int) -> None:
        super().turn_to(tab)
        self._open_content()

    def _go_to_hand(self, number: int) -> None:
        if 0 <= number < len(self._hands):
            self._number = number
            self._open_content()

    def _practise(self, session: AnySession, position: AnyGame) -> None:
        start_practice = partial(self._host.start_practice, session, position)
        start_game(self.app, self._host, session.game_name, start_practice)

    def _replay(self, session: AnySession) -> None:
        record = records.Record(session.finished_game, tuple(session.players()))
        self.app.open(ReplayScreen(self.app, iter([record])))

    def close(self) -> None:
        if self.content:
            self.content.close()

    def update(self) -> bool:
        return self.content is not None and self.content.update()

    def buttons(self) -> list[Button]:
        *tabs, back = super().buttons()
        buttons = self.content.buttons() if self.content else []
        if len(self._hands) > 1:
            buttons.append(self._step_button("earlier", _EARLIER_BUTTON, "‹", -1, "up"))
            buttons.append(self._step_button("later", _LATER_BUTTON, "›", 1, "down"))
        buttons += tabs
        if session := self._sessions.get(self._number):
            buttons.append(self.button("replay", _REPLAY_BUTTON, partial(self._replay, session)))
        return [*buttons, back]

    def _step_button(self, name: str, box: Box, sign: str, step: int, key: str) -> Button:
        goal = self._number + step
        go = partial(self._go_to_hand, goal)
        exists = 0 <= goal < len(self._hands)
        return Button(name, box, sign, go, "quiet", (key,), enabled=exists, repeats=True)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        if len(self._hands) > 1:
            canvas.text(words("hand_number", number=self._number + 1), _HAND_NUMBER, 19)
        if self.content:
            self.content.paint(canvas)
        else:
            canvas.text(words.say(self._problem), PAGE_BODY.inset(80), 22, theme.MUTED)
