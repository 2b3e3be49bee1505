"""`Match`: classic hands, played until someone's score has counted down to nothing."""

from dataclasses import dataclass
from typing import Any

from okey_env.classic.game import Game, Outcome
from okey_env.engine.rules.game import checked_switch
from okey_env.engine.rules.match import BaseMatch
from okey_env.engine.turns import SEATS, are_allies
from okey_env.util.errors import checked_integer
from okey_env.util.files.formats import field

MAX_START_SCORE = 200
SHOWING_POINTS = 1  # What each opponent loses when the indicator's twin is shown.
_DOUBLING_COLOURS = ("R", "K")  # Red and black.
_SETTING_TYPES = {"start": int, "show_indicator": bool, "coloured_okey": bool}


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

    A seed fixes every deal. `game` replaces the first one. `options` are those of `Game`.
    """

    game_name = Game.game_name
    game_class = Game
    best = max

    def __init__(
        self,
        seed: int | None = None,
        *,
        start: int = 20,
        show_indicator: bool = True,
        coloured_okey: bool = False,
        game: Game | None = None,
        **options: Any,
    ) -> None:
        self.start = checked_integer("the starting score", start, 1, MAX_START_SCORE)
        self.show_indicator = checked_switch("show_indicator", show_indicator)
        self.coloured_okey = checked_switch("coloured_okey", coloured_okey)
        super().__init__(seed, game, **options)

    @property
    def over(self) -> bool:
        """Whether someone is out of points. A shown indicator can do that in mid-hand."""
        return min(self.scores) <= 0

    def _begin(self, game: Game | None) -> None:
        super()._begin(game)
        deal = self.game.deal
        holders = [seat for seat, rack in enumerate(deal.hands) if deal.indicator in rack]
        self._twin_seat = holders[0] if holders and self.show_indicator else None
        self._doubled = self.coloured_okey and deal.indicator.startswith(_DOUBLING_COLOURS)

    def _shown_by(self) -> int | None:
        """Return the player who has shown the indicator's twin in this hand, if anyone has.

        The twin is shown as its holder's first turn comes, and is a hidden tile until then.
        """
        if self._twin_seat is None:
            return None
        discards = sum(event.kind == "discard" for event in self.game.view().history)
        return self.player_at(self._twin_seat) if discards >= self._twin_seat else None

    def _score(self) -> HandScore:
        scores = self._settled[-1].scores if self._settled else (self.start,) * SEATS
        shown_by = self._shown_by()
        if shown_by is not None:
            scores = self._charge_opponents(scores, shown_by, SHOWING_POINTS)
        # If the shown twin ended the match, the rest of the hand does not count.
        outcome = self.game.outcome if min(scores) > 0 else None
        if outcome is None or outcome.winner is None:
            return HandScore(self.opener, shown_by, outcome, winner=None, worth=0, scores=scores)
        winner = self.player_at(outcome.winner)
        worth = 2 * outcome.points if self._doubled else outcome.points
        scores = self._charge_opponents(scores, winner, worth)
        return HandScore(self.opener, shown_by, outcome, winner, worth, scores)

    def _charge_opponents(
        self, scores: tuple[int, ...], player: int, points: int
    ) -> tuple[int, ...]:
        """Return the scores after each of a player's opponents has lost so many points."""
        return tuple(
            score if are_allies(other, player, self.partners) else score - points
            for other, score in enumerate(scores)
        )

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SETTING_TYPES}

    @classmethod
    def _read_settings(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {name: field(data, name, kind) for name, kind in _SETTING_TYPES.items()}
