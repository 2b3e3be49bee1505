"""The player's statistics are counted afresh from the results, so the two cannot disagree."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from okey_env.engine.rules.variant import Variant
from okey_env.util.errors import Refusal
from play.session.jobs import Job
from play.storage.results import MATCH_KIND, Result
from play.storage.results_index import read_results


@dataclass
class Tally:
    """The totals of some hands and matches."""

    hand_results: list[Result] = field(default_factory=list)
    hands: Counter[str] = field(default_factory=Counter)  # By the opponents' level.
    wins: Counter[str] = field(default_factory=Counter)  # By the opponents' level.
    # The finishes of the player's side, and the drawn hands, by `Result.kind`.
    finishes: Counter[str] = field(default_factory=Counter)
    streak: int = 0
    best_streak: int = 0
    scores: list[int] = field(default_factory=list)
    matches: int = 0
    matches_won: int = 0

    def add(self, result: Result) -> None:
        """Count a result. Streaks need the results in the order in which they ended."""
        if result.kind == MATCH_KIND:
            self.matches += 1
            if result.won:
                self.matches_won += 1
            return
        self.hand_results.append(result)
        self.hands[result.level] += 1
        if result.score is not None:
            self.scores.append(result.score)
        if result.won or result.kind == "drawn":
            self.finishes[result.kind] += 1
        if result.won:
            self.wins[result.level] += 1
            self.streak += 1
            self.best_streak = max(self.best_streak, self.streak)
        else:
            self.streak = 0


@dataclass
class Statistics:
    results: list[Result]  # Oldest first.
    unreadable: list[tuple[str, Refusal]]  # Each unreadable file's name, and the cause.

    def variants(self, game_name: str, partners: bool) -> list[Variant]:
        """Return the variants of a game that were played, in the order of their first hands."""
        played = dict.fromkeys(result.variant for result in self.results)
        return [
            variant
            for variant in played
            if variant.game == game_name and variant.partners == partners
        ]

    def tally(self, game_name: str, partners: bool, only: Variant | None = None) -> Tally:
        """Return the totals of a game, under all of its variants or under `only` one."""
        wanted = {only} if only else set(self.variants(game_name, partners))
        tally = Tally()
        for result in self.results:
            if result.variant in wanted:
                tally.add(result)
        return tally


def read_statistics(home: Path | None) -> Statistics:
    if home is None:
        return Statistics(results=[], unreadable=[])
    results, unreadable = read_results(home)
    return Statistics(results, unreadable)


_latest_jobs: dict[Path | None, Job[Statistics]] = {}


def start_reading_statistics(home: Path | None) -> Job[Statistics]:
    """Start reading on a thread and return the job, or return the job that is still at it."""
    if home not in _latest_jobs or _latest_jobs[home].done:
        _latest_jobs[home] = Job(partial(read_statistics, home))
    return _latest_jobs[home]
