"""`ScoreSheet` shows the score sheet (yazboz). Once the match is over, it opens on the podium."""

from collections.abc import Hashable
from functools import partial

from play.assets import theme
from play.assets.theme import Mood
from play.assets.wording import signed
from play.games import GAMES
from play.modes.host import Host
from play.modes.past_hands import hands_of
from play.session.scores import SheetLine
from play.table.buttons import Button
from play.table.geometry import Box, Point
from play.table.layout import ACROSS_CHAIR, CHAIRS, OWN_CHAIR
from play.table.scene import are_allies, chairs_by_side
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.sheet import ROWS, Player, paint_line, paint_paper, paint_podium, row_box
from play.ui.screens.base import Page
from play.ui.screens.new_game import NewGameDialog
from play.ui.screens.study import StudyPage

_CARD = Box(816, 120, 384, 636)  # This card explains the chosen hand.
_CARD_TEXT = _CARD.inset(18, 0)
_REASON_ROWS = Box(826, 312, 364, 354).rows(4, gap=6)
_UP_BUTTON = Box(340, 44, 42, 44)
_DOWN_BUTTON = Box(388, 44, 42, 44)
_STUDY_BUTTON = Box(1004, 132, 184, 40)

_PODIUM_TITLE = Box(80, 112, 1120, 64)
_PODIUM_FACTS = Box(80, 176, 1120, 30)
_PODIUM = Box(200, 220, 880, 454)
_PODIUM_ORDER = (2, 0, 1, 3)  # The winner stands between the third and the second.
_REMATCH_BUTTON, _OTHER_GAME_BUTTON = Box(250, 696, 780, 56).columns(2, 16)


class ScoreSheet(Page):
    title = "sheet"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._session = host.main_session
        self._winners = self._session.match.winners if self._session.match else ()
        self._game = GAMES[self._session.game_name]
        self._finished_hands = hands_of(self._session)
        self._chairs = chairs_by_side(self._session.game.partners)
        self._opened_at = app.clock()
        self._lines_by_language: dict[str, list[SheetLine]] = {}
        self._chosen_hand = 0
        self._top_hand = 0  # A long match scrolls, and this hand is in the paper's first row.
        # Scroll to the end, but explain the last hand that has all of its scores.
        self._choose(len(self.lines) - 1)
        settled = [hand for hand, line in enumerate(self.lines) if None not in line.changes]
        self._choose(max(settled, default=0))
        if self._winners:
            self.title = "match_over"
            self.tabs = ("podium", "sheet")
            app.play_sound("match" if OWN_CHAIR in self._winners else "lose")

    @property
    def lines(self) -> list[SheetLine]:
        words = self.app.words
        if words.language not in self._lines_by_language:
            lines = self._game.scoring.lines(self._session, self.app.player_names(), words)
            self._lines_by_language[words.language] = lines
        return self._lines_by_language[words.language]

    @property
    def _is_on_podium(self) -> bool:
        return bool(self._winners) and self.tab == 0

    @property
    def _seconds(self) -> float:
        return self.app.clock() - self._opened_at

    def update(self) -> bool:
        return self._is_on_podium and self._seconds < CONFETTI_SECONDS

    # Input.

    def buttons(self) -> list[Button]:
        own = self._podium_buttons() if self._is_on_podium else self._sheet_buttons()
        return own + super().buttons()

    def _podium_buttons(self) -> list[Button]:
        rematch = partial(self.app.return_to_table, self._host.next_hand)
        return [
            self.button("new_match", _REMATCH_BUTTON, rematch, style="primary", keys=("return",)),
            self.button("other_game", _OTHER_GAME_BUTTON, self._open_new_game, keys=("n",)),
        ]

    def _sheet_buttons(self) -> list[Button]:
        buttons = []
        if self._chosen_hand < len(self._finished_hands):
            buttons.append(self.button("study", _STUDY_BUTTON, self._open_study, keys=("e",)))
        if len(self.lines) > ROWS:  # Only a match that scrolls has rows which no click can reach.
            go_up = partial(self._choose, self._chosen_hand - 1)
            go_down = partial(self._choose, self._chosen_hand + 1)
            buttons.append(Button("up", _UP_BUTTON, "▲", go_up, repeats=True))
            buttons.append(Button("down", _DOWN_BUTTON, "▼", go_down, repeats=True))
        return buttons

    def _open_study(self) -> None:
        self.app.open(StudyPage(self.app, self._host, self._finished_hands, self._chosen_hand))

    def _open_new_game(self) -> None:
        self.app.open(NewGameDialog(self.app, self._host))

    def key(self, key: str) -> None:
        if key == "y":
            self.app.back()
        elif key in ("up", "down"):
            self._choose(self._chosen_hand + (1 if key == "down" else -1))
        else:
            super().key(key)

    def target_at(self, point: Point) -> Hashable:
        """Return the number of the hand whose row is at this point."""
        if self._is_on_podium:
            return None
        hands = (self._top_hand + row for row in range(ROWS) if row_box(row).holds(point))
        return next(hands, None)

    def tap(self, target: int, clicks: int) -> None:
        self._choose(target)

    def _choose(self, hand: int) -> None:
        """Explain this hand if there is one, and scroll just enough to show it."""
        if 0 <= hand < len(self.lines):
            self._chosen_hand = hand
            self._top_hand = min(hand, max(self._top_hand, hand - ROWS + 1))

    # The picture.

    def _totals_of_single_hand(self) -> list[int]:
        """Return each chair's score, or with partners the score of its side."""
        scores = [change or 0 for change in self.lines[0].changes]
        partners = self._session.game.partners
        return [
            sum(scores[other] for other in CHAIRS if are_allies(chair, other, partners))
            for chair in CHAIRS
        ]

    def _players(self) -> list[Player]:
        match = self._session.match
        totals = match.scores if match else self._totals_of_single_hand()
        best = match.best(totals) if match else min(totals)
        all_are_level = len(set(totals)) == 1
        portraits = self.app.settings.portraits
        return [
            Player(
                name, portraits[chair], totals[chair], totals[chair] == best and not all_are_level
            )
            for chair, name in enumerate(self.app.player_names())
        ]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        if not self.lines:
            canvas.text(self.app.words("no_sheet"), self.PANEL.inset(240, 200), 24, theme.MUTED)
        elif self._is_on_podium:
            self._paint_podium(canvas)
        else:
            self._paint_sheet(canvas)
            self._paint_explanation(canvas, self.lines[self._chosen_hand])

    def paint_over(self, canvas: Canvas) -> None:
        if self._is_on_podium and OWN_CHAIR in self._winners:
            paint_confetti(canvas, self._seconds)

    def _paint_sheet(self, canvas: Canvas) -> None:
        words = self.app.words
        match = self._session.match
        partners = self._session.game.partners
        length = words.say(self._game.scoring.heading(match)) if match else words("single_hand")
        heading = " · ".join([length, *words.option_labels(self._session.game.variant)])
        total_label = words("side_total" if partners else "total")
        paint_paper(canvas, self._players(), heading, total_label, partners)
        for row, line in enumerate(self.lines[self._top_hand : self._top_hand + ROWS]):
            hand = self._top_hand + row
            paint_line(canvas, row, hand + 1, line, partners, chosen=hand == self._chosen_hand)

    def _paint_explanation(self, canvas: Canvas, line: SheetLine) -> None:
        canvas.slab(_CARD, 14, theme.GLINT)
        title = self.app.words("hand_number", number=self._chosen_hand + 1)
        canvas.text(title, _CARD_TEXT._replace(y=130, w=166, h=44), 26, theme.GOLD, "left")
        canvas.text(line.ending, _CARD_TEXT._replace(y=176, h=30), 21, theme.CREAM, "left")
        note_height = 24 if len(line.notes) > 1 else 48
        for number, note in enumerate(line.notes):
            box = _CARD_TEXT._replace(y=208 + note_height * number, h=note_height)
            canvas.text(note, box, 16, theme.MUTED, "left")
        for chair, row in zip(self._chairs, _REASON_ROWS, strict=True):
            self._paint_reasons(canvas, row, chair, line)
        canvas.text(self._rules_note(), _CARD_TEXT._replace(y=674, h=76), 15, theme.MUTED, "left")

    def _paint_reasons(self, canvas: Canvas, row: Box, chair: int, line: SheetLine) -> None:
        canvas.slab(row, 10, theme.SHADE)
        mood: Mood = "glad" if chair == line.winner else "calm"
        face = Box(row.x + 8, row.y + 12, 60, 60)
        paint_portrait(canvas, face, self.app.settings.portraits[chair], mood)
        head = Box(row.x + 78, row.y + 6, row.w - 90, 28)
        name = self.app.player_names()[chair]
        canvas.text(name, head._replace(w=190), 18, theme.CHAIR_COLOURS[chair], "left")
        change = line.changes[chair]
        if change is not None:
            canvas.text(signed(change), head, 22, align="right")
        reasons = line.reasons[chair]
        pitch, size = (23, 16) if len(reasons) < 3 else (16.5, 13)
        for number, reason in enumerate(reasons):
            box = head._replace(y=head.bottom + pitch * number, h=pitch)
            canvas.text(reason, box, size, theme.CREAM, "left")

    def _rules_note(self) -> str:
        """Return the house rules in force, or else a reminder of how the game scores."""
        words = self.app.words
        variant = self._session.game.variant
        if variant.house_rules:
            rules = variant.house_rules.items()
            return " · ".join(words.house_rule(rule, value) for rule, value in rules)
        return words(f"sheet_rule_{variant.game}", **self._game.pages.help(variant).facts)

    def _podium_title(self) -> str:
        words = self.app.words
        if self._winners == (OWN_CHAIR,):
            return words("match_yours")
        if self._winners == (OWN_CHAIR, ACROSS_CHAIR) and self._session.game.partners:
            return words("match_ours")
        names = [self.app.player_names()[chair] for chair in self._winners]
        return words(
            "match_theirs" if len(names) == 1 else "match_shared", names=words.listed(names)
        )

    def _paint_podium(self, canvas: Canvas) -> None:
        words = self.app.words
        canvas.text(self._podium_title(), _PODIUM_TITLE, 44, theme.GOLD)
        length = words.counted("hands_long", len(self.lines))
        facts = [length, *words.option_labels(self._session.game.variant)]
        canvas.text(" · ".join(facts), _PODIUM_FACTS, 18, theme.MUTED)
        players = self._players()
        winning_total = players[self._winners[0]].total
        totals_best_first = sorted(
            {player.total for player in players}, key=lambda total: abs(total - winning_total)
        )
        players.sort(key=lambda player: totals_best_first.index(player.total))
        ranked = [(1 + totals_best_first.index(player.total), player) for player in players]
        paint_podium(canvas, _PODIUM, [ranked[place] for place in _PODIUM_ORDER], self._seconds)
