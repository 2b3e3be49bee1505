"""The review of a hand: the decisions that cost most, and how near each seat came.

A verdict goes by the player's view at that moment. Only the distances use the whole record.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from agents.coach.move_cost import Verdict, judge_move
from agents.common.findings import Candidate, Hint, Moves
from agents.common.protocol import Coach
from agents.games import GAME_PARTS
from agents.grounds import Ground
from agents.prospects import Prospect
from okey_env import DRAW, TAKE, Agent, make_agent
from okey_env.engine.rules.deal import checked_seat
from okey_env.engine.rules.game import AnyGame, BaseGame
from okey_env.engine.runtime.agent import AgentSpec, AgentSpecs, make_agents
from okey_env.engine.turns import SEATS
from okey_env.records import positions
from okey_env.util.errors import checked_integer, short_repr

NO_ACTION = -1


@dataclass(frozen=True)
class Mistake:
    """One decision that had a better move. `agents.wording.say_mistake` puts it into words.

    Attributes:
        kind: What went wrong, as docs/coach.md lists the kinds.
        move: Its index in `game.transcript`, and in a classic hand's `game.moves`.
        turn: Which of this player's turns it was in, from 1.
        played: The action played; for a table move of 101, its first, or -1 if no action makes it.
        tile: The tile that was thrown or taken.
        left: The rack that the move played left, or led to at best.
        better: The better move.
        kept_useful: Tiles that would have helped after the better move, and do not after this one.
        cost: The chance of winning that the player's side lost, from 0 to 1. In 101, the points
            that the side lost on the score sheet, against its opponents.
        margin: Half the width of the cost's 95% interval.
        chance: The side's chance of winning after the better move.
        penalty: In 101, the penalty that the move cost at once.
        grounds: In 101, what the move lost beside the better one.
    """

    kind: str
    move: int
    turn: int
    played: int
    tile: str | None
    left: Prospect
    better: Hint
    kept_useful: tuple[str, ...]
    cost: float
    margin: float
    chance: float
    _before: AnyGame = field(repr=False, compare=False)
    penalty: int = 0
    grounds: tuple[Ground, ...] = ()

    def position(self) -> Any:
        """Return a new copy of the `Game` just before this decision, to play again from here."""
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
        game_name: "classic" or "101".
    """

    seat: int
    decisions: int
    mistakes: tuple[Mistake, ...]
    distances: tuple[tuple[int, ...], ...]
    judged: int
    game_name: str


class _Suspect(NamedTuple):
    """A decision that is worth playing out."""

    move: int
    turn: int
    before: AnyGame
    played: Moves
    candidates: list[Candidate]


def review(
    game: AnyGame,
    seat: int = 0,
    most: int = 3,
    second_opinion: AgentSpec = "expert",
    players: AgentSpecs = "hard",
) -> Review:
    """Judge one seat's moves, and list at most so many mistakes. The hand need not be finished.

    No move is marked that a hint would have played. Nor is one that the second opinion would have
    played, unless it throws away part of a sure finish. `players` says who sat at the table, as
    `roll_out` takes it.
    """
    *_, whole_review = reviewing(game, seat, most, second_opinion, players)
    return whole_review


def reviewing(
    game: AnyGame,
    seat: int = 0,
    most: int = 3,
    second_opinion: AgentSpec = "expert",
    players: AgentSpecs = "hard",
) -> Iterator[Review]:
    """Yield the review as it grows by a verdict at a time. It works only while it is iterated."""
    if not isinstance(game, BaseGame):
        raise TypeError(f"game must be a Game, not {short_repr(game)}")
    seat = checked_seat(seat)
    most = checked_integer("most", most, 0, 1_000)
    adviser = make_agent(second_opinion, game.game_name)
    seated = make_agents(players, SEATS, game.game_name)
    return _growing_review(game.clone(), seat, most, adviser, seated)


def _growing_review(
    game: AnyGame, seat: int, most: int, second_opinion: Agent, players: Sequence[Agent]
) -> Iterator[Review]:
    coach = GAME_PARTS[game.game_name].coach
    history = list(positions(game))
    decisions = sum(before.seat == seat for before in history[:-1])
    suspects = list(_suspects(coach, history, seat, second_opinion))
    suspects.sort(key=lambda suspect: coach.MISTAKE_KINDS.index(suspect.candidates[0].kind))

    found = Review(
        seat=seat,
        decisions=decisions,
        mistakes=(),
        distances=_distances(coach, history),
        judged=decisions - len(suspects),
        game_name=game.game_name,
    )
    yield found
    mistakes: list[Mistake] = []
    for suspect in suspects:
        view = suspect.before.view()
        verdict = judge_move(view, suspect.played, suspect.candidates, len(suspects), players)
        if verdict:
            mistakes.append(_mistake(coach, suspect, verdict))
            mistakes.sort(key=lambda mistake: -mistake.cost)
        found = replace(found, mistakes=tuple(mistakes[:most]), judged=found.judged + 1)
        yield found


def _suspects(
    coach: Coach, history: list[AnyGame], seat: int, second_opinion: Agent
) -> Iterator[_Suspect]:
    """Yield the seat's decisions for which the coach sees a move that looks better."""
    turn = 1
    has_reported_repeating = False
    transcript = history[-1].transcript
    for move, (before, text) in enumerate(zip(history, transcript, strict=False)):
        if before.seat != seat:
            continue
        view = before.view()
        played: Moves = tuple(before.actions_for(text) or [text])
        candidates = coach.candidates(view, played, coach.hint_from(view, second_opinion))
        if candidates and not (candidates[0].once and has_reported_repeating):
            has_reported_repeating |= candidates[0].once
            yield _Suspect(move, turn, before, played, candidates)
        if _is_discard(played[0]):
            turn += 1


def _is_discard(move: int | str) -> bool:
    return isinstance(move, int) and 0 <= move < DRAW


def _mistake(coach: Coach, suspect: _Suspect, verdict: Verdict) -> Mistake:
    view = suspect.before.view()
    first = suspect.played[0]
    action = first if isinstance(first, int) else NO_ACTION
    tile = None
    if _is_discard(action):
        tile = view.tile_of(action)
    elif action == TAKE:
        tile = view.offered
    return Mistake(
        kind=verdict.candidate.kind,
        move=suspect.move,
        turn=suspect.turn,
        played=action,
        tile=tile,
        left=verdict.candidate.left,
        better=coach.explain(view, verdict.candidate.better),
        kept_useful=verdict.candidate.kept_useful,
        cost=verdict.cost.mean,
        margin=verdict.cost.margin,
        chance=verdict.cost.chance,
        _before=suspect.before,
        penalty=verdict.candidate.penalty,
        grounds=coach.explain_mistake(view, suspect.played, verdict.candidate),
    )


def _distances(coach: Coach, history: list[AnyGame]) -> tuple[tuple[int, ...], ...]:
    """Return each seat's distance as dealt, and then after each of its turns."""
    distances = [[coach.distance(history[0].view(seat))] for seat in range(SEATS)]
    for before, after in pairwise(history):
        if after.seat != before.seat or after.outcome:
            distances[before.seat].append(coach.distance(after.view(before.seat)))
    return tuple(map(tuple, distances))
