"""`TableGame` lists all that the window asks of a game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from okey_env.engine.rules.variant import Variant
from okey_env.util.words import Message
from play.assets.wording import Words
from play.session.hand_session import AnySession
from play.session.lesson import Lesson
from play.session.scores import Holding, SheetLine, Summary


class Examples(NamedTuple):
    """A tab of How to play that has an opening paragraph, and then lines with pictures."""

    lead: str
    pictures: Mapping[str, str]  # Each line's tiles, as "K6 * K8, K7", where "*" is an okey.


class Controls(NamedTuple):
    """A tab of How to play that says how to make each of these moves."""

    names: Sequence[str]


class Points(NamedTuple):
    """A tab of How to play that has a card for each figure, and then some notes."""

    figures: Mapping[str, str]
    notes: Sequence[str]


class Help(NamedTuple):
    """A game's How to play. Lines are given by their keys, and take their numbers from `facts`."""

    tabs: Mapping[str, Examples | Controls | Points]
    facts: Mapping[str, object]


class Pages(NamedTuple):
    """What the pages around the table need to know of a game.

    Attributes:
        emblem: The tiles that stand for the game in New Game.
        match_settings: The setting for each keyword of `Match`. The match's length comes first.
        usual_lengths: The lengths of a match that have a button of their own.
        finishes: The kinds of finish that the statistics count.
        luck_scale: The factor from a result, as `HandLuck` holds it, to the figure that is shown.
        low_is_good: Whether a lower result is the better one.
        result_range: The lowest and the highest possible result.
        even_result: The result among equals, given whether they are partners, if there is one.
    """

    emblem: Sequence[str]
    starts_with_a_match: bool
    match_settings: Mapping[str, str]
    usual_lengths: tuple[int, ...]
    finishes: Sequence[str]
    luck_scale: int
    low_is_good: bool
    result_range: tuple[float, float]
    even_result: Callable[[bool], float | None]
    help: Callable[[Variant], Help]


class Scoring(Protocol):
    """A game's `scoring` module, which is given only that game's sessions, matches and views."""

    def lines(self, session: Any, names: Sequence[str], words: Words) -> list[SheetLine]:
        """Return a line of the score sheet for each hand."""

    def caption(self, match: Any) -> Message:
        """Return which hand of the match this is."""

    def heading(self, match: Any) -> Message:
        """Return how long the match lasts."""

    def summary(self, session: Any, names: Sequence[str], words: Words) -> Summary:
        """Return the result of a hand that is over."""

    def describe_rack(self, view: Any) -> Holding:
        """Return how near a seat is to finishing, and what it has laid."""

    def recorded_score(self, outcome: dict[str, Any], seat: int) -> int | None:
        """Return a seat's score from a record's "outcome", in a game that scores every seat."""


class TableGame(NamedTuple):
    session_class: type[AnySession]  # Its `presenter` sorts racks and lays out views.
    scoring: Scoring
    pages: Pages
    lesson: Lesson
    save_stem: str  # The game's save files are named after this.
