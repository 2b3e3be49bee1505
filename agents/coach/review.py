"""The review of a hand: the decisions that cost most, and how near each seat came.

A verdict goes by the player's view at that moment. Only the distances use the whole record.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple, get_args

from agents.coach.findings import Doubt, Hint, Kind, Kind101, Prospect
from agents.coach.hints import Coach, coach_of
from agents.coach.move_cost import Verdict, weigh
from okey_env import DRAW, TAKE, Agent, make_agent
from okey_env.constants import SEATS
from okey_env.errors import brief, checked_integer
from okey_env.records import positions
from okey_env.rules.deal import checked_seat
from okey_env.rules.game import AnyGame, BaseGame
from okey_env.runtime.agent import AgentSpec

NO_ACTION = -1
_GRAVEST_FIRST = get_args(Kind) + get_args(Kind101)


@dataclass(frozen=True)
class Mistake:
    """One decision that had a better move. `agents.wording.say_mistake` puts it into words.

    Attributes:
        kind: What went wrong.
        move: Its index in `game.transcript`, and in a classic hand's `game.moves`.
        turn: Which of this player's turns it was in, from 1.
        played: The action played; for a table move of 101, its first, or -1 if no action makes it.
        tile: The tile that was thrown or taken.
        left: The rack that the move played left, or led to at best.
        better: The better move.
        kept_useful: Tiles that would have helped after the better move, and do not after this one.
        cost: The chance of winning that the player's side lost, from 0 to 1. In 101, points.
        margin: Half the width of the cost's 95% interval.
        chance: The side's chance of winning after the better move.
    """

    kind: Kind | Kind101
    move: int
    turn: int
    played: int
    tile: str | None
    left: Prospect
    better: Hint
    kept_useful: tuple[str, ...]
    cost: float
    _before: AnyGame = field(repr=False, compare=False)
    margin: float = 0.0
    chance: float = 0.0

    def position(self) -> Any:
        """A new copy of the `Game` just before this decision, to play again from here."""
        return self._before.clone()


@dataclass(frozen=True)
class Review:
    """What there is to learn from one seat's hand.

    Attributes:
        seat: Whose decisions were judged.
        decisions: How many moves it made.
        mistakes: The costliest first.
        distances: For each seat, its distance as dealt and then after each of its turns.
            In 101, the number of tiles on its rack.
        judged: How many of the decisions have been judged so far.
        rules: "classic" or "101".
    """

    seat: int
    decisions: int
    mistakes: tuple[Mistake, ...]
    distances: tuple[tuple[int, ...], ...]
    judged: int = 0
    rules: str = "classic"


class _Suspect(NamedTuple):
    move: int
    turn: int
    before: AnyGame
    played: tuple[int | str, ...]
    doubts: list[Doubt]


def review(
    game: AnyGame, seat: int = 0, most: int = 3, second_opinion: AgentSpec = "expert"
) -> Review:
    """Judge one seat's moves, and list at most so many. The hand need not be finished.

    No move is marked that a hint or the second opinion would have played.
    """
    return deque(reviewing(game, seat, most, second_opinion), maxlen=1)[0]


def reviewing(
    game: AnyGame, seat: int = 0, most: int = 3, second_opinion: AgentSpec = "expert"
) -> Iterator[Review]:
    """The review as it grows by a verdict at a time. It works only while it is asked for more."""
    if not isinstance(game, BaseGame):
        raise TypeError(f"game must be a Game, not {brief(game)}")
    seat, most = checked_seat(seat), checked_integer("most", most, 0, 1_000)
    return _reviews(game.clone(), seat, most, make_agent(second_opinion, game.rules))


def _reviews(game: AnyGame, seat: int, most: int, second: Agent) -> Iterator[Review]:
    coach, history = coach_of(game.rules), list(positions(game))
    decisions = sum(before.seat == seat for before in history[:-1])
    suspects = sorted(
        _suspects(coach, history, seat, second),
        key=lambda suspect: _GRAVEST_FIRST.index(suspect.doubts[0].kind),
    )
    judged = decisions - len(suspects)
    found = Review(seat, decisions, (), _distances(coach, history), judged, game.rules)
    yield found
    for suspect in suspects:
        view, mistakes = suspect.before.view(), list(found.mistakes)
        if verdict := weigh(view, suspect.played, suspect.doubts, coach.STAKES, len(suspects)):
            mistakes.append(_mistake(suspect, verdict))
        mistakes.sort(key=lambda mistake: -mistake.cost)
        found = replace(found, mistakes=tuple(mistakes[:most]), judged=found.judged + 1)
        yield found


def _suspects(coach: Coach, history: list[AnyGame], seat: int, second: Agent) -> Iterator[_Suspect]:
    """The moves that are worth playing out."""
    turn, told = 1, False
    for move, (before, text) in enumerate(zip(history, history[-1].transcript, strict=False)):
        if before.seat != seat:
            continue
        view, played = before.view(), before.actions_for(text) or (text,)
        doubts = coach.doubts(view, played, coach.advised(view, second))
        # A player who sits on a finished hand hears of it once, not every turn.
        passes = any(
            first.kind == "missed_finish" and first.certain and not first.left.distance
            for first in doubts[:1]
        )
        if doubts and not (passes and told):
            yield _Suspect(move, turn, before, tuple(played), doubts)
        told = told or passes
        turn += isinstance(played[0], int) and played[0] < DRAW


def _mistake(suspect: _Suspect, verdict: Verdict) -> Mistake:
    view, doubt = suspect.before.view(), verdict.doubt
    played = first if isinstance(first := suspect.played[0], int) else NO_ACTION
    tile = view.tile_of(played) if 0 <= played < DRAW else view.offered if played == TAKE else None
    return Mistake(
        *(doubt.kind, suspect.move, suspect.turn, played, tile),
        *(doubt.left, doubt.better, doubt.kept_useful, verdict.cost, suspect.before),
        margin=verdict.margin,
        chance=verdict.chance,
    )


def _distances(coach: Coach, history: list[AnyGame]) -> tuple[tuple[int, ...], ...]:
    distances = [[coach.standing(history[0].view(seat))] for seat in range(SEATS)]
    for before, after in pairwise(history):
        if after.seat != before.seat or after.outcome:
            distances[before.seat].append(coach.standing(after.view(before.seat)))
    return tuple(map(tuple, distances))
