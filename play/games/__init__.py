"""What differs between the games at the table. Each has a package, and all are laid out alike."""

from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch, BaseMatch
from play.games import classic, okey101
from play.games.protocol import TableGame
from play.session.hand_session import AnySession
from play.table.table_rules import TableRules

GAMES: dict[str, TableGame] = {"classic": classic.GAME, "101": okey101.GAME}


def table_of(game_name: str) -> TableRules:
    return GAMES[game_name].session_class.table


def begin(game: AnyGame | AnyMatch, opponents: tuple[str, ...], seat: int = 0) -> AnySession:
    """Seat the player at a hand, or as player 0 of a match."""
    session_class = GAMES[game.rules].session_class
    if isinstance(game, BaseMatch):
        return session_class(game.game, game.seat_of(0), opponents, game)
    return session_class(game, seat, opponents)
