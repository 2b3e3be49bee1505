"""The reasons for a classic hint, and the kinds of mistake. docs/coach.md explains each."""

from dataclasses import dataclass
from typing import Literal

from agents.common.findings import Hint
from okey_env import Game

Reason = Literal[
    "declare",
    "discard",
    "last_discard",
    "play_on",
    "pass_finish",
    "take_to_finish",
    "take_closer",
    "take_wider",
    "take",
    "draw",
    "draw_finished",
]
# The gravest comes first.
Kind = Literal[
    "missed_finish", "lesser_finish", "step_back", "missed_take", "narrower", "needless_take"
]


@dataclass(frozen=True)
class ClassicHint(Hint):
    """A suggested move of classic Okey.

    After a take, `prospect` is the rack that the best discard then leaves. For "play_on", its
    useful tiles are those that would give an okey finish.
    """

    game_name = Game.game_name

    reason: Reason
