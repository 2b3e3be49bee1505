"""`Announcer` keeps what is being said at the table, and for how long."""

from collections.abc import Hashable
from math import inf

from okey_env.util.words import Message
from play.session import status
from play.session.hand_session import AnySession
from play.session.talk import SECONDS_UNTIL_IMPATIENT, Line, Talk
from play.table.layout import OWN_CHAIR
from play.table.scene import Speech, chair_of
from play.ui.app import App

REMARK_SECONDS = 3.5
SPEECH_SECONDS = 3.0


class Announcer:
    """The announcer tells each piece of news once, and lets the opponents talk. Play never waits.

    Attributes:
        remark: What stands in the status line for now, in place of the prompt.
        last_word: What someone has said about the hand's end, if the opponents talk.
    """

    def __init__(self, app: App, session: AnySession, may_talk: bool = True) -> None:
        self.remark: Message | None = None
        self.last_word: Line | None = None
        self._app = app
        self._session = session
        self._may_talk = may_talk
        self._talk = Talk(session.view, app.words)
        self._remark_until = 0.0
        self._remark_outlasts_moves = False
        self._line: Line | None = None
        self._line_until = 0.0
        self._announced: set[Hashable] = set()
        self._impatient_at = inf  # Nobody hurries the player before the first move.
        self._has_been_impatient = False

    @property
    def speech(self) -> Speech | None:
        return Speech(self._line.chair, self._line.text(self._app.words)) if self._line else None

    @property
    def _is_talk_on(self) -> bool:
        return self._may_talk and self._app.settings.table_talk

    def show_remark(self, message: Message, outlasts_moves: bool = False) -> None:
        self.remark = message
        self._remark_outlasts_moves = outlasts_moves
        self._remark_until = self._app.clock() + REMARK_SECONDS

    def end_speech(self) -> None:
        self._line = None

    def update(self) -> bool:
        """Let time pass, and return whether anything has been said or has faded."""
        now = self._app.clock()
        before = (self.remark, self._line)
        if now >= self._remark_until:
            self.remark = None
        if now >= self._line_until:
            self._line = None
        if now >= self._impatient_at and self._is_talk_on and not self._has_been_impatient:
            self._has_been_impatient = True  # Once in a hand is enough.
            self._speak(
                self._talk.after_long_wait(self._session.view, self._app.settings.portraits)
            )
        return before != (self.remark, self._line)

    def restart_patience(self) -> None:
        """Start the wait afresh after which someone asks the player to get on with their turn."""
        session = self._session
        is_waiting = session.chair_to_move == OWN_CHAIR and bool(session.moves)
        self._impatient_at = self._app.clock() + SECONDS_UNTIL_IMPATIENT if is_waiting else inf

    def after_move(self, undone: bool) -> None:
        if undone or not self._remark_outlasts_moves:
            self.remark = None
        self.announce_news(quietly=undone)
        if self._session.over:
            self._close_hand()
        elif self._is_talk_on:
            line = self._talk.after_move(self._session.view, self._app.settings.portraits)
            if line:
                self._speak(line)

    def announce_news(self, quietly: bool) -> None:
        """Tell the news that has not been told yet, or with `quietly` only count it as told."""
        all_news = status.news(self._session, self._app.player_names())
        untold = [news for key, news in all_news.items() if key not in self._announced]
        self._announced = set(all_news)
        if quietly:
            return
        for news in untold:
            if news.remark:
                self.show_remark(news.remark, outlasts_moves=True)
            if news.sound:
                self._app.play_sound(news.sound)
            if news.chair != OWN_CHAIR:
                self._speak(Line(news.chair, news.shout))

    def _close_hand(self) -> None:
        """Leave the floor to the winner, since another's bubble could cover a rack that is open."""
        view = self._session.view
        outcome = self._session.finished_game.outcome
        if outcome and self._is_talk_on:
            self.last_word = self._talk.after_hand(view, outcome, self._app.settings.portraits)
        winner = None
        if outcome and outcome.winner is not None:
            winner = chair_of(outcome.winner, view)
        if self._line and self._line.chair != winner:
            self._line = None

    def _speak(self, line: Line) -> None:
        self._line = line
        self._line_until = self._app.clock() + SPEECH_SECONDS
