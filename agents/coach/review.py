"""The review of a hand: the decisions that cost most, and how near each seat came.

A verdict goes by the player's view at that moment. Only the distances use the whole record.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from agents.coach.hints import Hint, hint_for, opinion
from agents.coach.prospects import Position, Prospect
from okey_env import DECLARE, DRAW, TAKE, Game, make_agent
from okey_env.deal import checked_seat
from okey_env.errors import brief, checked_integer
from okey_env.records import positions
from okey_env.running.agent import AgentSpec
from okey_env.terms import SEATS

Kind = Literal["missed_finish", "step_back", "narrower", "missed_take", "needless_take"]

_SMALLEST_LOSS = 0.1  # Giving up a smaller share of the helping tiles is a matter of taste.
_MISSED_FINISH_COSTS = 100.0  # More than any other mistake can.


@dataclass(frozen=True)
class Mistake:
    """One decision that had a better move. `agents.wording.say_mistake` puts it into words.

    Attributes:
        kind: What went wrong.
        move: Its index in `game.moves`.
        turn: Which of this player's turns it was in, from 1.
        played: The action played.
        tile: The tile that was thrown or taken.
        left: The 14 tiles that the move played left, or led to at best.
        better: What a hint would have said.
        kept_useful: Tiles that would have helped after the better move, and do not after this one.
        cost: Steps of distance lost, over the steps that were left. It orders the mistakes.
    """

    kind: Kind
    move: int
    turn: int
    played: int
    tile: str | None
    left: Prospect
    better: Hint
    kept_useful: tuple[str, ...]
    cost: float
    _before: Game = field(repr=False, compare=False)

    def position(self) -> Game:
        """A new copy of the hand just before this decision, to play again from here."""
        return self._before.clone()


@dataclass(frozen=True)
class Review:
    """What there is to learn from one seat's hand.

    Attributes:
        seat: Whose decisions were judged.
        decisions: How many moves it made.
        mistakes: The costliest first, so a missed finish leads.
        distances: For each seat, its distance as dealt and then after each of its turns.
    """

    seat: int
    decisions: int
    mistakes: tuple[Mistake, ...]
    distances: tuple[tuple[int, ...], ...]


class _Verdict(NamedTuple):
    kind: Kind
    left: Prospect
    cost: float


def review(
    game: Game, seat: int = 0, most: int = 3, second_opinion: AgentSpec = "expert"
) -> Review:
    """Judge one seat's moves, and list at most so many. The hand need not be finished.

    No move is marked that the second opinion would have played, or that is as good as its move.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {brief(game)}")
    seat, most = checked_seat(seat), checked_integer("most", most, 0, 1_000)
    agent = make_agent(second_opinion)
    history = list(positions(game))
    mistakes: list[Mistake] = []
    decisions, turn = 0, 1
    for move, (before, played) in enumerate(zip(history, game.moves, strict=False)):
        if before.seat != seat:
            continue
        view = before.view()
        position = Position.of(view)
        better = hint_for(position)
        verdict = None if played == better.action else _judge(position, played, better)
        if verdict and not _excused(position, played, opinion(agent, view)):
            kind, left, cost = verdict
            tile = None if played == DRAW else view.offered or view.tile_of(played)
            kept = _kept_useful(better.prospect, verdict)
            mistakes.append(
                Mistake(kind, move, turn, played, tile, left, better, kept, cost, before)
            )
        decisions += 1
        turn += played < DRAW
    return Review(seat, decisions, _costliest(mistakes)[:most], _distances(history))


def _judge(position: Position, played: int, better: Hint) -> _Verdict | None:
    best = better.prospect
    if played == DECLARE or better.reason == "draw_finished":
        return None
    if played in (DRAW, TAKE):
        return _judge_draw_or_take(position, better)
    left = position.after_discard(played)
    if better.action == DECLARE:
        return _Verdict("missed_finish", left, _MISSED_FINISH_COSTS)
    if position.last_turn or not best.helping:  # Breaking up a dead wait may well be right.
        return None
    if left.distance > best.distance:
        return _Verdict("step_back", left, (left.distance - best.distance) / best.distance)
    lost = (best.helping - left.helping) / best.helping
    return _Verdict("narrower", left, lost / best.distance) if lost >= _SMALLEST_LOSS else None


def _judge_draw_or_take(position: Position, better: Hint) -> _Verdict | None:
    """Judge the move that the hint did not choose. Taking for a wider wait is never marked."""
    now = position.waiting()
    luck = now.helping / sum(position.unseen.values())  # The chance that a draw helps.
    if better.reason == "take_to_finish":
        return _Verdict("missed_finish", now, _MISSED_FINISH_COSTS) if now.distance else None
    if better.reason == "take_closer":
        return _Verdict("missed_take", now, (1 - luck) / now.distance) if luck < 1 else None
    if better.action == TAKE or not luck or position.last_turn:
        return None
    left = position.after_taking().discards()[0]
    return None if left.merit > now.merit else _Verdict("needless_take", left, luck / now.distance)


def _excused(position: Position, played: int, second: int) -> bool:
    if played < DRAW and second < DRAW:
        return position.after_discard(played).merit >= position.after_discard(second).merit
    return played == second


def _kept_useful(best: Prospect, verdict: _Verdict) -> tuple[str, ...]:
    if verdict.kind == "narrower":
        return tuple(tile for tile in best.useful if tile not in verdict.left.useful)
    return best.useful  # The move played gave up a step or a draw, so none of these gains as much.


def _costliest(mistakes: list[Mistake]) -> tuple[Mistake, ...]:
    """A player who holds out for an okey finish hears of the missed finish once, not every turn."""
    repeats = [mistake for mistake in mistakes if mistake.kind == "missed_finish"][1:]
    kept = (mistake for mistake in mistakes if mistake not in repeats)
    return tuple(sorted(kept, key=lambda mistake: -mistake.cost))


def _distances(history: list[Game]) -> tuple[tuple[int, ...], ...]:
    distances = [[_distance(history[0], seat)] for seat in range(SEATS)]
    for before, after, action in zip(history, history[1:], history[-1].moves, strict=False):
        if action not in (DRAW, TAKE):
            distances[before.seat].append(_distance(after, before.seat))
    return tuple(map(tuple, distances))


def _distance(game: Game, seat: int) -> int:
    position = Position.of(game.view(seat))
    return (position.waiting() if position.must_draw else position.discards()[0]).distance
