"""The table of either game, with the menu around it and, once, the offer of a lesson."""

from collections.abc import Callable
from functools import partial

from play import daily
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.widgets import CARD, paint_card
from play.screens.hand import HandScreen
from play.screens.help import HelpPage
from play.screens.lesson import begin_lesson
from play.screens.new_game import NewGameDialog
from play.screens.result import ResultDialog
from play.screens.score_sheet import ScoreSheet
from play.screens.settings import SettingsPage
from play.screens.statistics import StatisticsPage
from play.wording import Message

_MENU = {
    "score_sheet": (Box(390, 10, 134, 38), "y"),
    "to_match": (Box(390, 10, 134, 38), "y"),
    "new_game": (Box(532, 10, 128, 38), "n"),
    "how_to_play": (Box(668, 10, 170, 38), "f1"),
    "statistics": (Box(846, 10, 146, 38), "f3"),
    "settings": (Box(1000, 10, 134, 38), "f2"),
    "other_language": (Box(1142, 10, 126, 38), "l"),
}


class TableScreen(HandScreen):
    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app, host)
        days, today = daily.days_played(app.folder), daily.today()
        if today not in days and not host.session.day and (streak := daily.streak(days, today)):
            self.remark(Message("daily_waits", streak=streak))
        elif host.resumed:
            self.remark(Message("resumed"))

    def resume(self) -> None:
        super().resume()
        settings, session = self.app.settings, self.session
        self._offering = self.host.is_new and session.game_name not in settings.lessons_offered
        if self._offering:
            self.app.change(lessons_offered=(*settings.lessons_offered, session.game_name))

    @property
    def offers_a_lesson(self) -> bool:
        """The table can be played as ever, and the first move declines."""
        return self._offering and not self.session.moves

    def _decline(self) -> None:
        self._offering = False

    def _learn(self) -> None:
        self._decline()
        begin_lesson(self.app, self.session.game_name)

    def _offer_buttons(self) -> list[Button]:
        learn, decline = Box(CARD.right - 436, CARD.bottom - 54, 420, 42).columns(2)
        return [
            self.button("lesson", learn, self._learn, style="primary"),
            self.button("no_lesson", decline, self._decline, keys=("escape",)),
        ]

    def buttons(self) -> list[Button]:
        app, host, variant = self.app, self.host, self.session.game.variant
        menu: dict[str, Callable[[], None]] = {
            "score_sheet": lambda: app.open(ScoreSheet(app, host)),
            "to_match": partial(app.start, host.go_on),
            "new_game": lambda: app.open(NewGameDialog(app, host)),
            "how_to_play": lambda: app.open(HelpPage(app, variant, self._learn)),
            "statistics": lambda: app.open(StatisticsPage(app, host)),
            "settings": lambda: app.open(SettingsPage(app)),
            "other_language": app.switch_language,
        }
        offered = {"score_sheet": bool(self.session.match), "to_match": bool(host.parked)}
        return [
            *super().buttons(),
            *(
                self.button(name, box, menu[name], style="quiet", keys=(key,))
                for name, (box, key) in _MENU.items()
                if offered.get(name, True)
            ),
            *(self._offer_buttons() if self.offers_a_lesson else ()),
        ]

    def caption(self) -> str:
        words, session = self.app.words, self.session
        what = words(
            "daily" if session.day else "practice_hand" if session.practice else "single_hand"
        )
        if session.match:
            what = words.say(GAMES[session.game_name].scoring.caption(session.match))
        return " · ".join([what, *words.options(session.game.variant, "caption_")])

    def open_result(self, fresh: bool) -> None:
        self.app.open(ResultDialog(self.app, self.host, fresh))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        if self.offers_a_lesson and self.app.screen is self:
            paint_card(canvas, "glad")
            room = Box(CARD.x + 116, CARD.y + 8, CARD.w - 132, 82)
            offer = self.app.words("offer", game=Message(f"game_{self.session.game_name}"))
            canvas.text(offer, room, 20, theme.CREAM, "left")
