"""The deal of the day. Its tiles, rules and opponents follow from the date, for everyone alike."""

from contextlib import suppress
from datetime import date, timedelta
from hashlib import sha256

from okey_env import records
from okey_env.rules.game import AnyGame
from okey_env.rules.rulesets import get_ruleset
from play.games import begin
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.results import RECORDS
from play.storage.save_format import Save
from play.storage.saves import daily_save

OPPONENT = "hard"  # Its play is the same in every release.
RIVAL = "expert"


def today() -> date:
    return date.today()


def daily_session(day: date, game_name: str) -> AnySession:
    seed = int.from_bytes(sha256(f"daily {day} {game_name}".encode()).digest()[:5], "big")
    session = begin(get_ruleset(game_name).game_class(seed), (OPPONENT,) * 3)
    session.day, session.name = day, _name(day, game_name)
    return session


def resumed(folder: Folder, day: date, game_name: str) -> AnySession:
    """The day's hand as far as it has been played, so that leaving it gives no second try."""
    fresh, saved = daily_session(day, game_name), folder.read(daily_save(game_name), Save.from_data)
    same = saved and (saved.session.name, saved.session.opponents) == (fresh.name, fresh.opponents)
    return saved.session if saved and same and saved.session.game_name == game_name else fresh


def _name(day: date, game_name: str) -> str:
    return f"{day:%Y%m%d}-daily-{game_name}"


def played(folder: Folder, day: date, game_name: str) -> AnyGame | None:
    """The player's finished hand of that day."""
    record = folder.read(f"{RECORDS}/{_name(day, game_name)}.json", records.from_data)
    return (
        record.game if record and record.game.outcome and record.game.rules == game_name else None
    )


def days_played(folder: Folder) -> set[date]:
    """In either game. The records are all that is kept of it."""
    days = set()
    for name in folder.names(f"{RECORDS}/*-daily-*.json"):
        with suppress(ValueError):
            days.add(date.fromisoformat(name.removeprefix(f"{RECORDS}/")[:8]))
    return days


def streak(days: set[date], day: date) -> int:
    """The days in a row up to this one. It lasts for as long as this one may still be played."""
    last, count = day if day in days else day - timedelta(1), 0
    while last - timedelta(count) in days:
        count += 1
    return count


def rivals_hand(game: AnyGame, bots: Bots) -> AnyGame:
    """The same deal with the rival in the player's seat. Fit for a thread."""
    game = game.as_dealt()
    while game.outcome is None:
        game.play(bots.choose(OPPONENT if game.seat else RIVAL, game.view()))
    return game
