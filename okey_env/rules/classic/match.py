"""`Match`: hands played until someone's score has counted down to nothing.

*Players* 0 to 3 keep their numbers all match. *Seats* belong to one hand, where the opener is
always seat 0. Scores are worked out from the games, so no hand can be counted twice or forgotten.
"""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from okey_env import records
from okey_env.core.classic.table import SEATS
from okey_env.deal import checked_seat, checked_seed
from okey_env.errors import brief, checked_integer
from okey_env.files import FormatError, field, versioned
from okey_env.rules.classic.game import Game, Outcome

FORMAT = "okey-match"
VERSION = 1
HIGHEST_START = 200
SHOWING_COSTS = 1
_DOUBLING_COLOURS = "RK"


@dataclass(frozen=True)
class HandScore:
    """One row of the scoreboard, by player.

    Attributes:
        opener: Who sat at seat 0.
        shown_by: Who has shown the indicator's twin, if anyone.
        outcome: The hand's own ending, by seat; None if it has none, or the match ended first.
        winner: Who declared, if anyone.
        worth: What the finish cost each of the others, coloured okey included.
        scores: Everyone's score after this hand, or so far.
    """

    opener: int
    shown_by: int | None
    outcome: Outcome | None
    winner: int | None
    worth: int
    scores: tuple[int, ...]


class Match:
    """Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.

    A seed fixes every deal. `game` replaces the first one.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        start: int = 20,
        show_indicator: bool = True,
        coloured_okey: bool = False,
        game: Game | None = None,
    ) -> None:
        self.seed = None if seed is None else checked_seed(seed)
        self.start = checked_integer("the starting score", start, 1, HIGHEST_START)
        self.show_indicator = _checked_switch("show_indicator", show_indicator)
        self.coloured_okey = _checked_switch("coloured_okey", coloured_okey)
        self._games: list[Game] = []
        self._settled: list[HandScore] = []
        self._begin(game)

    @property
    def game(self) -> Game:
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
    def hands(self) -> tuple[HandScore, ...]:
        """The scoreboard. Its last row is `game`, as far as it has been played."""
        return (*self._settled, self._score())

    @property
    def scores(self) -> tuple[int, ...]:
        return self._score().scores

    @property
    def over(self) -> bool:
        """Whether someone is out of points. A shown indicator can do that in mid-hand."""
        return min(self.scores) <= 0

    @property
    def winners(self) -> tuple[int, ...]:
        """The players who share the highest score once the match is over; until then, none."""
        scores = self.scores if self.over else ()
        return tuple(player for player, score in enumerate(scores) if score == max(scores))

    def next_hand(self, game: Game | None = None) -> Game:
        """Pass the opening to the next player and deal, or play `game` next."""
        if self.over:
            raise ValueError("the match is over, so there is no next hand")
        if self.game.outcome is None:
            raise ValueError(f"hand {len(self._games)} is not over, so the next cannot begin")
        score = self._score()
        self._begin(game)
        self._settled.append(score)
        return self.game

    def _begin(self, game: Game | None) -> None:
        if game is None:
            game = Game() if self.seed is None else Game(_hand_seed(self.seed, len(self._games)))
        elif not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {brief(game)}")
        self._games.append(game)
        deal = game.deal
        holders = [seat for seat, rack in enumerate(deal.hands) if deal.indicator in rack]
        self._twin_seat = holders[0] if holders and self.show_indicator else None
        self._doubled = self.coloured_okey and deal.indicator[0] in _DOUBLING_COLOURS

    def _shown_by(self) -> int | None:
        """The twin is shown as its holder's first turn comes, and is a hidden tile until then."""
        seat = self._twin_seat
        if (
            seat is None
            or sum(event.kind == "discard" for event in self.game.view().history) < seat
        ):
            return None
        return self.player_at(seat)

    def _score(self) -> HandScore:
        shown_by = self._shown_by()
        scores = self._settled[-1].scores if self._settled else (self.start,) * SEATS
        scores = _others_drop(scores, shown_by, SHOWING_COSTS)
        outcome = self.game.outcome if min(scores) > 0 else None
        if outcome is None or outcome.winner is None:
            return HandScore(self.opener, shown_by, outcome, None, 0, scores)
        winner, worth = self.player_at(outcome.winner), outcome.points * (2 if self._doubled else 1)
        scores = _others_drop(scores, winner, worth)
        return HandScore(self.opener, shown_by, outcome, winner, worth, scores)

    def to_data(self) -> dict[str, Any]:
        """The options and every hand so far, the one in play included, as plain JSON data."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "seed": self.seed,
            "start": self.start,
            "show_indicator": self.show_indicator,
            "coloured_okey": self.coloured_okey,
            "hands": [records.to_data(game) for game in self._games],
        }

    @classmethod
    def from_data(cls, data: object) -> "Match":
        """Replay what `to_data` made, checking every move. Raises `FormatError`."""
        data = versioned(data, FORMAT, VERSION)
        games = []
        for number, hand in enumerate(field(data, "hands", list), start=1):
            try:
                games.append(records.from_data(hand).game)
            except FormatError as error:
                raise FormatError(f"hand {number} of the match: {error}") from None
        if not games:
            raise FormatError("a match has at least one hand")
        try:
            match = cls(
                field(data, "seed", int, optional=True),
                start=field(data, "start", int),
                show_indicator=field(data, "show_indicator", bool),
                coloured_okey=field(data, "coloured_okey", bool),
                game=games[0],
            )
            for game in games[1:]:
                match.next_hand(game)
        except ValueError as error:
            raise FormatError(str(error)) from None
        return match

    def __repr__(self) -> str:
        return f"<Match at hand {len(self._games)}, scores {self.scores}>"


def _others_drop(scores: tuple[int, ...], player: int | None, points: int) -> tuple[int, ...]:
    if player is None:
        return scores
    return tuple(score - points * (other != player) for other, score in enumerate(scores))


def _hand_seed(match_seed: int, index: int) -> int:
    """Hashed, so that the number shown after one hand does not give away the next deal."""
    return int.from_bytes(sha256(f"{match_seed} {index}".encode()).digest()[:5], "big")


def _checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be True or False, not {brief(value)}")
    return value
