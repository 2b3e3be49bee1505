"""What the table tells the player: the status line, the name plates, and the news of a move."""

from collections.abc import Sequence
from typing import NamedTuple

from okey_env import View
from play.session import finishing, laying
from play.session.sitting import Sitting
from play.table.layout import CHAIRS
from play.table.narration import ending_lines, last_move_line
from play.table.onlooker import in_play
from play.table.scene import Mood, Plate, by_chair, chair_of
from play.table.views import history_of, last_kind
from play.wording import Message, Words

# Remarks that the next move does not wipe away.
LASTING = ("shown", "shown_partners", "shown_against_you", "penalised", "penalised_you")


class Standing(NamedTuple):
    """What is worth announcing when it changes. All of it goes by chair."""

    shown_by: int | None = None
    winner: int | None = None
    openings: Sequence[tuple[str | None, int]] = ((None, 0),) * 4
    penalties: Sequence[int] = (0,) * 4
    partners: bool = False

    @classmethod
    def of(cls, sitting: Sitting) -> "Standing":
        view, board = sitting.view, sitting.scoreboard
        outcome = sitting.ended.outcome if sitting.over else None
        winner = None if not outcome or outcome.winner is None else chair_of(outcome.winner, view)
        if isinstance(view, View):
            return cls(board[-1].shown_by if board else None, winner, partners=view.partners)
        openings = by_chair(list(zip(view.opened, view.openings, strict=True)), view.seat)
        return cls(None, winner, openings, by_chair(view.penalties, view.seat))


class News(NamedTuple):
    chair: int
    shout: Message
    remark: Message | None = None
    sound: str | None = None


def news(before: Standing, now: Standing, names: Sequence[str]) -> News | None:
    if now.winner is not None:
        return News(now.winner, Message("shout_finished"))
    if now.shown_by is not None and before.shown_by is None:
        with_partners = "shown_against_you" if now.shown_by % 2 else "shown_partners"
        remark = Message(with_partners if now.partners else "shown", names=names[now.shown_by])
        return News(now.shown_by, Message("shout_indicator"), remark)
    for chair in CHAIRS:
        if points := now.penalties[chair] - before.penalties[chair]:
            remark = Message("penalised" + "_you" * (chair == 0), name=names[chair], points=points)
            return News(chair, Message("shout_penalty", points=points), remark, "penalty")
        way, size = now.openings[chair]
        if way and not before.openings[chair][0]:
            return News(chair, Message(f"shout_{way}", size=size))
    return None


def status(sitting: Sitting, names: Sequence[str], words: Words) -> str:
    view = sitting.view
    if sitting.over:
        outcome = sitting.ended.outcome
        return (
            " · ".join(ending_lines(outcome, view, names, words))
            if outcome
            else words("match_over")
        )
    if not sitting.mover:
        return words(_prompt(sitting))
    if last_kind(view) not in ("deal", "draw", "discard"):
        return last_move_line(view, names, words)
    return words("playing_last" if view.last_discard else "playing", name=names[sitting.mover])


def _prompt(sitting: Sitting) -> str:
    view = sitting.view
    if sitting.may_draw:
        return "must_draw"
    if finishing.may_declare(sitting):
        return "may_finish"
    if not isinstance(view, View):
        if sitting.may_put_back:
            return "cannot_use" if sitting.trying else "use_or_put_back"
        if len(view.hand) == 1:
            return "last_tile"
    if view.last_discard and view.must_discard:
        return "last_throw"
    if isinstance(view, View):
        if sitting.may_put_back:
            return "took_discard"
        return "must_discard" if history_of(view) else "must_open"
    if view.opened[view.seat]:
        return "may_add"
    return "may_open" if any(count.enough for count in laying.counts(sitting)) else "must_arrange"


def is_urgent(sitting: Sitting) -> bool:
    urgent = ("may_finish", "may_open", "last_throw", "last_tile", "cannot_use")
    return sitting.mover == 0 and _prompt(sitting) in urgent


def caption(sitting: Sitting, words: Words) -> str:
    hands = len(sitting.scoreboard)
    parts = [words("practice_hand" if sitting.practice else "single_hand")]
    if sitting.match:
        length = getattr(sitting.match, "length", None)
        parts = [words("match_hand_of" if length else "match_hand", number=hands, hands=length)]
    parts += [words(f"caption_{option}") for option in sitting.game.options]
    return " · ".join(parts)


def plates(
    sitting: Sitting, names: Sequence[str], portraits: Sequence[str], words: Words
) -> list[Plate]:
    view, board = sitting.view, sitting.scoreboard
    details = [words("your_turn" if sitting.mover == 0 else "level_human")]
    details += map(words.agent, sitting.opponents)
    outcome = sitting.ended.outcome if sitting.over else None
    moods: list[Mood] = ["calm"] * 4
    if outcome and outcome.winner is not None:
        winner, sides = chair_of(outcome.winner, view), 2 if view.partners else 4
        moods = ["glum" if (chair - winner) % sides else "glad" for chair in CHAIRS]
    scores = board[-1].scores if board else (None,) * 4
    return in_play(list(map(Plate, names, details, portraits, moods, scores)), view, words)
