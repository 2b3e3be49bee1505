"""`TableScreen` is the table of either game, with its menu and, once, the offer of a lesson."""

from collections.abc import Callable
from functools import partial

from okey_env.util.words import Message
from play.games import GAMES
from play.modes import daily
from play.modes.host import Host
from play.table.buttons import Button
from play.table.geometry import Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import TEACHER_CARD, paint_teacher
from play.ui.screens.hand import HandScreen
from play.ui.screens.help import HelpPage
from play.ui.screens.lesson import begin_lesson
from play.ui.screens.new_game import NewGameDialog
from play.ui.screens.result import ResultDialog
from play.ui.screens.score_sheet import ScoreSheet
from play.ui.screens.settings import SettingsPage
from play.ui.screens.statistics import StatisticsPage

# Each button of the menu has a box and a key. The first two never show together.
_MENU = {
    "score_sheet": (Box(524, 10, 134, 38), "y"),
    "to_match": (Box(524, 10, 134, 38), "y"),
    "new_game": (Box(666, 10, 128, 38), "n"),
    "how_to_play": (Box(802, 10, 170, 38), "f1"),
    "statistics": (Box(980, 10, 146, 38), "f3"),
    "settings": (Box(1134, 10, 134, 38), "f2"),
}
_OFFER_BUTTONS = Box(TEACHER_CARD.right - 436, TEACHER_CARD.bottom - 54, 420, 42)
_OFFER_TEXT_HEIGHT = 82


class TableScreen(HandScreen):
    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app, host)
        self._greet()

    def _greet(self) -> None:
        """Remind the player of a streak that today's deal would keep, or welcome them back."""
        today = daily.today()
        days_played = daily.days_played(self.app.folder)
        streak = daily.streak(days_played, today)
        if streak and today not in days_played and not self.session.day:
            self.announcer.show_remark(Message("daily_waits", streak=streak))
        elif self.host.resumed:
            self.announcer.show_remark(Message("resumed"))

    def resume(self) -> None:
        super().resume()
        game_name = self.session.game_name
        was_offered = game_name in self.app.settings.lessons_offered
        self._has_lesson_on_offer = self.host.is_untouched_first_game and not was_offered
        if self._has_lesson_on_offer:
            self.app.settings_file.edit(lambda settings: settings.with_lesson_offered(game_name))

    @property
    def offers_a_lesson(self) -> bool:
        """Whether the offer shows. The table can be played as ever, and the first move declines."""
        return self._has_lesson_on_offer and not self.session.moves

    def _decline_lesson(self) -> None:
        self._has_lesson_on_offer = False

    def _begin_lesson(self) -> None:
        self._has_lesson_on_offer = False
        begin_lesson(self.app, self.session.game_name)

    def buttons(self) -> list[Button]:
        buttons = super().buttons()
        for name, action in self._menu_actions().items():
            box, key = _MENU[name]
            buttons.append(self.button(name, box, action, style="quiet", keys=(key,)))
        if self.offers_a_lesson:
            accept, decline = _OFFER_BUTTONS.columns(2)
            buttons.append(self.button("lesson", accept, self._begin_lesson, style="primary"))
            buttons.append(
                self.button("no_lesson", decline, self._decline_lesson, keys=("escape",))
            )
        return buttons

    def _menu_actions(self) -> dict[str, Callable[[], None]]:
        app = self.app
        host = self.host
        variant = self.session.game.variant
        actions: dict[str, Callable[[], None]] = {}
        if self.session.match:
            actions["score_sheet"] = lambda: app.open(ScoreSheet(app, host))
        if host.suspended:
            actions["to_match"] = partial(app.return_to_table, host.next_hand)
        return actions | {
            "new_game": lambda: app.open(NewGameDialog(app, host)),
            "how_to_play": lambda: app.open(HelpPage(app, variant, self._begin_lesson)),
            "statistics": lambda: app.open(StatisticsPage(app, host)),
            "settings": lambda: app.open(SettingsPage(app)),
        }

    def caption(self) -> str:
        words = self.app.words
        session = self.session
        if session.match:
            kind = words.say(GAMES[session.game_name].scoring.caption(session.match))
        elif session.day:
            kind = words("daily")
        else:
            kind = words("practice_hand" if session.practice else "single_hand")
        return " · ".join([kind, *words.option_labels(session.game.variant, "caption_")])

    def open_result(self, fresh: bool) -> None:
        self.app.open(ResultDialog(self.app, self.host, fresh, self.announcer.last_word))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        if self.offers_a_lesson and self.app.screen is self:
            offer = self.app.words("offer", game=Message(f"game_{self.session.game_name}"))
            paint_teacher(canvas, offer, _OFFER_TEXT_HEIGHT, 20, "glad")
