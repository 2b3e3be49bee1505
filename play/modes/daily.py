"""The deal of the day follows from the date, so its tiles, rules and opponents are everyone's."""

from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from hashlib import sha256
from itertools import count

from okey_env import records
from okey_env.engine.rules.game import AnyGame
from okey_env.games import get_ruleset
from play.games import begin
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.results import RECORDS_FOLDER, record_file
from play.storage.save_format import Save
from play.storage.saves import daily_save_file

OPPONENT = "hard"  # This level plays the same in every release.
OPPONENTS = (OPPONENT, OPPONENT, OPPONENT)
RIVAL = "expert"  # The player's hand is compared with this level's play from the same seat.
FIRST_CHOSEN_DAY = date(2027, 1, 1)  # An earlier day has whichever deal its date hashes to.
_WEAKER_LEVEL = "normal"
_SEED_BYTES = 5
_ONE_DAY = timedelta(days=1)


def today() -> date:
    """Return the computer's date. Tests replace this function."""
    return date.today()


def new_session(day: date, game_name: str) -> AnySession:
    """Return a day's deal before its first move."""
    session = begin(get_ruleset(game_name).game_class(_seed_of(day, game_name)), OPPONENTS)
    session.day = day
    session.record_name = _record_name(day, game_name)
    return session


@cache
def _seed_of(day: date, game_name: str) -> int:
    """Return a day's deal number: the first of its candidates in which decisions matter.

    Only rule bots judge the candidates. A network's sums may round differently on another
    computer, and everyone must get the same deal.
    """
    label = f"daily {day} {game_name}"
    if day < FIRST_CHOSEN_DAY:
        return _hashed(label)
    candidates = (_hashed(f"{label} {attempt}") for attempt in count())
    bots = Bots()
    return next(seed for seed in candidates if _decisions_matter(seed, game_name, bots))


def _hashed(label: str) -> int:
    return int.from_bytes(sha256(label.encode()).digest()[:_SEED_BYTES], "big")


def _decisions_matter(seed: int, game_name: str, bots: Bots) -> bool:
    """Return whether strong play from the player's seat wins a deal that weaker play does not."""
    game = get_ruleset(game_name).game_class(seed)

    def wins(level: str) -> bool:
        return bool(_played_out(game, level, bots).outcome.winner == 0)

    return wins(OPPONENT) and not wins(_WEAKER_LEVEL)


def saved_session(folder: Folder, game_name: str) -> AnySession | None:
    """Return the deal, of whichever day, that was begun in this game and has no record yet."""
    save = folder.read(daily_save_file(game_name), Save.from_data)
    if save is None:
        return None
    session = save.session
    if session.day is None or has_record(folder, session.day, game_name):
        return None
    # The file may have come from anyone, and any other opponent could name code to run.
    is_daily_deal = (
        session.opponents == OPPONENTS
        and session.game_name == game_name
        and session.record_name == _record_name(session.day, game_name)
    )
    return session if is_daily_deal else None


def has_record(folder: Folder, day: date, game_name: str) -> bool:
    return bool(folder.names(record_file(_record_name(day, game_name))))


def finished_game(folder: Folder, day: date, game_name: str) -> AnyGame | None:
    """Return the hand in which the player finished a day's deal, if its record can be read."""
    record = folder.read(record_file(_record_name(day, game_name)), records.from_data)
    if record is None or record.game.outcome is None or record.game.game_name != game_name:
        return None
    game: AnyGame = record.game
    return game


def _record_name(day: date, game_name: str) -> str:
    return f"{day:%Y%m%d}-daily-{game_name}"


def days_played(folder: Folder) -> set[date]:
    """Return the days whose deal was finished in either game, from the names of the records."""
    days = set()
    for name in folder.names(record_file("*-daily-*")):
        day, _, _ = name.removeprefix(f"{RECORDS_FOLDER}/").partition("-")
        with suppress(ValueError):
            days.add(date.fromisoformat(day))
    return days


def streak(days: set[date], day: date) -> int:
    """Return how many days in a row were played, up to `day`.

    The streak is not broken by `day` itself, whose deal can still be played.
    """
    if day not in days:
        day -= _ONE_DAY
    length = 0
    while day in days:
        length += 1
        day -= _ONE_DAY
    return length


def play_as_rival(game: AnyGame, bots: Bots) -> AnyGame:
    """Return the same deal played out with the rival in the player's seat. It suits a thread."""
    return _played_out(game, RIVAL, bots)


def _played_out(game: AnyGame, own_level: str, bots: Bots) -> AnyGame:
    """Return a game's deal played to its end, with this level in the player's seat."""
    game = game.as_dealt()
    while game.outcome is None:
        level = own_level if game.seat == 0 else OPPONENT
        game.play(bots.choose(level, game.view()))
    return game
