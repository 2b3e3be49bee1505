"""The player's statistics, counted afresh from the records so that they cannot disagree."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from okey_env.errors import Refusal
from okey_env.rules.variant import Variant
from play.jobs import Job
from play.storage.results import MATCH, Result, read_results


@dataclass
class Tally:
    """What some hands and matches came to."""

    results: list[Result] = field(default_factory=list)  # Of the hands.
    hands: Counter[str] = field(default_factory=Counter)  # By the opponents' level.
    wins: Counter[str] = field(default_factory=Counter)
    finishes: Counter[str] = field(default_factory=Counter)  # The own side's, and drawn hands.
    streak: int = 0
    best_streak: int = 0
    scores: list[int] = field(default_factory=list)
    matches: int = 0
    matches_won: int = 0

    def add(self, result: Result) -> None:
        if result.kind == MATCH:
            self.matches += 1
            self.matches_won += result.won
            return
        self.results.append(result)
        self.hands[result.level] += 1
        self.wins[result.level] += result.won
        if result.score is not None:
            self.scores.append(result.score)
        if result.won or result.kind == "drawn":
            self.finishes[result.kind] += 1
        self.streak = self.streak + 1 if result.won else 0
        self.best_streak = max(self.best_streak, self.streak)


@dataclass
class Statistics:
    results: list[Result]  # Oldest first.
    unreadable: list[tuple[str, Refusal]]  # Each such file, and why.

    def variants(self, game_name: str, partners: bool) -> list[Variant]:
        """Those that have been played, in the order in which they first were."""
        played = dict.fromkeys(result.variant for result in self.results)
        return [each for each in played if (each.game, each.partners) == (game_name, partners)]

    def tally(self, game_name: str, partners: bool, only: Variant | None = None) -> Tally:
        tally, wanted = Tally(), {only} if only else set(self.variants(game_name, partners))
        for result in self.results:
            if result.variant in wanted:
                tally.add(result)
        return tally


def gather(home: Path | None) -> Statistics:
    return Statistics(*read_results(home)) if home else Statistics([], [])


_latest: dict[Path | None, Job[Statistics]] = {}


def start_count(home: Path | None) -> Job[Statistics]:
    """A new count beside the event loop, or the one that is still under way."""
    if home not in _latest or _latest[home].done:
        _latest[home] = Job(partial(gather, home))
    return _latest[home]
