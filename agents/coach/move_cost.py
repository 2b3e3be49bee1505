"""What a move cost, by playing it and its rivals out, and whether that is more than noise.

Picking the best of several noisy estimates overstates it, so the rival is picked on worlds of its
own. A sequential test on fresh worlds then adds a batch at a time, until the answer is clear.
"""

from collections.abc import Sequence
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from agents.common.findings import Candidate, Cost, Moves
from agents.games import GAME_PARTS
from agents.rollouts import Rollouts, complete_turn, roll_out
from okey_env.engine.rules.view import BaseView
from okey_env.engine.runtime.agent import AgentSpecs

FALSE_ALARM_RATE = 0.05  # At most this chance that a review of sound moves marks any of them.
_Z_95 = NormalDist().inv_cdf(0.975)
_BATCHES = (1, 1, 2, 4)  # The size of each batch, in units of `ReviewConfig.worlds`.
# More worlds are played only if a cost this many standard errors higher would be a mistake.
_ROOM_TO_RISE = 1.5


class Verdict(NamedTuple):
    """A candidate that the rollouts have confirmed as a mistake."""

    candidate: Candidate
    cost: Cost


def judge_move(
    view: BaseView,
    played: Moves,
    candidates: Sequence[Candidate],
    moves_tested: int,
    players: AgentSpecs = "hard",
) -> Verdict | None:
    """Return the verdict on a played move, or None unless it is shown to be worse than a rival.

    `moves_tested` is how many moves the whole review judges. The bar rises with their number.
    """
    judge = _Judge(view, players)
    rivals = [judge.whole_turn(each.better_turn or each.better.actions) for each in candidates]
    own = judge.whole_turn(candidates[0].played_turn or played)
    chosen = judge.strongest(rivals) if len(rivals) > 1 else 0
    # Each look at each move gets an equal share of the false alarms (the Bonferroni correction).
    z_needed = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / (moves_tested * len(_BATCHES)))
    return judge.test(candidates[chosen], rivals[chosen], own, z_needed)


class _Judge:
    """Plays moves out from one view. Its random numbers are fixed, so a review never varies."""

    def __init__(self, view: BaseView, players: AgentSpecs) -> None:
        parts = GAME_PARTS[view.game_name]
        self._view = view
        self._players = players
        self._config = parts.coach.REVIEW_CONFIG
        self._expert = parts.shared_expert()
        # Where the expert can value a position, that replaces the rest of the hand and its noise.
        self._leaf = self._expert.values
        self._rng = np.random.default_rng(0)

    def whole_turn(self, moves: Moves) -> Moves:
        """Return the moves, followed by the rest of the turn if the expert values positions.

        The expert plays that rest, so that no move is blamed for what came after it.
        """
        if self._leaf is None:
            return moves
        return complete_turn(self._view, moves, self._expert, self._rng)

    def strongest(self, rivals: Sequence[Moves]) -> int:
        """Return the index of the first rival, the hint's, unless another is clearly better."""
        found = self._roll_out(rivals, batch=1)
        gains = [found.gain(rival, rivals[0], self._config.measure) for rival in rivals]
        return int(np.argmax([gain.mean - _Z_95 * gain.error for gain in gains]))

    def test(
        self, candidate: Candidate, better: Moves, own: Moves, z_needed: float
    ) -> Verdict | None:
        """Add batches of worlds until the cost is `z_needed` standard errors, or cannot be."""
        config = self._config
        found: Rollouts | None = None
        for batch in _BATCHES:
            more = self._roll_out([better, own], batch)
            found = more if found is None else found + more
            gain = found.gain(better, own, config.measure)
            cost = config.unit * gain.mean
            sampling_error = config.unit * gain.error
            error = hypot(sampling_error, config.model_error)

            # A gamble loses wins on purpose, so it is a mistake only if it loses points as well.
            points = found.gain(better, own)
            is_excused = candidate.gamble and points.mean <= z_needed * points.error
            is_shown = cost > max(z_needed * error, config.min_cost) and not is_excused
            if candidate.certain or is_shown:
                seats = self._seats_summed()
                chance = self._chance(better, found)
                return Verdict(candidate, Cost(seats * cost, seats * _Z_95 * error, chance))

            share_played = found.worlds / (sum(_BATCHES) * config.worlds)
            final_error = hypot(sampling_error * sqrt(share_played), config.model_error)
            final_bar = max(z_needed * final_error, config.min_cost)
            if cost + _ROOM_TO_RISE * sampling_error < final_bar:
                return None
            if candidate.gamble and points.mean < 0:
                return None
        return None

    def _seats_summed(self) -> int:
        """Return how many seats' scores the sheet adds up for a side, where a payoff averages."""
        return 2 if self._view.partners and self._config.measure == "payoffs" else 1

    def _chance(self, better: Moves, found: Rollouts) -> float:
        """Return the chance of winning after the better move, which is the first of `found`."""
        if self._leaf is not None:  # Those rollouts ended before anyone had won.
            found = roll_out(self._view, [better], self._config.worlds, self._rng, self._players)
        return float(found.won[0].mean())

    def _roll_out(self, turns: Sequence[Moves], batch: int) -> Rollouts:
        worlds = batch * self._config.worlds
        return roll_out(self._view, turns, worlds, self._rng, self._players, "points", self._leaf)
