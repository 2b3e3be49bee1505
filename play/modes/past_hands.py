"""This module finds finished hands to study: those of a match, and those in the player's records.

A hand is given as a function that loads it, so that a list of thousands opens at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agents.beliefs import ASSUMED_LEVEL
from okey_env import records
from okey_env.engine.turns import SEATS
from play.games import begin
from play.session.hand_session import AnySession
from play.session.hand_state import HUMAN
from play.storage.results import Result
from play.storage.results_index import file_name_of
from play.storage.settings import LEVELS
from play.table.scene import by_chair

LoadHand = Callable[[], AnySession]  # For a damaged record it raises `ValueError` or `OSError`.


def hands_of(session: AnySession) -> list[LoadHand]:
    """Return the finished hands of a session's match in order, or its own hand if that is over."""
    hands: list[LoadHand] = []
    if session.match:
        for number, record in enumerate(session.match.to_data()["hands"][:-1]):
            own_seat = -number % SEATS  # The opening passes to the next player with every hand.
            hands.append(partial(_hand_of_match, record, own_seat, session.opponents))
    if session.over:
        hands.append(lambda: session)
    return hands


def _hand_of_match(record: dict[str, Any], seat: int, opponents: tuple[str, ...]) -> AnySession:
    return begin(records.from_data(record).game, opponents, seat)


def stored_hands(home: Path, results: Sequence[Result]) -> list[LoadHand]:
    return [partial(_stored_hand, home / file_name_of(result.index_key)) for result in results]


def _stored_hand(path: Path) -> AnySession:
    game, players = records.read_record(path)
    if game.outcome is None or players is None or HUMAN not in players:
        raise ValueError(f"{path.name} holds no hand that you have finished")
    seat = players.index(HUMAN)
    # A record may have come from anyone, and any opponent but a level could name code to run.
    opponents = [name if name in LEVELS else ASSUMED_LEVEL for name in by_chair(players, seat)[1:]]
    return begin(game, tuple(opponents), seat)
