"""`Match`: a set number of hands of Okey 101, won by the lowest total."""

from dataclasses import dataclass
from typing import Any

from okey_env.engine.rules.match import BaseMatch
from okey_env.engine.turns import SEATS, are_allies
from okey_env.okey101.game import Game
from okey_env.okey101.outcome import Outcome
from okey_env.util.errors import checked_integer
from okey_env.util.files.formats import field

MAX_HANDS = 11


@dataclass(frozen=True)
class HandScore:
    """One hand's row of the score sheet. Its tuples go by player, and not by seat.

    Attributes:
        opener: The player who sat at seat 0.
        outcome: The hand's own ending, which goes by seat, or None while the hand is in play.
        winner: The player who finished, if any did.
        points: What each player scored in this hand, or its penalties while the hand is in play.
        scores: The totals after this hand. Partners both have their side's total.
    """

    opener: int
    outcome: Outcome | None
    winner: int | None
    points: tuple[int, ...]
    scores: tuple[int, ...]


class Match(BaseMatch[Game, HandScore]):
    """A set number of hands, each opened by the next player. The lowest total wins.

    Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.
    `hands` is kept as `match.length`. A seed fixes every deal, and `game` replaces the first one.
    The options are those of `Game`.
    """

    game_name = Game.game_name
    game_class = Game
    best = min

    def __init__(
        self,
        seed: int | None = None,
        *,
        hands: int = MAX_HANDS,
        game: Game | None = None,
        **options: Any,
    ) -> None:
        self.length = checked_integer("the number of hands", hands, 1, MAX_HANDS)
        super().__init__(seed, game, **options)

    @property
    def rising(self) -> bool:
        return self.variant.rising

    @property
    def over(self) -> bool:
        return len(self._games) == self.length and self.game.outcome is not None

    def _score(self) -> HandScore:
        outcome = self.game.outcome
        by_seat = outcome.scores if outcome else self.game.view().penalties
        points = tuple(by_seat[self.seat_of(player)] for player in range(SEATS))
        before = self._settled[-1].scores if self._settled else (0,) * SEATS
        scores = tuple(before[player] + self._side_total(points, player) for player in range(SEATS))
        winner = None
        if outcome and outcome.winner is not None:
            winner = self.player_at(outcome.winner)
        return HandScore(self.opener, outcome, winner, points, scores)

    def _side_total(self, points: tuple[int, ...], player: int) -> int:
        """Return a player's points, with those of its partner if it has one."""
        return sum(points[ally] for ally in range(SEATS) if are_allies(player, ally, self.partners))

    def _settings(self) -> dict[str, Any]:
        return {"length": self.length}

    @classmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {"hands": field(data, "length", int)}
