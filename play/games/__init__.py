"""This package holds what differs between the games at the table, in one folder for each game."""

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.match import AnyMatch, BaseMatch
from play.games import classic, okey101
from play.games.protocol import TableGame
from play.session.hand_session import AnySession
from play.table.presenter import Presenter

GAMES: dict[str, TableGame] = {"classic": classic.GAME, "101": okey101.GAME}


def presenter_of(game_name: str) -> Presenter:
    return GAMES[game_name].session_class.presenter


def begin(game: AnyGame | AnyMatch, opponents: tuple[str, ...], seat: int = 0) -> AnySession:
    """Return a session with the player in a seat of a hand, or as player 0 of a match."""
    session_class = GAMES[game.game_name].session_class
    if isinstance(game, BaseMatch):
        return session_class(game.game, game.seat_of(0), opponents, game)
    return session_class(game, seat, opponents)
