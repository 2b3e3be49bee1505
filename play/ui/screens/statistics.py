"""`StatisticsPage` counts the player's hands and matches in each game, alone and as a partner."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from okey_env.engine.rules.variant import GAME_NAMES, HOUSE_RULES, Variant
from play.assets import theme
from play.assets.wording import signed
from play.games import GAMES
from play.modes.host import Host
from play.modes.past_hands import stored_hands
from play.storage.results import OTHER_LEVEL, Result
from play.storage.settings import LEVELS
from play.storage.statistics import Statistics, Tally, start_reading_statistics
from play.table.buttons import Button
from play.table.geometry import Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.screens.base import Page
from play.ui.screens.chips import chips
from play.ui.screens.skill import SkillPage
from play.ui.screens.starting import when_loaded
from play.ui.screens.study import StudyPage

_PARTNERS_CHIPS = Box(360, 44, 270, 44)
_FIGURES = Box(80, 126, 1120, 146)
_LEVELS_HEADING = Box(80, 294, 330, 36)
_SKILL_BUTTON = Box(418, 292, 226, 40)
_STUDY_BUTTON = Box(652, 292, 190, 40)
_FINISHES_HEADING = Box(864, 294, 336, 36)
_FIRST_ROW_TOP = 344
_ROW_PITCH = 58
_NOTE = Box(80, 694, 770, 28)
_UNREADABLE_NOTE = Box(80, 722, 770, 46)
_RULES_BUTTON = Box(864, 694, 336, 66)


class _Mode(NamedTuple):
    """A way of playing that has statistics of its own."""

    game_name: str
    partners: bool


class StatisticsPage(Page):
    """The page opens on the mode of the game on the table, and reads the results on a thread."""

    title = "statistics"
    tabs = tuple(f"game_{name}" for name in GAME_NAMES)

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        variant = host.session.game.variant
        self.statistics: Statistics | None = None
        self.tab = GAME_NAMES.index(variant.game)
        self._partners = variant.partners
        self._host = host
        self._picked_rules: dict[_Mode, Variant | None] = {}
        # Counting is too slow to repeat for every frame.
        self._tallies: dict[tuple[_Mode, Variant | None], Tally] = {}
        self._variants: dict[_Mode, list[Variant]] = {}
        self._is_stale = False
        self._job = start_reading_statistics(app.folder.path)

    def update(self) -> bool:
        if self._is_stale:
            self._is_stale = False
            self._job = start_reading_statistics(self.app.folder.path)
            self.statistics = None
            self._tallies.clear()
            self._variants.clear()
        if self.statistics is None and self._job.done:
            self.statistics = self._job.result()
            return True
        return False

    @property
    def _mode(self) -> _Mode:
        return _Mode(GAME_NAMES[self.tab], self._partners)

    def _tally(self, statistics: Statistics) -> Tally:
        mode = self._mode
        rules = self._picked_rules.get(mode)
        if (mode, rules) not in self._tallies:
            self._tallies[mode, rules] = statistics.tally(mode.game_name, mode.partners, rules)
        return self._tallies[mode, rules]

    def _variants_played(self, statistics: Statistics) -> list[Variant]:
        mode = self._mode
        if mode not in self._variants:
            self._variants[mode] = statistics.variants(mode.game_name, mode.partners)
        return self._variants[mode]

    # The buttons.

    def buttons(self) -> list[Button]:
        labels = {False: self.app.words("alone"), True: self.app.words("partners")}
        buttons = chips("partners", _PARTNERS_CHIPS, labels, self._partners, self._choose_partners)
        if self.statistics:
            variants = self._variants_played(self.statistics)
            if len(variants) > 1:
                buttons.append(self._rules_button(variants))
            hands = self._tally(self.statistics).hand_results
            buttons.append(self._page_button("skill", _SKILL_BUTTON, self._open_skill, hands))
            if hands:
                buttons.append(
                    self._page_button("study_past", _STUDY_BUTTON, self._open_study, hands)
                )
        return buttons + super().buttons()

    def _page_button(
        self, key: str, box: Box, open_page: Callable[[list[Result]], None], hands: list[Result]
    ) -> Button:
        """Return a button that opens a page on some hands, once their game's code is loaded."""
        then = partial(open_page, hands)
        return self.button(
            key, box, partial(when_loaded, self.app, self._host, self._mode.game_name, then)
        )

    def _open_study(self, hands: list[Result]) -> None:
        if home := self.app.folder.path:
            self.app.open(StudyPage(self.app, self._host, stored_hands(home, hands)))

    def _choose_partners(self, partners: bool) -> None:
        self._partners = partners

    def _open_skill(self, hands: list[Result]) -> None:
        self._is_stale = True  # That page judges hands, so the index will know more than this page.
        self.app.open(SkillPage(self.app, hands, self._mode.game_name, self._partners))

    def _rules_button(self, variants: list[Variant]) -> Button:
        """Return a button that steps from all rules through each set of rules that was played."""
        mode = self._mode
        cycle = [None, *variants]
        picked = self._picked_rules.get(mode)

        def pick_next() -> None:
            self._picked_rules[mode] = cycle[(cycle.index(picked) + 1) % len(cycle)]

        label = f"{self._rules_label(picked)} ›"
        return Button("rules", _RULES_BUTTON, label, pick_next, "quiet", repeats=True)

    def _rules_label(self, variant: Variant | None) -> str:
        words = self.app.words
        if variant is None:
            return words("all_rules")
        options = replace(variant, partners=False).options  # Partners has chips of its own.
        labels = [words(name) for name in options if name not in HOUSE_RULES]
        labels += [words.house_rule(rule, value) for rule, value in variant.house_rules.items()]
        return " · ".join(labels) or words("usual_rules")

    # The picture.

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        if self.statistics is None:
            canvas.text(words("thinking"), self.PANEL, 22, theme.MUTED)
            return
        tally = self._tally(self.statistics)
        self._paint_figures(canvas, tally)
        self._paint_levels(canvas, tally)
        self._paint_finishes(canvas, tally)
        note = words("statistics_note_partners" if self._partners else "statistics_note")
        canvas.text(note, _NOTE, 16, theme.MUTED, "left")
        if unreadable := self.statistics.unreadable:
            name, why = unreadable[0]
            note = words("unreadable_records", count=len(unreadable), name=name, why=why)
            canvas.text(note, _UNREADABLE_NOTE, 15, theme.CORAL, "left")

    def _paint_figures(self, canvas: Canvas, tally: Tally) -> None:
        hands = tally.hands.total()
        figures = {
            "hands_played": str(hands),
            "hands_won": str(tally.wins.total()),
            "matches_won": f"{tally.matches_won}/{tally.matches}",
            "streak": str(tally.streak),
            "best_streak": str(tally.best_streak),
        }
        if tally.scores:
            figures["mean_score"] = signed(round(sum(tally.scores) / hands))
        cards = _FIGURES.columns(len(figures), 14)
        for card, (key, figure) in zip(cards, figures.items(), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            size = min(54, 220 / len(figure))  # A long figure gets smaller digits.
            canvas.text(figure, card._replace(y=134, h=76), size, theme.GOLD)
            canvas.text(self.app.words(key), Box(card.x + 8, 210, card.w - 16, 52), 18, theme.MUTED)

    def _paint_levels(self, canvas: Canvas, tally: Tally) -> None:
        words = self.app.words
        canvas.text(words("by_level"), _LEVELS_HEADING, 22, theme.GOLD, "left")
        for number, level in enumerate((*LEVELS, OTHER_LEVEL)):
            row = Box(80, _FIRST_ROW_TOP + _ROW_PITCH * number, 210, 48)
            wins = tally.wins[level]
            hands = tally.hands[level]
            canvas.text(words(f"level_{level}"), row, 19, theme.CREAM, "left")
            bar = Box(296, row.y + 15, 300, 18)
            canvas.slab(bar, 9, theme.GLINT)
            if wins:
                canvas.slab(bar._replace(w=bar.w * wins / hands), 9, theme.GOLD)
            even_share = bar.x + bar.w / (2 if self._partners else 4)
            canvas.slab(Box(even_share - 1, bar.y - 5, 2, bar.h + 10), 0, theme.CREAM)
            line = "–"
            if hands:
                line = words("wins_of", wins=wins, hands=hands, percent=_percent(wins, hands))
            canvas.text(line, row._replace(x=612, w=240), 18, theme.MUTED, "left")

    def _paint_finishes(self, canvas: Canvas, tally: Tally) -> None:
        words = self.app.words
        canvas.text(words("by_finish"), _FINISHES_HEADING, 22, theme.GOLD, "left")
        for number, kind in enumerate(GAMES[self._mode.game_name].pages.finishes):
            row = _FINISHES_HEADING._replace(y=_FIRST_ROW_TOP + _ROW_PITCH * number, h=48)
            canvas.slab(row, 10, theme.GLINT)
            canvas.text(words(f"kind_{kind}"), row._replace(x=880, w=220), 19, theme.CREAM, "left")
            canvas.text(str(tally.finishes[kind]), row._replace(x=1100, w=84), 22, align="right")


def _percent(part: int, whole: int) -> int:
    """Return a rounded percentage, which never turns a few into none or most into all."""
    percent = round(100 * part / whole)
    return max(1, min(99, percent)) if 0 < part < whole else percent
