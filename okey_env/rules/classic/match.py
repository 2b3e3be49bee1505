"""`Match`: classic hands, played until someone's score has counted down to nothing."""

from dataclasses import dataclass
from typing import Any

from okey_env.core.turns import SEATS, are_allies
from okey_env.errors import checked_integer
from okey_env.files import field
from okey_env.rules.classic.game import Game, Outcome
from okey_env.rules.game import checked_switch
from okey_env.rules.match import BaseMatch

HIGHEST_START = 200
SHOWING_COSTS = 1
_DOUBLING_COLOURS = "RK"
_SETTINGS = {"start": int, "show_indicator": bool, "coloured_okey": bool}


@dataclass(frozen=True)
class HandScore:
    """One row of the scoreboard, by player.

    Attributes:
        opener: Who sat at seat 0.
        shown_by: Who has shown the indicator's twin, if anyone.
        outcome: The hand's own ending, by seat; None if it has none, or the match ended first.
        winner: Who declared, if anyone.
        worth: What the finish cost each opponent, coloured okey included.
        scores: Everyone's score after this hand, or so far.
    """

    opener: int
    shown_by: int | None
    outcome: Outcome | None
    winner: int | None
    worth: int
    scores: tuple[int, ...]


class Match(BaseMatch[Game, HandScore]):
    """Play on `match.game`, and call `next_hand` when it has ended, until the match is `over`.

    A seed fixes every deal. `game` replaces the first one.
    """

    rules, game_class, best = Game.rules, Game, max

    def __init__(
        self,
        seed: int | None = None,
        *,
        start: int = 20,
        show_indicator: bool = True,
        coloured_okey: bool = False,
        game: Game | None = None,
        partners: bool = False,
    ) -> None:
        self.start = checked_integer("the starting score", start, 1, HIGHEST_START)
        self.show_indicator = checked_switch("show_indicator", show_indicator)
        self.coloured_okey = checked_switch("coloured_okey", coloured_okey)
        super().__init__(seed, game, partners=partners)

    @property
    def over(self) -> bool:
        """Whether someone is out of points. A shown indicator can do that in mid-hand."""
        return min(self.scores) <= 0

    def _begin(self, game: Game | None) -> None:
        super()._begin(game)
        deal = self.game.deal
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
        scores = self._opponents_drop(scores, shown_by, SHOWING_COSTS)
        outcome = self.game.outcome if min(scores) > 0 else None
        if outcome is None or outcome.winner is None:
            return HandScore(self.opener, shown_by, outcome, None, 0, scores)
        winner, worth = self.player_at(outcome.winner), outcome.points * (2 if self._doubled else 1)
        scores = self._opponents_drop(scores, winner, worth)
        return HandScore(self.opener, shown_by, outcome, winner, worth, scores)

    def _opponents_drop(
        self, scores: tuple[int, ...], player: int | None, points: int
    ) -> tuple[int, ...]:
        if player is None:
            return scores
        losers = (not are_allies(other, player, self.partners) for other in range(SEATS))
        return tuple(score - points * loses for score, loses in zip(scores, losers, strict=True))

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SETTINGS}

    @classmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {name: field(data, name, kind) for name, kind in _SETTINGS.items()}
