"""A match of either game: hands in a row, each opened by the next player.

*Players* 0 to 3 keep their numbers all match. *Seats* belong to one hand, where the opener is
always seat 0. Scores are worked out from the games, so no hand can be counted twice or forgotten.
"""

from abc import ABC, abstractmethod
from hashlib import sha256
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from okey_env.core.turns import SEATS
from okey_env.errors import brief, checked_integer
from okey_env.files import FormatError, field, versioned
from okey_env.rules.deal import checked_seat, checked_seed
from okey_env.rules.game import AnyGame
from okey_env.rules.variant import Variant
from okey_env.words import Message

FORMAT = "okey-match"
# A match takes the lowest version whose readers overlook nothing in it. Version 2 adds the game and
# its options, and 3 the house rules.
VERSION = 3
PLAIN_RULES = "classic"


class Row(Protocol):
    @property
    def scores(self) -> tuple[int, ...]:
        """Each player's total after this hand, or so far."""


ItsGame = TypeVar("ItsGame", bound=AnyGame)
ItsRow = TypeVar("ItsRow", bound=Row)


class BaseMatch(ABC, Generic[ItsGame, ItsRow]):
    """Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.

    A seed fixes every deal. `game` replaces the first one.
    """

    rules: ClassVar[str]
    game_class: type[ItsGame]
    best: ClassVar[Any]  # `max` or `min`: which score wins.

    def __init__(self, seed: int | None, game: ItsGame | None, **options: Any) -> None:
        self.seed = None if seed is None else checked_seed(seed)
        self.variant = Variant.of(self.rules, **options)
        self._games: list[ItsGame] = []
        self._settled: list[ItsRow] = []
        self._begin(game)

    @abstractmethod
    def _score(self) -> ItsRow:
        """The scoreboard's row for `game`, as far as it has been played."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """What a stored match holds besides its seed, options and hands."""

    @classmethod
    @abstractmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The constructor's keywords for what `_settings` wrote."""

    @property
    def partners(self) -> bool:
        return self.variant.partners

    @property
    def options(self) -> dict[str, Any]:
        return self.variant.options

    @property
    def game(self) -> ItsGame:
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
    def hands(self) -> tuple[ItsRow, ...]:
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

    def next_hand(self, game: ItsGame | None = None) -> ItsGame:
        """Pass the opening to the next player and deal, or play `game` next."""
        if self.over:
            raise ValueError("the match is over, so there is no next hand")
        if self.game.outcome is None:
            raise ValueError(f"hand {len(self._games)} is not over, so the next cannot begin")
        score = self._score()
        self._begin(game)
        self._settled.append(score)
        return self.game

    def _begin(self, game: ItsGame | None) -> None:
        if game is None:
            seed = None if self.seed is None else _hand_seed(self.seed, len(self._games))
            game = self.game_class(seed, None, **self.options)
        elif not isinstance(game, self.game_class):
            raise TypeError(f"game must be a Game of {self.rules} Okey, not {brief(game)}")
        elif game.variant != self.variant:
            name, _ = min(game.options.items() ^ self.options.items())
            value = getattr(self.variant, name)
            raise ValueError(f"the match has {name}={value!r}, so its hands must too")
        self._games.append(game)

    def to_data(self) -> dict[str, Any]:
        """The options and every hand so far, the one in play included, as plain JSON data."""
        plain = self.variant == Variant(PLAIN_RULES)
        return {
            "format": FORMAT,
            "version": 1 if plain else 3 if self.variant.house_rules else 2,
            **({} if plain else {"rules": self.rules, **self.variant.to_data()}),
            "seed": self.seed,
            **self._settings(),
            "hands": [game.to_data() for game in self._games],
        }

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Replay what `to_data` made, checking every move. Raises `FormatError`."""
        data = versioned(data, FORMAT, VERSION)
        if (rules := data.get("rules", PLAIN_RULES)) != cls.rules:
            raise FormatError(f"the match's rules are {brief(rules)}, not {cls.rules!r}")
        games = []
        for number, hand in enumerate(field(data, "hands", list), start=1):
            try:
                games.append(cls.game_class.from_data(hand))
            except FormatError as error:
                said = Message("file_match_hand", number=number, cause=error.message)
                raise FormatError(said) from None
        if not games:
            raise FormatError("a match has at least one hand")
        options = Variant.from_data(cls.rules, data).options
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


def _hand_seed(match_seed: int, index: int) -> int:
    """Hashed, so that the number shown after one hand does not give away the next deal."""
    return int.from_bytes(sha256(f"{match_seed} {index}".encode()).digest()[:5], "big")
