"""`LuckStory` tells a finished hand's luck as a player would: a graph, and the moments on it.

Every figure is a point of the graph: a side's chance of winning in per cent, or in 101 the score
that the side can expect on the sheet. The graph sees all four racks, so nothing here judges a move.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from agents.luck import Draw, timeline
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from play.games import GAMES
from play.table.scene import are_allies

MAX_MOMENTS = 4  # The deal is one of them.
_MIN_NOTABLE_LUCK = 10  # Less luck than this, in the graph's units, is none to speak of.
_MIN_NOTABLE_STEP = 5  # A smaller step of the graph may be only the noise of its estimates.
_MIN_SHARE_OF_LUCK = 0.5  # A step is put down to its draw if the tile made this much of it.


class Moment(NamedTuple):
    """One step of the graph, and what happened in it.

    Attributes:
        point: The point of the graph at which the step ends.
        kind: "deal", "drew" or "took", or "table" for a step that no drawn or taken tile made.
        effect: What the tile did for the seat that got it, or how the deal was for the player.
    """

    point: int
    kind: str
    effect: str = ""
    turn: int = 1  # The turn is counted for the seat, from 1.
    seat: int | None = None
    tile: str | None = None


class LuckStory:
    """The luck of one seat's side. Making a story takes seconds, so it suits a thread.

    Attributes:
        lines: For each seat, its side's value before the deal, after the deal and after each draw.
            The last value is the hand's result.
        luck: All that the deal and the draws added to the side's value, as Statistics counts it.
        moments: The deal, and then the steps that changed the side's value most, in order.
    """

    def __init__(self, game: AnyGame, seat: int) -> None:
        pages = GAMES[game.game_name].pages
        hand = timeline(game, scores=True)
        self._seat = seat
        self._partners = game.partners
        self._winner = game.outcome.winner
        self._turns = _turns_of(game.view(seat).history)
        self._draws = hand.draws
        self._good_sign = -1 if pages.low_is_good else 1

        # A timeline tells the last draw's luck by the end of the hand, and so the graph does too.
        values = np.delete(hand.values, -2, axis=0)
        before_deal = hand.values[0] - hand.deal_luck
        graph = pages.luck_scale * np.vstack([before_deal, values])
        self.lines: list[list[int]] = graph.round().astype(int).T.tolist()
        lucks = [hand.deal_luck, *(draw.luck for draw in hand.draws)]
        self._lucks = pages.luck_scale * np.array(lucks)  # By step, and then by seat.
        self.luck = float(self._lucks[:, seat].sum())
        self.moments = [self._deal(), *map(self._moment, self._turning_points())]

    @property
    def own_line(self) -> list[int]:
        return self.lines[self._seat]

    @property
    def fortune(self) -> str:
        """Whether the deal and the draws together were "good", "bad" or "even"."""
        return self._judged(self.luck)

    @property
    def ended_well(self) -> bool:
        """Whether the result was better than the side could expect before the deal."""
        return self._good_sign * (self.own_line[-1] - self.own_line[0]) > 0

    def gain_at(self, point: int) -> int:
        """Return by how much the step to a point bettered the side's value."""
        return self._good_sign * (self.own_line[point] - self.own_line[point - 1])

    def _judged(self, luck: float) -> str:
        if abs(luck) < _MIN_NOTABLE_LUCK:
            return "even"
        return "good" if self._good_sign * luck > 0 else "bad"

    def _turning_points(self) -> list[int]:
        """Return the ends of the worst step, the best step, and the largest of the others.

        The worst step is told however small it is, since a player looks for it on the graph.
        """
        after_draws = [point for point in range(2, len(self.own_line)) if self.gain_at(point)]
        by_gain = sorted(after_draws, key=self.gain_at)
        others = sorted(by_gain[1:-1], key=lambda point: -abs(self.gain_at(point)))
        worst = by_gain[:1]
        best = by_gain[1:][-1:]
        notable = [
            point for point in best + others if abs(self.gain_at(point)) >= _MIN_NOTABLE_STEP
        ]
        by_rank = worst + notable
        return sorted(by_rank[: MAX_MOMENTS - 1])

    def _deal(self) -> Moment:
        return Moment(1, "deal", f"deal_{self._judged(self.own_line[1] - self.own_line[0])}")

    def _moment(self, point: int) -> Moment:
        """Return the moment of a step, which runs from just after one draw to the next draw."""
        draw_number = point - 2
        draw = self._draws[draw_number]
        lucks = self._lucks[point - 1]
        step = self.own_line[point] - self.own_line[point - 1]
        if lucks[self._seat] / step >= _MIN_SHARE_OF_LUCK:
            effect = self._effect_of_draw(draw, self._good_sign * lucks)
            return Moment(point, "drew", effect, _own_turn(draw.turn), draw.seat, draw.tile)

        first_turn = self._draws[draw_number - 1].turn if draw_number else 0
        is_last_step = draw_number == len(self._draws) - 1
        end_turn = len(self._turns) if is_last_step else draw.turn
        for turn in reversed(range(first_turn, end_turn)):
            take = self._turns[turn][0]
            if take.kind == "take" and (effect := self._milestone(turn)):
                return Moment(point, "took", effect, _own_turn(turn), take.seat, take.tile)
        return Moment(point, "table", "table", _own_turn(draw.turn if is_last_step else first_turn))

    def _effect_of_draw(self, draw: Draw, gains: Array) -> str:
        """Return what a drawn tile did for its seat, given what the tile gained each seat."""
        if milestone := self._milestone(draw.turn):
            return milestone
        was_lucky = gains[draw.seat] > 0
        last_move = self._turns[draw.turn][-1]
        if last_move.kind != "discard" or last_move.tile != draw.tile:
            is_opponent = not are_allies(draw.seat, self._seat, self._partners)
            if is_opponent and was_lucky == (gains[self._seat] > 0):
                return "shifted"  # The tile moved both alike, at the expense or gain of the others.
            return "helped" if was_lucky else "poor"
        next_turn = draw.turn + 1
        if next_turn == len(self._turns) or self._turns[next_turn][0].kind != "take":
            return "thrown" if was_lucky else "useless"
        return "fed" if self._milestone(next_turn) == "finished" else "passed_on"

    def _milestone(self, turn: int) -> str:
        """Return "finished" or "opened" if the mover did so in this turn, and otherwise nothing."""
        if turn == len(self._turns) - 1 and self._turns[turn][0].seat == self._winner:
            return "finished"
        own_turns = range(turn % SEATS, turn + 1, SEATS)
        laying_turns = [
            number
            for number in own_turns
            if any(move.kind == "lay" for move in self._turns[number])
        ]
        return "opened" if laying_turns == [turn] else ""


def _turns_of(history: Sequence[Any]) -> list[list[Any]]:
    """Return a hand's moves turn by turn. Turn n is the one that follows n discards."""
    turns: list[list[Any]] = []
    for move in history:
        if not turns or turns[-1][-1].kind == "discard":
            turns.append([])
        turns[-1].append(move)
    return turns


def _own_turn(turn: int) -> int:
    """Return which of its mover's turns a turn of the hand is, counted from 1."""
    return turn // SEATS + 1
