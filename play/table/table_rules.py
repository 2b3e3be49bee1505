"""`TableRules`: how one game reads a rack and shows a view. Each game's is in `play.games`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from play.table.layout import LaidMeld, Layout
from play.table.rack import Groups, Mark, Rack
from play.table.scene import Plate
from play.table.views import SeatView
from play.wording import Words

Form = Literal["melds", "pairs"]
FORMS: tuple[Form, ...] = ("melds", "pairs")


class Declared(NamedTuple):
    """A finish that stays on the rack, but for a spare tile in the centre."""

    melds: Groups
    spare: str
    with_okey: bool


class TableRules(ABC):
    """It sees only views, those of its own game. The defaults are for a game that lays nothing."""

    layout: Layout

    @abstractmethod
    def best(self, view: Any, form: Form | None, hand: tuple[str, ...]) -> tuple[Groups, Groups]:
        """The best melds or pairs, and the near-melds among the other tiles."""

    @abstractmethod
    def marks(self, rack: Rack, view: Any) -> list[Mark]:
        """The stretches of the rack that count as they stand."""

    @abstractmethod
    def ending(
        self, outcome: Any, view: Any, names: Sequence[str], words: Words, own: bool = True
    ) -> list[str]:
        """Who won, and how. `own` is false for a spectator."""

    def declared(self, view: Any, outcome: Any, spare: str | None = None) -> Declared | None:
        """This seat's finish, with the spare tile that it chose if that is as good as any."""
        return None

    def laid(self, view: Any) -> Sequence[LaidMeld]:
        """The melds on the table, by number."""
        return ()

    def plates(self, plates: Sequence[Plate], view: Any, words: Words) -> list[Plate]:
        """The name plates, with what the hand has added to them."""
        return list(plates)

    def area_notes(
        self, view: Any, names: Sequence[str], words: Words, own: bool = True
    ) -> Sequence[str]:
        """By chair, what is written in the layout's meld area."""
        return ()

    def grouped(
        self, view: SeatView, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """The best melds or pairs, and the loose tiles: each near-meld, then all the rest.

        `hand` is the view's own with a tile that is only being tried.
        """
        hand = tuple(hand or view.hand)
        melds, near = self.best(view, form, hand) if hand else ((), ())
        return melds, [*near, without(in_order(hand, view.okey), [*melds, *near])]

    def advised(
        self, view: Any, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """As `grouped`, but in line with the hints."""
        return self.grouped(view, form, hand)

    def arranged(
        self, view: SeatView, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> Rack:
        return Rack.laid_out(*self.grouped(view, form, hand), self.layout.columns)

    def by_colour(self, view: SeatView) -> Rack:
        """A freshly dealt rack: tidy, but with the melds left for the player to find."""
        colours = groupby(in_order(view.hand, view.okey), lambda tile: rank(tile, view.okey)[0])
        return Rack.laid_out([list(tiles) for _, tiles in colours], (), self.layout.columns)


def rank(tile: str, okey: str) -> tuple[int, int]:
    """A tile's colour and number. The okey comes before all."""
    if tile == okey:
        return -1, 0
    face = okey if tile == "J" else tile
    return "RYBK".index(face[0]), int(face[1:])


def in_order(tiles: Sequence[str], okey: str) -> list[str]:
    return sorted(tiles, key=lambda tile: rank(tile, okey))


def without(tiles: Sequence[str], groups: Groups) -> list[str]:
    rest = list(tiles)
    for tile in chain(*groups):
        rest.remove(tile)
    return rest
