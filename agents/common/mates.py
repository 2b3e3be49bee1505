"""What a tile has to do with the rest of a rack, as a player sees it at a glance."""

from collections.abc import Iterable, Mapping, Sequence

from agents.grounds import Ground
from okey_env.classic.constants import MIN_MELD_SIZE
from okey_env.classic.kernels.solver.melds import melds_of_size
from okey_env.engine.rules.notation import FACE_NAMES, FALSE_JOKER
from okey_env.engine.rules.view import BaseView

# Those of classic Okey, which include all of 101's.
MELDS_OF_THREE = [[FACE_NAMES[face] for face in meld] for meld in melds_of_size(MIN_MELD_SIZE)]


class Mates:
    """Finds a tile's *mates*: the tiles that could share a meld of three with it.

    An okey goes with anything, so it counts as nobody's mate.
    """

    def __init__(self, view: BaseView, melds_of_three: Iterable[Sequence[str]]) -> None:
        self._okey = view.okey
        self._unseen: Mapping[str, int] = view.unseen
        self._melds = [
            {FALSE_JOKER if face == self._okey else face for face in meld}
            for meld in melds_of_three
        ]

    def among(self, tile: str, tiles: Iterable[str]) -> tuple[str, ...]:
        """Return the tile's mates among some tiles."""
        mates = {mate for meld in self._melds if tile in meld for mate in meld - {tile}}
        return tuple(mate for mate in dict.fromkeys(tiles) if mate in mates)

    def completing(self, tile: str, mate: str) -> tuple[str, ...]:
        """Return the tiles that make a meld with these two."""
        both = {tile, mate}
        return tuple((meld - both).pop() for meld in self._melds if both < meld)

    def hope(self, tile: str, rack: Sequence[str]) -> Ground | None:
        """Return the meld that the tile is likeliest to make with one mate and one unseen tile."""
        hopes = []
        for mate in self.among(tile, rack):
            thirds = self.completing(tile, mate)
            wanted = tuple(third for third in thirds if self._unseen[third] and third not in rack)
            if wanted:
                hopes.append(Ground("rival_hopes", rival=tile, held=(mate,), wanted=wanted))
        return max(hopes, key=lambda hope: self.copies(hope.wanted), default=None)

    def copies(self, tiles: Iterable[str]) -> int:
        """Return how many copies of the tiles are unseen."""
        return sum(self._unseen[tile] for tile in tiles)

    def why_idle(self, tile: str, rack: Sequence[str]) -> Ground | None:
        """Return what plainly makes a held tile one to throw, if anything does."""
        if tile == self._okey:
            return None
        if rack.count(tile) > 1:
            return Ground("twin", tile)
        mates = self.among(tile, rack)
        if not mates:
            return Ground("lone", tile)
        thirds = [third for mate in mates for third in self.completing(tile, mate)]
        is_dead = not self.copies(thirds) and not set(thirds) & {*rack}
        if is_dead and self._okey not in rack:
            return Ground("dead", tile, held=mates, wanted=tuple(dict.fromkeys(thirds)))
        return None
