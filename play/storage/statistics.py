"""The player's statistics, counted afresh from the records so that they cannot disagree."""

from collections import Counter
from dataclasses import dataclass, field

from okey_env.records import FormatError, Record, read_record
from play.session.sitting import HUMAN
from play.storage.folder import Folder
from play.storage.saves import RECORDS
from play.storage.settings import LEVELS
from play.table.scene import finish_kind

OTHER = "other"


@dataclass
class Statistics:
    hands: Counter[str] = field(default_factory=Counter)  # By the opponents' level.
    wins: Counter[str] = field(default_factory=Counter)
    finishes: Counter[str] = field(default_factory=Counter)  # The player's own, and drawn hands.
    streak: int = 0
    best_streak: int = 0
    unreadable: list[str] = field(default_factory=list)  # Why, for each such record.

    def add(self, record: Record) -> None:
        outcome = record.game.outcome
        if outcome is None or record.players is None or HUMAN not in record.players:
            return
        level, *others = {name for name in record.players if name != HUMAN} or {OTHER}
        level = level if level in LEVELS and not others else OTHER
        won = outcome.winner == record.players.index(HUMAN)
        self.hands[level] += 1
        self.wins[level] += won
        if won or outcome.winner is None:
            self.finishes[finish_kind(outcome)] += 1
        self.streak = self.streak + 1 if won else 0
        self.best_streak = max(self.best_streak, self.streak)


def gather(folder: Folder) -> Statistics:
    statistics = Statistics()
    for name in folder.names(f"{RECORDS}/*.json"):  # Their names begin with the time.
        try:
            statistics.add(read_record(f"{folder.path}/{name}"))
        except FormatError as error:
            statistics.unreadable.append(str(error).removeprefix(f"{folder.path}/"))
        except OSError as error:
            statistics.unreadable.append(f"{name}: {error.strerror}")
    return statistics
