"""The player's statistics, counted afresh from the records so that they cannot disagree."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from okey_env.errors import Refusal
from play.jobs import Job
from play.storage.results import MATCH, Result, read_results


@dataclass
class Tally:
    """One way to play: either game, alone or with a partner."""

    hands: Counter[str] = field(default_factory=Counter)  # By the opponents' level.
    wins: Counter[str] = field(default_factory=Counter)
    finishes: Counter[str] = field(default_factory=Counter)  # The own side's, and drawn hands.
    streak: int = 0
    best_streak: int = 0
    score: int = 0
    matches: int = 0
    matches_won: int = 0

    def add(self, result: Result) -> None:
        if result.kind == MATCH:
            self.matches += 1
            self.matches_won += result.won
            return
        self.hands[result.level] += 1
        self.wins[result.level] += result.won
        self.score += result.score
        if result.won or result.kind == "drawn":
            self.finishes[result.kind] += 1
        self.streak = self.streak + 1 if result.won else 0
        self.best_streak = max(self.best_streak, self.streak)


@dataclass
class Statistics:
    tallies: defaultdict[tuple[str, bool], Tally]  # By the rules, and whether with a partner.
    unreadable: list[tuple[str, Refusal]]  # Each such file, and why.


def gather(home: Path | None) -> Statistics:
    results, unreadable = read_results(home) if home else ([], [])
    statistics = Statistics(defaultdict(Tally), unreadable)
    for result in results:
        statistics.tallies[result.rules, result.partners].add(result)
    return statistics


_latest: dict[Path | None, Job[Statistics]] = {}


def counting(home: Path | None) -> Job[Statistics]:
    """A new count beside the event loop, or the one that is still under way."""
    if home not in _latest or _latest[home].done:
        _latest[home] = Job(partial(gather, home))
    return _latest[home]
