"""`Match`: a set number of hands of Okey 101, won by the lowest total."""

from dataclasses import dataclass
from typing import Any

from okey_env.core.turns import SEATS, are_allies
from okey_env.errors import checked_integer
from okey_env.files import field
from okey_env.rules.match import BaseMatch
from okey_env.rules.okey101.game import Game, Outcome

MOST_HANDS = 11


@dataclass(frozen=True)
class HandScore:
    """One row of the score sheet, by player.

    Attributes:
        opener: Who sat at seat 0.
        outcome: The hand's own ending, by seat, or None while it is in play.
        winner: Who finished, if anyone.
        points: What each player scored in this hand; while it is in play, the penalties so far.
        scores: The totals after this hand. Partners both have their side's.
    """

    opener: int
    outcome: Outcome | None
    winner: int | None
    points: tuple[int, ...]
    scores: tuple[int, ...]


class Match(BaseMatch[Game, HandScore]):
    """Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.

    `hands` is kept as `match.length`. A seed fixes every deal, and `game` replaces the first one.
    """

    rules, game_class, best = Game.rules, Game, min

    def __init__(
        self,
        seed: int | None = None,
        *,
        hands: int = MOST_HANDS,
        rising: bool = False,
        partners: bool = False,
        game: Game | None = None,
        **house_rules: Any,
    ) -> None:
        self.length = checked_integer("the number of hands", hands, 1, MOST_HANDS)
        super().__init__(seed, game, partners=partners, rising=rising, **house_rules)

    @property
    def rising(self) -> bool:
        return self.variant.rising

    @property
    def over(self) -> bool:
        return len(self._games) == self.length and self.game.outcome is not None

    def _score(self) -> HandScore:
        outcome, players = self.game.outcome, range(SEATS)
        by_seat = outcome.scores if outcome else self.game.view().penalties
        points = tuple(by_seat[self.seat_of(player)] for player in players)
        before = self._settled[-1].scores if self._settled else (0,) * SEATS
        scores = tuple(
            total + sum(points[ally] for ally in players if are_allies(player, ally, self.partners))
            for player, total in enumerate(before)
        )
        seat = outcome.winner if outcome else None
        winner = None if seat is None else self.player_at(seat)
        return HandScore(self.opener, outcome, winner, points, scores)

    def _settings(self) -> dict[str, Any]:
        return {"length": self.length}

    @classmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {"hands": field(data, "length", int)}
