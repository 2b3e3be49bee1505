"""The coach's measure of a classic move: the distance it leaves, and the unseen tiles that help."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from agents.prospects import Prospect
from okey_env import View
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.solver.melds import HAND_SIZE
from okey_env.classic.kernels.solver.neighbours import neighbour_score
from okey_env.classic.kernels.solver.survey import SURVEY, survey_of
from okey_env.engine.jit import kernel
from okey_env.engine.rules.notation import indicator_face, kind_names, members, to_bag
from okey_env.engine.tiles import OKEY, Bag


class Finish(NamedTuple):
    """The kind of finish that declaring would give."""

    pairs: bool
    okey_finish: bool


@dataclass(frozen=True)
class Position:
    """A rack and what its player has seen, which is all that the coach goes by."""

    hand: tuple[str, ...]
    indicator: str
    unseen: Mapping[str, int]
    offered: str | None = None
    last_discard: bool = False  # Whether the next discard ends the hand, whichever tile it is.

    @classmethod
    def of(cls, view: View) -> "Position":
        return cls(view.hand, view.indicator, view.unseen, view.offered, view.last_discard)

    @property
    def okey(self) -> str:
        return self._names()[OKEY]

    @property
    def must_draw(self) -> bool:
        return len(self.hand) == HAND_SIZE

    def action(self, tile: str) -> int:
        """Return the action that throws a tile."""
        return self._names().index(tile)

    def after_taking(self) -> "Position":
        if self.offered is None:
            raise ValueError("no tile is on offer")
        return replace(self, hand=(*self.hand, self.offered), offered=None)

    def finish(self) -> Finish | None:
        """Return what declaring these 15 tiles would give, if they may be declared."""
        return _finish(self._kinds())

    def waiting(self) -> Prospect:
        """Return the prospect of these 14 tiles as they stand."""
        return self._prospect(self._kinds(), None)

    def after_discard(self, action: int) -> Prospect:
        return self._prospect(self._kinds(without=action), self._names()[action])

    def discards(self) -> tuple[Prospect, ...]:
        """Return what each discard from these 15 tiles leaves, best first.

        Among equals the tile with the poorest neighbours goes first, and an okey last.
        """
        kinds = self._kinds()
        hand = to_bag(kinds)
        unseen = to_bag(map(self._names().index, Counter(self.unseen).elements()))
        faces = sorted(set(kinds) - {OKEY})
        order = sorted(faces, key=lambda face: _neighbour_score(hand, unseen, face))
        if OKEY in kinds:
            order.append(OKEY)
        prospects = map(self.after_discard, order)
        return tuple(sorted(prospects, key=lambda prospect: prospect.merit, reverse=True))

    def hope_of_okey_finish(self, action: int) -> Prospect:
        """Return what a discard leaves, where a tile is useful if it gives an okey finish."""
        rest = self._kinds(without=action)
        finishes = {
            tile: _finish([*rest, kind])
            for kind, tile in enumerate(self._names())
            if self.unseen[tile]
        }
        useful = tuple(tile for tile, finish in finishes.items() if finish and finish.okey_finish)
        return replace(
            self.after_discard(action), useful=useful, helping=self._unseen_copies(useful)
        )

    def _names(self) -> tuple[str, ...]:
        """Return the name of each kind of tile, under this indicator."""
        return kind_names(indicator_face(self.indicator))

    def _kinds(self, without: int | None = None) -> list[int]:
        kinds = list(map(self._names().index, self.hand))
        if without is not None:
            kinds.remove(without)
        return kinds

    def _unseen_copies(self, tiles: tuple[str, ...]) -> int:
        return sum(self.unseen[tile] for tile in tiles)

    def _prospect(self, kinds: list[int], discard: str | None) -> Prospect:
        names = self._names()
        surveys = np.zeros(1, SURVEY)
        survey_of(lookups(), *to_bag(kinds), surveys)
        wanted = (names[kind] for kind in members(int(surveys[0].useful)))
        useful = tuple(tile for tile in wanted if self.unseen[tile])
        return Prospect(discard, int(surveys[0].distance), useful, self._unseen_copies(useful))


def _finish(kinds: list[int]) -> Finish | None:
    surveys = np.zeros(1, SURVEY)
    pairs, okey_finish = survey_of(lookups(), *to_bag(kinds), surveys)
    return None if surveys[0].distance else Finish(bool(pairs), bool(okey_finish))


@kernel
def _neighbour_score(hand: Bag, unseen: Bag, face: int) -> int:
    return neighbour_score(hand, unseen, face)
