"""The coach's measure of a classic move: the distance it leaves, and the unseen tiles that help."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from agents.coach.findings import Prospect
from okey_env import View
from okey_env.core.classic.solver.lookup import lookups
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.classic.solver.neighbours import neighbour_score
from okey_env.core.classic.solver.survey import SURVEY, survey_of
from okey_env.core.jit import kernel
from okey_env.core.tiles import OKEY, Bag
from okey_env.rules.notation import indicator_face, kind_names, members, to_bag


class Finish(NamedTuple):
    pairs: bool
    okey_finish: bool


@dataclass(frozen=True)
class Position:
    """All that the coach goes by. It has no place for a hidden tile."""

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
        """The action that throws a tile."""
        return self._names().index(tile)

    def after_taking(self) -> "Position":
        if self.offered is None:
            raise ValueError("no tile is on offer")
        return replace(self, hand=(*self.hand, self.offered), offered=None)

    def finish(self) -> Finish | None:
        """What declaring these 15 tiles would give, if they may be declared."""
        return _finish(self._kinds())

    def waiting(self) -> Prospect:
        """These 14 tiles as they stand."""
        return self._prospect(self._kinds(), None)

    def after_discard(self, action: int) -> Prospect:
        return self._prospect(self._kinds(without=action), self._names()[action])

    def discards(self) -> tuple[Prospect, ...]:
        """What each discard from these 15 tiles leaves, best first.

        Among equals the tile with the poorest neighbours goes first, and an okey last.
        """
        kinds = self._kinds()
        hand = to_bag(kinds)
        unseen = to_bag(map(self._names().index, Counter(self.unseen).elements()))
        order = sorted(set(kinds) - {OKEY}, key=lambda k: (_neighbours(hand, unseen, k), k))
        prospects = map(self.after_discard, order + [OKEY] * (OKEY in kinds))
        return tuple(sorted(prospects, key=lambda prospect: prospect.merit, reverse=True))

    def hope_of_okey_finish(self, action: int) -> Prospect:
        """What a discard leaves, counting as useful only the tiles that give an okey finish."""
        rest = self._kinds(without=action)
        finishes = {
            tile: _finish([*rest, kind])
            for kind, tile in enumerate(self._names())
            if self.unseen[tile]
        }
        useful = tuple(tile for tile, finish in finishes.items() if finish and finish.okey_finish)
        return replace(self.after_discard(action), useful=useful, helping=self._copies(useful))

    def _names(self) -> tuple[str, ...]:
        return kind_names(indicator_face(self.indicator))

    def _kinds(self, without: int | None = None) -> list[int]:
        kinds = list(map(self._names().index, self.hand))
        if without is not None:
            kinds.remove(without)
        return kinds

    def _copies(self, tiles: tuple[str, ...]) -> int:
        return sum(self.unseen[tile] for tile in tiles)

    def _prospect(self, kinds: list[int], discard: str | None) -> Prospect:
        names, surveys = self._names(), np.zeros(1, SURVEY)
        survey_of(lookups(), *to_bag(kinds), surveys)
        wanted = (names[kind] for kind in members(int(surveys[0].useful)))
        useful = tuple(tile for tile in wanted if self.unseen[tile])
        return Prospect(discard, int(surveys[0].distance), useful, self._copies(useful))


def _finish(kinds: list[int]) -> Finish | None:
    surveys = np.zeros(1, SURVEY)
    pairs, okey_finish = survey_of(lookups(), *to_bag(kinds), surveys)
    return None if surveys[0].distance else Finish(bool(pairs), bool(okey_finish))


@kernel
def _neighbours(hand: Bag, unseen: Bag, face: int) -> int:
    return neighbour_score(hand, unseen, face)
