"""`TableGame`: all that the window asks of a game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from okey_env.rules.variant import Variant
from play.session.hand_session import AnySession
from play.session.lesson import Lesson
from play.session.scores import Holding, Line, Summary
from play.wording import Message, Words


class Examples(NamedTuple):
    """A tab of How to play. Each line has a picture: groups of tiles, in which "*" is an okey."""

    lead: str
    pictures: Mapping[str, str]


class Controls(NamedTuple):
    names: Sequence[str]


class Points(NamedTuple):
    figures: Mapping[str, str]
    notes: Sequence[str]


class Help(NamedTuple):
    """Lines go by their keys, and take their numbers from `facts`."""

    tabs: Mapping[str, Examples | Controls | Points]
    facts: Mapping[str, object]


class Pages(NamedTuple):
    """What the pages around the table offer."""

    emblem: Sequence[str]
    starts_with_a_match: bool
    match_settings: Mapping[str, str]  # The setting for each keyword of `Match`; its length first.
    usual_lengths: tuple[int, ...]
    finishes: Sequence[str]  # The kinds that the statistics count.
    luck_scale: int  # From the units of `agents.luck.timeline` to those shown.
    even_result: Callable[[bool], float]  # Among equals, in those units; given `partners`.
    help: Callable[[Variant], Help]


class Scoring(Protocol):
    """A module. It is given the sessions, matches and views of its own game."""

    def lines(self, session: Any, names: Sequence[str], words: Words) -> list[Line]:
        """The score sheet."""

    def caption(self, match: Any) -> Message:
        """Which hand of the match this is."""

    def heading(self, match: Any) -> Message:
        """How long the match lasts."""

    def summary(self, session: Any, names: Sequence[str], words: Words) -> Summary: ...

    def holding(self, view: Any) -> Holding: ...

    def recorded_score(self, outcome: dict[str, Any], seat: int) -> int | None:
        """From a record's "outcome", in a game whose hands score for every seat."""


class TableGame(NamedTuple):
    session_class: type[AnySession]  # Its `table` reads racks and lays out views.
    scoring: Scoring
    pages: Pages
    lesson: Lesson
    save_stem: str
