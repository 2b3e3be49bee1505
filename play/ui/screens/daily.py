"""`DailyPage` follows the deal of the day: the player's hand beside the expert's."""

from datetime import date, timedelta
from functools import partial
from itertools import chain

from okey_env import Games, records
from okey_env.engine.rules.game import AnyGame
from okey_env.util.words import Message
from play.assets import theme
from play.assets.theme import Mood
from play.assets.wording import signed
from play.games import GAMES, presenter_of
from play.modes import daily
from play.modes.host import Host
from play.session.jobs import Job
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.scene import rack_faces
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups
from play.ui.screens.base import PAGE_NOTE, Page
from play.ui.screens.replace import ReplaceDialog
from play.ui.screens.replay import ReplayScreen
from play.ui.screens.starting import start_game, when_loaded

_SEAT = 0  # The player opens every deal of the day.
_VERDICT = Box(80, 116, 1120, 62)
_OWN_ROW = Box(80, 190, 1120, 170)
_RIVAL_ROW = Box(80, 372, 1120, 170)
_STREAK = Box(100, 566, 580, 48)
_NEXT_DEAL = Box(100, 616, 580, 52)
_WEEK = Box(700, 590, 476, 56).columns(7, 14)
_WATCH_BUTTON = Box(960, 384, 228, 42)
_PLAY_BUTTON = Box(100, 700, 370, 52)
_LEAVE_BUTTON = Box(490, 700, 300, 52)


def open_daily(app: App, host: Host, game_name: str) -> None:
    """Open today's deal. If an earlier day's deal is unfinished, ask first which one to play."""

    def ask_or_open() -> None:
        today = daily.today()
        open_todays = partial(_open_deal, app, host, game_name, today)
        unfinished = host.unfinished_daily_deal(game_name)
        if unfinished and unfinished.day and unfinished.day != today:
            finish = partial(_open_deal, app, host, game_name, unfinished.day)
            labels = ("daily_finish", "daily_give_up")
            app.open(ReplaceDialog(app, "daily_unfinished", open_todays, finish, labels))
        else:
            open_todays()

    when_loaded(app, host, game_name, ask_or_open)


def _open_deal(app: App, host: Host, game_name: str, day: date) -> None:
    """Start or continue a day's deal, or show how it went if it has been played."""
    if game := daily.finished_game(app.folder, day, game_name):
        app.open(DailyPage(app, host, game, day))
    elif daily.has_record(app.folder, day, game_name):
        app.notify(Message("daily_played"))  # A later release wrote the record, for instance.
    else:
        start_game(app, host, game_name, partial(host.play_daily_deal, day, game_name))


def _score(game: AnyGame) -> int | None:
    return GAMES[game.game_name].scoring.recorded_score(game.to_data()["outcome"], _SEAT)


def _merit(game: AnyGame) -> float:
    """Return how well the hand went; more is better. Where the page shows a score, that decides."""
    score = _score(game)
    if score is None:
        return float(Games.of([game]).payoffs("points")[0, _SEAT])
    return -score


class DailyPage(Page):
    """The page plays the expert's hand on a thread, and then holds it in `rivals`."""

    title = "daily"

    def __init__(self, app: App, host: Host, game: AnyGame, day: date) -> None:
        super().__init__(app)
        self.rivals: AnyGame | None = None
        self._host = host
        self._own_game = game
        self._day = day
        self._days_played = daily.days_played(app.folder) | {day}
        self._today = daily.today()
        self._verdict = "thinking"
        self._job = Job(self._compare)

    def _compare(self) -> tuple[AnyGame, str]:
        """Return the expert's hand, and the key of the verdict."""
        rivals = daily.play_as_rival(self._own_game, self._host.bots)
        lead = _merit(self._own_game) - _merit(rivals)
        if lead == 0:
            return rivals, "daily_same"
        return rivals, "daily_better" if lead > 0 else "daily_worse"

    def update(self) -> bool:
        if self.rivals is None and self._job.done:
            self.rivals, self._verdict = self._job.result()
            return True
        if self._today != daily.today():  # Midnight has passed.
            self._today = daily.today()
            return True
        return False

    @property
    def _todays_deal_waits(self) -> bool:
        return self._today not in self._days_played

    def buttons(self) -> list[Button]:
        app = self.app
        host = self._host
        buttons = []
        if self._todays_deal_waits:
            play = partial(open_daily, app, host, self._own_game.game_name)
            buttons.append(self.button("daily_play", _PLAY_BUTTON, play))
        if host.session.day and host.session.over:
            key = "back_to_match" if host.suspended else "new_hand"
            leave = partial(app.return_to_table, host.next_hand)
            buttons.append(self.button(key, _LEAVE_BUTTON, leave))
        if buttons:  # Enter takes the first way onward.
            buttons[0] = buttons[0]._replace(style="primary", keys=("return",))
        if self.rivals:
            watch = partial(self._watch, self.rivals)
            buttons.append(self.button("daily_watch", _WATCH_BUTTON, watch))
        return buttons + super().buttons()

    def _watch(self, rivals: AnyGame) -> None:
        record = records.Record(rivals, (daily.RIVAL, *daily.OPPONENTS))
        self.app.open(ReplayScreen(self.app, iter([record])))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        app = self.app
        words = app.words
        game = words(f"game_{self._own_game.game_name}")
        day = words("date", day=self._day.day, month=self._day.month, year=self._day.year)
        canvas.text(f"{game} · {day}", PAGE_NOTE, 19, theme.MUTED, "right")
        canvas.text(words(self._verdict), _VERDICT, 32, theme.GOLD)
        own_name = app.player_names()[0]
        self._paint_hand(canvas, _OWN_ROW, self._own_game, own_name, app.settings.portraits[0])
        if self.rivals:
            rival_name = words.agent_label(daily.RIVAL)
            self._paint_hand(canvas, _RIVAL_ROW, self.rivals, rival_name, "robot")
        self._paint_streak(canvas)

    def _paint_streak(self, canvas: Canvas) -> None:
        words = self.app.words
        streak = daily.streak(self._days_played, self._today)
        canvas.text(words.counted("daily_streak", streak), _STREAK, 30, theme.GOLD, "left")
        next_deal = words("daily_today" if self._todays_deal_waits else "daily_tomorrow")
        canvas.text(next_deal, _NEXT_DEAL, 17, theme.MUTED, "left")
        for days_ago, cell in enumerate(reversed(_WEEK)):
            day = self._today - timedelta(days_ago)
            was_played = day in self._days_played
            canvas.slab(cell, 28, theme.GOLD if was_played else theme.GLINT)
            canvas.text(str(day.day), cell, 21, theme.DARK if was_played else theme.MUTED)

    def _paint_hand(
        self, canvas: Canvas, row: Box, game: AnyGame, name: str, portrait: str
    ) -> None:
        view = game.view(_SEAT)
        presenter = presenter_of(game.game_name)
        canvas.slab(row, 14, theme.GLINT)
        mood: Mood = "glad" if game.outcome.winner == _SEAT else "calm"
        paint_portrait(canvas, Box(row.x + 20, row.y + 14, 104, 104), portrait, mood)
        canvas.text(name, Box(row.x + 4, row.y + 124, 136, 32), 20, theme.GOLD)

        names = [name, *self.app.player_names()[1:]]
        is_own = game is self._own_game
        ending = presenter.ending(game.outcome, view, names, self.app.words, is_own)
        left = row.x + 150
        canvas.text(" · ".join(ending), Box(left, row.y + 10, 720, 36), 23, theme.CREAM, "left")
        canvas.text(self._facts(game), Box(left, row.y + 46, 720, 28), 18, theme.MUTED, "left")
        melds, loose = presenter.best_groups(view)
        faces = rack_faces([*melds, list(chain(*loose))], view)
        paint_groups(canvas, faces, Box(left, row.y + 84, 950, 76), 48)

    def _facts(self, game: AnyGame) -> str:
        """Return a line with the hand's length, the rack's standing and any score."""
        words = self.app.words
        view = game.view(_SEAT)
        own_kinds = [event.kind for event in view.history if event.seat == _SEAT]
        turns = 1 + own_kinds.count("draw") + own_kinds.count("take")  # The first has no draw.
        standing = GAMES[game.game_name].scoring.describe_rack(view).standing
        facts = [words.counted("daily_turns", turns), words.say(standing)]
        score = _score(game)
        if score is not None:
            facts.append(words("daily_score", points=signed(score)))
        return " · ".join(facts)
