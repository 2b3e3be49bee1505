"""The score sheet (yazboz), at any time. Once the match is over, it opens on the podium."""

from collections.abc import Hashable
from functools import partial

from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box, Point
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.paint.portraits import Mood, paint_portrait
from play.paint.sheet import ROWS, Player, paint_line, paint_paper, paint_podium, row_box
from play.screens.base import Page
from play.screens.new_game import NewGameDialog
from play.session.scores import Line
from play.wording import signed

_CARD = Box(816, 120, 384, 636)
_PODIUM_ORDER = (2, 0, 1, 3)  # The winner in the middle, between the second and the third.


class ScoreSheet(Page):
    title = "sheet"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host, self._session = host, host.main
        self._winners = self._session.match.winners if self._session.match else ()
        self._game = GAMES[self._session.game_name]
        self._since = app.clock()
        self._worded: tuple[str, list[Line]] = ("", [])
        settled = [i for i, line in enumerate(self.lines) if None not in line.changes]
        self._chosen = self._top = 0
        self._choose(len(self.lines) - 1)
        self._choose(max(settled, default=0))
        if self._winners:
            self.tabs, self.title = ("podium", "sheet"), "match_over"
            app.sound("match" if 0 in self._winners else "lose")

    @property
    def lines(self) -> list[Line]:
        words = self.app.words
        if self._worded[0] != words.language:
            lines = self._game.scoring.lines(self._session, self.app.names(), words)
            self._worded = words.language, lines
        return self._worded[1]

    @property
    def _on_podium(self) -> bool:
        return bool(self._winners) and self.tab == 0

    def update(self) -> bool:
        return self._on_podium and self.app.clock() - self._since < CONFETTI_SECONDS

    def buttons(self) -> list[Button]:
        app, buttons = self.app, []
        if self._on_podium:
            again, other = Box(250, 696, 780, 56).columns(2, 16)
            rematch = partial(app.start, self._host.go_on)
            buttons = [
                self.button("new_match", again, rematch, style="primary", keys=("return",)),
                self.button("other_game", other, self._new_game, keys=("n",)),
            ]
        elif len(self.lines) > 1:
            for name, sign, step, x in (("up", "▲", -1, 1096), ("down", "▼", 1, 1144)):
                box, move = Box(x, 132, 42, 40), partial(self._choose, self._chosen + step)
                buttons.append(Button(name, box, sign, move, keys=(name,), repeats=True))
        return buttons + super().buttons()

    def _new_game(self) -> None:
        self.app.open(NewGameDialog(self.app, self._host))

    def key(self, key: str) -> None:
        if key == "y":
            self.app.back()
        else:
            super().key(key)

    def target_at(self, point: Point) -> Hashable:
        rows = (self._top + row for row in range(ROWS) if row_box(row).holds(point))
        return None if self._on_podium else next((("hand", hand) for hand in rows), None)

    def tap(self, target: tuple[str, int], clicks: int) -> None:
        self._choose(target[1])

    def _choose(self, hand: int) -> None:
        if hand in range(len(self.lines)):
            self._chosen, self._top = hand, min(hand, max(self._top, hand - ROWS + 1))

    def _players(self) -> list[Player]:
        match, portraits = self._session.match, self.app.settings.portraits
        totals = match.scores if match else [change or 0 for change in self.lines[0].changes]
        best = (match.best if match else min)(totals)
        apart = len(set(totals)) > 1
        return [
            Player(name, portraits[chair], totals[chair], apart and totals[chair] == best)
            for chair, name in enumerate(self.app.names())
        ]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, session = self.app.words, self._session
        if not self.lines:
            canvas.text(words("no_sheet"), self.PANEL.inset(240, 200), 24, theme.MUTED)
        elif self._on_podium:
            self._paint_ending(canvas)
        else:
            total = "side_total" if session.game.partners and session.match else "total"
            paint_paper(canvas, self._players(), self._heading(), words(total))
            for row, line in enumerate(self.lines[self._top : self._top + ROWS]):
                hand = self._top + row
                paint_line(canvas, row, hand + 1, line, chosen=hand == self._chosen)
            self._paint_reasons(canvas, self.lines[self._chosen])

    def _heading(self) -> str:
        words, match = self.app.words, self._session.match
        length = words.say(self._game.scoring.heading(match)) if match else words("single_hand")
        return " · ".join([length, *words.options(self._session.game.variant)])

    def _paint_reasons(self, canvas: Canvas, line: Line) -> None:
        words, left, width = self.app.words, _CARD.x + 18, _CARD.w - 36
        canvas.slab(_CARD, 14, theme.GLINT)
        title = words("hand_number", number=self._chosen + 1)
        canvas.text(title, Box(left, 130, 250, 44), 26, theme.GOLD, "left")
        canvas.text(line.ending, Box(left, 176, width, 30), 21, theme.CREAM, "left")
        height = 24 if len(line.notes) > 1 else 48
        for i, note in enumerate(line.notes):
            canvas.text(note, Box(left, 208 + height * i, width, height), 16, theme.MUTED, "left")
        for chair, name in enumerate(self.app.names()):
            row = Box(_CARD.x + 10, 312 + 90 * chair, _CARD.w - 20, 84)
            canvas.slab(row, 10, theme.SHADE)
            mood: Mood = "glad" if chair == line.winner else "calm"
            face = Box(row.x + 8, row.y + 12, 60, 60)
            paint_portrait(canvas, face, self.app.settings.portraits[chair], mood)
            head = Box(row.x + 78, row.y + 6, row.w - 90, 28)
            canvas.text(name, head._replace(w=190), 18, theme.CHAIR_COLOURS[chair], "left")
            if (change := line.changes[chair]) is not None:
                canvas.text(signed(change), head, 22, align="right")
            pitch, size = (23, 16) if len(line.reasons[chair]) < 3 else (16.5, 13)
            for i, reason in enumerate(line.reasons[chair]):
                box = head._replace(y=head.bottom + pitch * i, h=pitch)
                canvas.text(reason, box, size, theme.CREAM, "left")
        variant = self._session.game.variant
        rule = words(f"sheet_rule_{variant.game}", **self._game.pages.help(variant).facts)
        told = " · ".join(words.house_rule(*each) for each in variant.house_rules.items())
        canvas.text(told or rule, Box(left, 674, width, 76), 15, theme.MUTED, "left")

    def _paint_ending(self, canvas: Canvas) -> None:
        words, names, players = self.app.words, self.app.names(), self._players()
        if self._winners == (0,) or (self._winners == (0, 2) and self._session.game.partners):
            title = words("match_yours" if len(self._winners) == 1 else "match_ours")
        else:
            winners = words.listed([names[chair] for chair in self._winners])
            title = words(
                "match_theirs" if len(self._winners) == 1 else "match_shared", names=winners
            )
        canvas.text(title, Box(80, 112, 1120, 64), 44, theme.GOLD)
        facts = [
            words.counted("hands_long", len(self.lines)),
            *words.options(self._session.game.variant),
        ]
        canvas.text(" · ".join(facts), Box(80, 176, 1120, 30), 18, theme.MUTED)
        best = players[self._winners[0]].total
        behind = sorted({abs(player.total - best) for player in players})
        ranked = [(1 + behind.index(abs(player.total - best)), player) for player in players]
        ranked.sort(key=lambda place: place[0])
        places = [ranked[place] for place in _PODIUM_ORDER]
        paint_podium(canvas, Box(200, 220, 880, 454), places, self.app.clock() - self._since)

    def paint_over(self, canvas: Canvas) -> None:
        if self._on_podium and 0 in self._winners:
            paint_confetti(canvas, self.app.clock() - self._since)
