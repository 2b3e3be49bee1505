"""`Game`: one hand of Okey, a checked move at a time."""

import secrets
from dataclasses import dataclass

import numpy as np

from okey_env.core.classic.table import ACTIONS, DECLARE, DRAW, NOBODY, TABLE, TAKE, try_move
from okey_env.core.classic.view import blank_sights, look_at
from okey_env.core.jit import Array
from okey_env.core.solver.lookup import lookups
from okey_env.core.tiles import TILES
from okey_env.deal import Deal, checked_seat, checked_seed, deal_from_kinds, dealt_table
from okey_env.errors import IllegalMoveError, as_integer, brief
from okey_env.files import PathLike, write_atomically
from okey_env.rules.classic.view import View, why_illegal
from okey_env.rules.notation import members, to_names

_UNGUESSABLE_SEEDS = 10**12  # Enough not to repeat, and short enough to type.


@dataclass(frozen=True)
class Outcome:
    """How a hand ended. `truncated` marks the draw at the 200th discard."""

    winner: int | None
    pairs: bool = False
    okey_finish: bool = False
    points: int = 0
    truncated: bool = False


class Game:
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    A game knows every tile. Give players `game.view()`, never the game.
    """

    __slots__ = ("_seed", "_tables")

    def __init__(self, seed: int | None = None, deal: Deal | None = None) -> None:
        self._seed: int | None = None
        if deal is None:
            self._seed = checked_seed(
                secrets.randbelow(_UNGUESSABLE_SEEDS) if seed is None else seed
            )
            self._tables = dealt_table(self._seed)
        elif seed is not None:
            raise ValueError("give a seed or a deal, not both")
        elif not isinstance(deal, Deal):
            raise TypeError(f"deal must be a Deal, not {brief(deal)}")
        else:
            self._tables = dealt_table(deal)

    def _number(self, field: str) -> int:
        return int(self._tables[field].item())

    @property
    def seed(self) -> int | None:
        """The deal's number, or None for a deal that was given tile by tile."""
        return self._seed

    @property
    def deal(self) -> Deal:
        return deal_from_kinds(self._tables["deal"][0].tolist())

    @property
    def stock(self) -> tuple[str, ...]:
        """The tiles not yet drawn, in drawing order."""
        kinds = self._tables["deal"][0].tolist()
        return to_names(kinds[TILES - self._number("stock_size") :], kinds[0])

    @property
    def seat(self) -> int:
        """Who moves."""
        return self._number("seat")

    @property
    def legal_actions(self) -> list[int]:
        return members(self._number("legal"))

    @property
    def moves(self) -> tuple[int, ...]:
        """The actions played so far."""
        declared = () if self._number("winner") == NOBODY else (DECLARE,)
        return public_moves(self.view()) + declared

    @property
    def outcome(self) -> Outcome | None:
        if self._number("legal"):
            return None
        winner = self._number("winner")
        return Outcome(
            winner=None if winner == NOBODY else winner,
            pairs=bool(self._number("pairs")),
            okey_finish=bool(self._number("okey_finish")),
            points=self._number("points"),
            truncated=bool(self._number("truncated")),
        )

    def play(self, action: int) -> None:
        """Make the mover's move, or raise `IllegalMoveError` and change nothing."""
        number = as_integer(action)
        if number is None or not (
            0 <= number < ACTIONS and try_move(lookups(), self._tables, number)
        ):
            raise IllegalMoveError(f"{why_illegal(self.view(), action)}. The game is unchanged.")

    def view(self, seat: int | None = None) -> View:
        """A copy of what a seat knows; the mover's by default."""
        sights = blank_sights(1)
        look_at(self._tables, self.seat if seat is None else checked_seat(seat), sights)
        return View(sights)

    def clone(self) -> "Game":
        return game_at(self._tables, self._seed)

    __copy__ = clone

    def save(self, path: PathLike) -> None:
        """Write the hand, finished or not, as a record. An old file is replaced in one step."""
        from okey_env.records import record_line  # Records are built on this module.

        write_atomically(path, record_line(self))

    @staticmethod
    def load(path: PathLike) -> "Game":
        """The one hand in a record file, every move checked. Raises `FormatError` or `OSError`."""
        from okey_env.records import read_record

        return read_record(path).game

    def __repr__(self) -> str:
        return f"<Game seed={self.seed}, {self.outcome or f'seat {self.seat} to move'}>"


def game_at(table: Array, seed: int | None) -> Game:
    """A game that continues from a copy of one table."""
    game = Game.__new__(Game)
    # NumPy copies records field by field; their bytes copy several times faster.
    game._tables, game._seed = np.frombuffer(bytearray(table.tobytes()), TABLE), seed
    return game


def public_moves(view: View) -> tuple[int, ...]:
    """The actions behind a view's history."""
    return tuple(
        DRAW if tile is None else TAKE if kind == "take" else view.discard_action(tile)
        for _, kind, tile in view.history
    )
