"""A match of either game: hands in a row, each opened by the next player.

*Players* 0 to 3 keep their numbers all match. *Seats* belong to one hand, where the opener is
always seat 0. Scores are worked out from the games, so no hand can be counted twice or forgotten.
"""

from abc import ABC, abstractmethod
from hashlib import sha256
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from okey_env.deal import checked_seed
from okey_env.engine.rules.deal import checked_seat
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.variant import Variant
from okey_env.engine.turns import SEATS
from okey_env.util.errors import checked_integer, short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.words import Message

FORMAT = "okey-match"
VERSION = 3


class Row(Protocol):
    """One hand's row of the scoreboard."""

    @property
    def scores(self) -> tuple[int, ...]:
        """Each player's total after this hand, or so far."""


GameT = TypeVar("GameT", bound=AnyGame)
RowT = TypeVar("RowT", bound=Row)


class BaseMatch(ABC, Generic[GameT, RowT]):
    """Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.

    A seed fixes every deal. `game` replaces the first one.
    """

    game_name: ClassVar[str]
    game_class: type[GameT]
    best: ClassVar[Any]  # `max` or `min`: which score wins.

    def __init__(self, seed: int | None, game: GameT | None, **options: Any) -> None:
        self.seed = None if seed is None else checked_seed(seed)
        self.variant = Variant.of(self.game_name, **options)
        self._games: list[GameT] = []
        self._settled: list[RowT] = []  # The rows of the hands before `game`.
        self._begin(game)

    @abstractmethod
    def _score(self) -> RowT:
        """Return the scoreboard's row for `game`, as far as it has been played."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """Return what a stored match holds besides its seed, options and hands."""

    @classmethod
    @abstractmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Return the constructor's keywords for what `_settings` wrote."""

    @property
    def partners(self) -> bool:
        return self.variant.partners

    @property
    def options(self) -> dict[str, Any]:
        return self.variant.options

    @property
    def game(self) -> GameT:
        """The hand in play, or the one that has just ended."""
        return self._games[-1]

    @property
    def opener(self) -> int:
        """The player at seat 0 of `game`. Player 0 opens the first hand."""
        return len(self._settled) % SEATS

    def seat_of(self, player: int) -> int:
        return (checked_integer("the player", player, 0, SEATS - 1) - self.opener) % SEATS

    def player_at(self, seat: int) -> int:
        return (checked_seat(seat) + self.opener) % SEATS

    @property
    def hands(self) -> tuple[RowT, ...]:
        """The scoreboard. Its last row is `game`, as far as it has been played."""
        return (*self._settled, self._score())

    @property
    def scores(self) -> tuple[int, ...]:
        return self._score().scores

    @property
    def winners(self) -> tuple[int, ...]:
        """The players who share the best score once the match is over; until then, none."""
        scores = self.scores if self.over else ()
        return tuple(player for player, score in enumerate(scores) if score == self.best(scores))

    def next_hand(self, game: GameT | None = None) -> GameT:
        """Pass the opening to the next player and deal, or play `game` next."""
        if self.over:
            raise ValueError("the match is over, so there is no next hand")
        if self.game.outcome is None:
            raise ValueError(f"hand {len(self._games)} is not over, so the next cannot begin")
        score = self._score()
        self._begin(game)
        self._settled.append(score)
        return self.game

    def _begin(self, game: GameT | None) -> None:
        """Make the given hand the one in play, or else deal the next."""
        if game is None:
            seed = None if self.seed is None else _hand_seed(self.seed, len(self._games))
            game = self.game_class(seed, None, **self.options)
        elif not isinstance(game, self.game_class):
            raise TypeError(f"game must be a Game of {self.game_name} Okey, not {short_repr(game)}")
        elif game.variant != self.variant:
            name, _ = min(game.options.items() ^ self.options.items())
            value = getattr(self.variant, name)
            raise ValueError(f"the match has {name}={value!r}, so its hands must too")
        self._games.append(game)

    def to_data(self) -> dict[str, Any]:
        """Return the options and every hand so far, the one in play included, as JSON data."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "rules": self.game_name,
            **self.variant.to_data(),
            "seed": self.seed,
            **self._settings(),
            "hands": [game.to_data() for game in self._games],
        }

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Replay what `to_data` made, checking every move. Raises `FormatError`."""
        data = upgraded(data)
        rules = data["rules"]
        if rules != cls.game_name:
            raise FormatError(f"the match's rules are {short_repr(rules)}, not {cls.game_name!r}")
        games = []
        for number, hand in enumerate(field(data, "hands", list), start=1):
            try:
                games.append(cls.game_class.from_data(hand))
            except FormatError as error:
                said = Message("file_match_hand", number=number, cause=error.message)
                raise FormatError(said) from None
        if not games:
            raise FormatError("a match has at least one hand")
        options = Variant.from_data(cls.game_name, data).options
        try:
            seed = field(data, "seed", int, optional=True)
            match = cls(seed, game=games[0], **options, **cls._read_settings(data))
            for game in games[1:]:
                match.next_hand(game)
        except ValueError as error:
            raise FormatError(str(error)) from None
        return match

    def __repr__(self) -> str:
        return f"<Match at hand {len(self._games)}, scores {self.scores}>"


AnyMatch = BaseMatch[Any, Any]


def upgraded(data: object) -> dict[str, Any]:
    """Return a stored match of any version as the newest has it, or raise `FormatError`."""
    # Version 1 knew only classic Okey. Versions 2 and 3 added members that may be left out.
    return {"rules": "classic"} | versioned(data, FORMAT, VERSION)


def _hand_seed(match_seed: int, index: int) -> int:
    """Return a hand's seed. It is a hash, so that showing it does not give away the next deal."""
    return int.from_bytes(sha256(f"{match_seed} {index}".encode()).digest()[:5], "big")
