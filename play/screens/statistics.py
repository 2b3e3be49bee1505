"""The statistics page."""

from dataclasses import replace
from functools import partial

from okey_env.rules.variant import GAME_NAMES, Variant
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.screens.base import Page
from play.screens.chips import chips
from play.screens.skill import SkillPage
from play.screens.starting import when_loaded
from play.storage.results import OTHER, Result
from play.storage.settings import LEVELS
from play.storage.statistics import Statistics, Tally, start_count
from play.wording import Message, signed


class StatisticsPage(Page):
    title = "statistics"
    tabs = tuple(f"game_{name}" for name in GAME_NAMES)

    def __init__(self, app: App, host: Host) -> None:
        """It opens on the way in which the game on the table is played."""
        super().__init__(app)
        variant = host.session.game.variant
        self.tab = GAME_NAMES.index(variant.game)
        self._partners = variant.partners
        self._only: dict[tuple[str, bool], Variant | None] = {}  # The rules that are picked out.
        self._tallies: dict[object, tuple[Tally, list[Variant]]] = {}
        self._host, self._stale = host, False
        self._job = start_count(app.folder.path)
        self.statistics: Statistics | None = None

    def _open_skill(self, hands: list[Result]) -> None:
        self._stale = True  # That page judges hands, and the index then knows more than this one.
        self.app.open(SkillPage(self.app, hands, *self._way))

    def update(self) -> bool:
        if self._stale:
            self._job, self._stale = start_count(self.app.folder.path), False
            self.statistics, self._tallies = None, {}
        if self.statistics is None and self._job.done:
            self.statistics = self._job.result()
            return True
        return False

    def buttons(self) -> list[Button]:
        words, choose = self.app.words, partial(setattr, self, "_partners")
        labels = {False: words("alone"), True: words("partners")}
        buttons = chips("partners", Box(360, 44, 270, 44), labels, self._partners, choose)
        if self.statistics and len(variants := self._counted(self.statistics)[1]) > 1:
            cycle, only = [None, *variants], self._only.get(self._way)
            following = {self._way: cycle[(cycle.index(only) + 1) % len(cycle)]}
            label, step = f"{self._rules_line(only)} ›", partial(self._only.update, following)
            buttons.append(
                Button("rules", Box(864, 694, 336, 66), label, step, "quiet", repeats=True)
            )
        if self.statistics:
            skill = partial(self._open_skill, self._counted(self.statistics)[0].results)
            load = partial(when_loaded, self.app, self._host, self._way[0], skill)
            buttons.append(self.button("skill", Box(596, 292, 240, 40), load))
        return buttons + super().buttons()

    @property
    def _way(self) -> tuple[str, bool]:
        return GAME_NAMES[self.tab], self._partners

    def _counted(self, statistics: Statistics) -> tuple[Tally, list[Variant]]:
        key = *self._way, self._only.get(self._way)
        if key not in self._tallies:
            self._tallies[key] = statistics.tally(*key), statistics.variants(*self._way)
        return self._tallies[key]

    def _rules_line(self, variant: Variant | None) -> str:
        words = self.app.words
        if variant is None:
            return words("all_rules")
        switches = words.options(replace(variant, partners=False))[
            : -bool(variant.house_rules) or None
        ]
        told = [*switches, *(words.house_rule(*rule) for rule in variant.house_rules.items())]
        return " · ".join(told) or words("usual_rules")

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        if self.statistics is None:
            canvas.text(words("thinking"), self.PANEL, 22, theme.MUTED)
            return
        tally = self._counted(self.statistics)[0]
        self._paint_figures(canvas, tally)
        self._paint_levels(canvas, tally)
        canvas.text(words("by_finish"), Box(864, 294, 336, 36), 22, theme.GOLD, "left")
        for i, kind in enumerate(GAMES[self._way[0]].pages.finishes):
            row = Box(864, 344 + 58 * i, 336, 48)
            canvas.slab(row, 10, theme.GLINT)
            canvas.text(words(f"kind_{kind}"), row._replace(x=880, w=220), 19, theme.CREAM, "left")
            canvas.text(str(tally.finishes[kind]), row._replace(x=1100, w=84), 22, align="right")
        note = words("statistics_note_partners" if self._partners else "statistics_note")
        canvas.text(note, Box(80, 694, 770, 28), 16, theme.MUTED, "left")
        if causes := self.statistics.unreadable:
            name, why = causes[0]
            note = words.say(Message("unreadable_records", count=len(causes), name=name, why=why))
            canvas.text(note, Box(80, 722, 770, 46), 15, theme.CORAL, "left")

    def _paint_figures(self, canvas: Canvas, tally: Tally) -> None:
        hands = tally.hands.total()
        figures: dict[str, object] = {
            "hands_played": hands,
            "hands_won": tally.wins.total(),
            "matches_won": f"{tally.matches_won}/{tally.matches}",
            "streak": tally.streak,
            "best_streak": tally.best_streak,
        }
        if tally.scores:
            figures["mean_score"] = signed(round(sum(tally.scores) / hands))
        cards = Box(80, 126, 1120, 146).columns(len(figures), 14)
        for card, (key, figure) in zip(cards, figures.items(), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            text = str(figure)
            canvas.text(text, Box(card.x, 134, card.w, 76), min(54, 220 / len(text)), theme.GOLD)
            canvas.text(self.app.words(key), Box(card.x + 8, 210, card.w - 16, 52), 18, theme.MUTED)

    def _paint_levels(self, canvas: Canvas, tally: Tally) -> None:
        words = self.app.words
        canvas.text(words("by_level"), Box(80, 294, 500, 36), 22, theme.GOLD, "left")
        for i, level in enumerate((*LEVELS, OTHER)):
            row = Box(80, 344 + 58 * i, 210, 48)
            wins, hands = tally.wins[level], tally.hands[level]
            canvas.text(words(f"level_{level}"), row, 19, theme.CREAM, "left")
            bar = Box(296, row.y + 15, 300, 18)
            canvas.slab(bar, 9, theme.GLINT)
            if wins:
                canvas.slab(bar._replace(w=bar.w * wins / hands), 9, theme.GOLD)
            fair_share = bar.x + bar.w / (2 if self._partners else 4)
            canvas.slab(Box(fair_share - 1, bar.y - 5, 2, bar.h + 10), 0, theme.CREAM)
            percent = round(100 * wins / max(1, hands))
            line = words("wins_of", wins=wins, hands=hands, percent=percent) if hands else "–"
            canvas.text(line, row._replace(x=612, w=240), 18, theme.MUTED, "left")
