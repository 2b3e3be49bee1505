"""`Talk` decides when an opponent says a word, and which.

It is given only the player's own view, and reads only the moves that everyone saw. So nothing that
an opponent says can give away a hidden tile.

The lines are in `talk.toml`. A key holds several wordings of one line, separated by "|".
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from okey_env.util.words import Message
from play.assets.wording import Words
from play.table.layout import ACROSS_CHAIR, CHAIRS, LEFT_CHAIR, OWN_CHAIR
from play.table.scene import are_allies, chair_of
from play.table.views import SeatView, history_of

SECONDS_UNTIL_IMPATIENT = 25
_MIN_MOVES_BETWEEN_LINES = 16
_LOW_STOCK = 3
# This is how often each occasion gets a word, if the table has been quiet for long enough.
_CHANCES = {
    "open": 0.6,
    "open_pairs": 0.8,
    "you_opened": 0.5,
    "partner_good": 0.8,
    "own_penalty": 0.8,
    "your_penalty": 0.8,
    "okey_thrown": 1.0,
    "won_okey": 0.7,
    "thanks": 0.15,
    "you_took": 0.2,
    "low_stock": 0.4,
}
_ALWAYS_WORTH_A_WORD = ("okey_thrown",)


class Line(NamedTuple):
    """Something that a chair says. It is put into words when painted, in the language of then."""

    chair: int
    message: Message
    wording: int = 0  # This picks one of the message's wordings, counting round and round.

    def text(self, words: Words) -> str:
        wordings = words.say(self.message).split("|")
        return wordings[self.wording % len(wordings)]


class _Occasion(NamedTuple):
    name: str
    speakers: Sequence[int]  # One of these chairs may speak.


class Talk:
    """The talk of one hand. The same hand, played the same way, gets the same talk."""

    def __init__(self, view: SeatView, words: Words) -> None:
        self._keys = words.lines.keys()
        self._chance = Random(f"{view.indicator} {view.hand}")
        # Each line takes the next wording, so that none is heard twice in a row.
        self._next_wording = self._chance.randrange(1000)
        self._quiet_until_move = 0
        self._last_move_considered = len(history_of(view))

    def after_move(self, view: SeatView, portraits: Sequence[str]) -> Line | None:
        """Return a word on the last move, or more often None."""
        move_count = len(history_of(view))
        if move_count <= self._last_move_considered:  # A move was taken back, or is made again.
            return None
        self._last_move_considered = move_count
        occasion = _occasion_of_last_move(view)
        if occasion is None:
            return None
        if move_count < self._quiet_until_move and occasion.name not in _ALWAYS_WORTH_A_WORD:
            return None
        if self._chance.random() >= _CHANCES[occasion.name]:
            return None
        self._quiet_until_move = move_count + _MIN_MOVES_BETWEEN_LINES
        return self._line(occasion, portraits)

    def after_long_wait(self, view: SeatView, portraits: Sequence[str]) -> Line:
        return self._line(_Occasion("wait", _opponents(view)), portraits)

    def after_hand(self, view: SeatView, outcome: Any, portraits: Sequence[str]) -> Line:
        """Return the last word: the winner's, or someone's on the player's win or on a draw."""
        if outcome.winner is None:
            return self._line(_Occasion("drawn", CHAIRS[1:]), portraits)
        winner = chair_of(outcome.winner, view)
        if winner != OWN_CHAIR:
            occasion = _Occasion("okey_finish" if outcome.okey_finish else "finish", [winner])
        elif view.partners:
            occasion = _Occasion("partner_finished", [ACROSS_CHAIR])
        else:
            occasion = _Occasion("you_finished", CHAIRS[1:])
        return self._line(occasion, portraits)

    def _line(self, occasion: _Occasion, portraits: Sequence[str]) -> Line:
        """Return the speaker's own line for the occasion, or for any, or else the common line."""
        chair = self._chance.choice(occasion.speakers)
        voice = portraits[chair]
        keys = (f"talk_{occasion.name}_{voice}", f"talk_any_{voice}", f"talk_{occasion.name}")
        self._next_wording += 1
        return Line(
            chair, Message(next(key for key in keys if key in self._keys)), self._next_wording
        )


def _opponents(view: SeatView) -> list[int]:
    return [chair for chair in CHAIRS if not are_allies(OWN_CHAIR, chair, view.partners)]


def _occasion_of_last_move(view: SeatView) -> _Occasion | None:
    history = history_of(view)
    event = history[-1]
    chair = chair_of(event.seat, view)
    if event.kind == "discard" and event.tile == view.okey:
        return _Occasion("okey_thrown", [other for other in CHAIRS[1:] if other != chair])
    is_fined = getattr(event, "penalty", 0) > 0  # Classic Okey has no penalties.
    is_opening = event.kind == "lay" and not any(
        earlier.kind == "lay" and earlier.seat == event.seat for earlier in history[:-1]
    )
    if chair == OWN_CHAIR:
        if is_fined:
            return _Occasion("your_penalty", _opponents(view))
        if view.partners and (is_opening or event.kind == "swap"):
            return _Occasion("partner_good", [ACROSS_CHAIR])
        if is_opening:
            return _Occasion("you_opened", _opponents(view))
        return _Occasion("you_took", [LEFT_CHAIR]) if event.kind == "take" else None
    if is_fined:
        return _Occasion("own_penalty", [chair])
    if is_opening:
        is_pairs = len(event.tiles) == 2 * len(event.melds)
        return _Occasion("open_pairs" if is_pairs else "open", [chair])
    if event.kind == "swap":
        return _Occasion("won_okey", [chair])
    if event.kind == "take":
        return _Occasion("thanks", [chair])
    if event.kind == "draw" and view.stock_size == _LOW_STOCK:
        return _Occasion("low_stock", [chair])
    return None
