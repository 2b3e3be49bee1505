"""A `Presenter` says how one game sorts a rack and shows a view. Each game's is in `play.games`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from play.assets.wording import Words
from play.table.layout import LaidMeld, Layout
from play.table.rack import Groups, Mark, Rack
from play.table.scene import Plate
from play.table.views import SeatView

Form = Literal["melds", "pairs"]
FORMS: tuple[Form, ...] = ("melds", "pairs")
_COLOUR_ORDER = "RYBK"


class Declared(NamedTuple):
    """A finish that stays on the rack, but for a spare tile in the centre."""

    melds: Groups
    spare: str
    with_okey: bool


class Rank(NamedTuple):
    """A tile's place in a sorted rack."""

    colour: int
    number: int


class Presenter(ABC):
    """A presenter sees only views, those of its own game. The defaults suit a game with no board.

    Wherever a method takes a `hand`, that is the view's own with a tile that is only being tried.
    Wherever `own` is false, the words are for a spectator.
    """

    layout: Layout
    open_layout: Layout  # This is the layout while all four racks are open.

    @abstractmethod
    def find_melds(
        self, view: Any, form: Form | None, hand: tuple[str, ...]
    ) -> tuple[Groups, Groups]:
        """Return the best melds or pairs, and the near-melds among the other tiles."""

    @abstractmethod
    def marks(self, rack: Rack, view: Any) -> list[Mark]:
        """Return the stretches of the rack that count as they stand."""

    @abstractmethod
    def ending(
        self, outcome: Any, view: Any, names: Sequence[str], words: Words, own: bool = True
    ) -> list[str]:
        """Return a line that says who won, and a line that says how."""

    def declared(self, view: Any, outcome: Any, spare: str | None = None) -> Declared | None:
        """Return this seat's finish, with its chosen spare tile if that is as good as any."""
        return None

    def board(self, view: Any) -> Sequence[LaidMeld]:
        """Return the melds that have been laid, by number."""
        return ()

    def plates(self, plates: Sequence[Plate], view: Any, words: Words) -> list[Plate]:
        """Return the name plates with what the hand has added to them."""
        return list(plates)

    def area_notes(
        self, view: Any, names: Sequence[str], words: Words, own: bool = True
    ) -> Sequence[str]:
        """Return what is written in each chair's meld area."""
        return ()

    def best_groups(
        self, view: SeatView, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """Return the best melds or pairs, and the loose tiles: each near-meld, then the rest."""
        hand = tuple(hand or view.hand)
        melds, near_melds = self.find_melds(view, form, hand) if hand else ((), ())
        rest = without(in_order(hand, view.okey), [*melds, *near_melds])
        return melds, [*near_melds, rest]

    def advised_groups(
        self, view: Any, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """Return what `best_groups` does, except where the hints would lay out something else."""
        return self.best_groups(view, form, hand)

    def sorted_rack(
        self, view: SeatView, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> Rack:
        melds, loose = self.best_groups(view, form, hand)
        return Rack.laid_out(melds, loose, self.layout.columns)

    def rack_by_colour(self, view: SeatView) -> Rack:
        """Return a freshly dealt rack: tidy, but with the melds left for the player to find."""
        tiles = in_order(view.hand, view.okey)
        colours = groupby(tiles, lambda tile: rank(tile, view.okey).colour)
        return Rack.laid_out([list(group) for _, group in colours], (), self.layout.columns)


def rank(tile: str, okey: str) -> Rank:
    """Return a tile's colour and number. The okey comes first, and a false joker has its face."""
    if tile == okey:
        return Rank(colour=-1, number=0)
    face = okey if tile == "J" else tile
    return Rank(_COLOUR_ORDER.index(face[0]), int(face[1:]))


def in_order(tiles: Sequence[str], okey: str) -> list[str]:
    return sorted(tiles, key=lambda tile: rank(tile, okey))


def without(tiles: Sequence[str], groups: Groups) -> list[str]:
    """Return the tiles that are left when the groups are taken out of them."""
    rest = list(tiles)
    for tile in chain(*groups):
        rest.remove(tile)
    return rest
