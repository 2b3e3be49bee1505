"""After the deal of the day: the player's hand beside the expert's, and the streak."""

from datetime import date, timedelta
from functools import partial
from itertools import chain

from okey_env import Games, records
from okey_env.rules.game import AnyGame
from play import daily
from play.app import App
from play.buttons import Button
from play.games import GAMES, table_of
from play.geometry import Box
from play.host import Host
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import Mood, paint_portrait
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.screens.replay import ReplayScreen
from play.screens.starting import start_game, when_loaded
from play.table.scene import rack_face
from play.wording import signed

_ROWS = (Box(80, 190, 1120, 170), Box(80, 372, 1120, 170))
_WEEK = Box(700, 590, 476, 56).columns(7, 14)


def open_daily(app: App, host: Host, game_name: str) -> None:
    """Deal today's hand, go back to it, or show how it went."""
    day = daily.today()

    def go() -> None:
        if game := daily.played(app.folder, day, game_name):
            app.open(DailyPage(app, host, game, day))
        else:
            deal = partial(host.play_aside, daily.resumed(app.folder, day, game_name))
            start_game(app, host, game_name, deal)

    when_loaded(app, host, game_name, go)


def _score(game: AnyGame) -> int | None:
    return GAMES[game.rules].scoring.recorded_score(game.to_data()["outcome"], 0)


def _result(game: AnyGame) -> float:
    """More is better. Where the page shows a score, the verdict goes by that."""
    score = _score(game)
    return float(Games.of([game]).payoffs("points")[0, 0]) if score is None else -score


class DailyPage(Page):
    title = "daily"

    def __init__(self, app: App, host: Host, game: AnyGame, day: date) -> None:
        super().__init__(app)
        self._host, self._own, self._day = host, game, day
        self._days = daily.days_played(app.folder) | {day}
        self._job = Job(self._compare)
        self.rivals: AnyGame | None = None
        self._verdict = "thinking"

    def _compare(self) -> tuple[AnyGame, str]:
        rivals = daily.rivals_hand(self._own, self._host.bots)
        own, theirs = _result(self._own), _result(rivals)
        return rivals, "daily_" + (
            "same" if own == theirs else "better" if own > theirs else "worse"
        )

    def update(self) -> bool:
        if self.rivals is None and self._job.done:
            self.rivals, self._verdict = self._job.result()
            return True
        return False

    def buttons(self) -> list[Button]:
        app, host, buttons = self.app, self._host, []
        if host.session.day and host.session.over:
            key, go_on = (
                "back_to_match" if host.parked else "new_hand",
                partial(app.start, host.go_on),
            )
            box = Box(490, 700, 300, 52)
            buttons.append(self.button(key, box, go_on, style="primary", keys=("return",)))
        if self.rivals:
            record = records.Record(self.rivals, (daily.RIVAL, *[daily.OPPONENT] * 3))
            box = Box(960, _ROWS[1].y + 12, 228, 42)
            buttons.append(
                self.button("daily_watch", box, lambda: app.open(ReplayScreen(app, iter([record]))))
            )
        return buttons + super().buttons()

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        app, words, day = self.app, self.app.words, self._day
        dated = words("date", day=day.day, month=day.month, year=day.year)
        heading = f"{words(f'game_{self._own.rules}')} · {dated}"
        canvas.text(heading, Box(520, 44, 530, 44), 19, theme.MUTED, "right")
        canvas.text(words(self._verdict), Box(80, 116, 1120, 62), 32, theme.GOLD)
        self._paint_hand(canvas, _ROWS[0], self._own, app.names()[0], app.settings.portraits[0])
        if self.rivals:
            self._paint_hand(canvas, _ROWS[1], self.rivals, words.agent(daily.RIVAL), "robot")
        streak = words.counted("daily_streak", daily.streak(self._days, day))
        canvas.text(streak, Box(100, 566, 580, 48), 30, theme.GOLD, "left")
        canvas.text(words("daily_tomorrow"), Box(100, 616, 580, 52), 17, theme.MUTED, "left")
        for back, cell in enumerate(reversed(_WEEK)):
            done = (earlier := day - timedelta(back)) in self._days
            canvas.slab(cell, 28, theme.GOLD if done else theme.GLINT)
            canvas.text(str(earlier.day), cell, 21, theme.DARK if done else theme.MUTED)

    def _paint_hand(self, canvas: Canvas, row: Box, game: AnyGame, name: str, face: str) -> None:
        words, view, table = self.app.words, game.view(0), table_of(game.rules)
        scoring, names = GAMES[game.rules].scoring, [name, *self.app.names()[1:]]
        canvas.slab(row, 14, theme.GLINT)
        mood: Mood = "glad" if game.outcome.winner == 0 else "calm"
        paint_portrait(canvas, Box(row.x + 20, row.y + 14, 104, 104), face, mood)
        canvas.text(name, Box(row.x + 4, row.y + 124, 136, 32), 20, theme.GOLD)
        ending = table.ending(game.outcome, view, names, words, own=game is self._own)
        line = Box(row.x + 150, row.y + 10, 720, 36)
        canvas.text(" · ".join(ending), line, 23, theme.CREAM, "left")
        turns = sum(event.seat == 0 and event.kind in ("draw", "take") for event in view.history)
        facts = [words.counted("daily_turns", 1 + turns), words.say(scoring.holding(view).standing)]
        if (score := _score(game)) is not None:
            facts.append(words("daily_score", points=signed(score)))
        canvas.text(" · ".join(facts), line.moved(0, 36)._replace(h=28), 18, theme.MUTED, "left")
        melds, loose = table.grouped(view)
        faces = [[rack_face(tile, view) for tile in group] for group in (*melds, [*chain(*loose)])]
        paint_groups(canvas, faces, Box(line.x, row.y + 84, 950, 76), 48)
