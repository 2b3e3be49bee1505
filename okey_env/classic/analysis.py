"""Questions about tiles alone: do they form a meld, and how near is a hand to finishing?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from okey_env.classic.arrangement import Arrangement, Kinds, as_melds, as_pairs, without
from okey_env.classic.constants import HAND_SIZE, MAX_RACK_SIZE
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.solver.melds import meld_formed_by
from okey_env.classic.kernels.solver.survey import SURVEY, survey_of
from okey_env.engine.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    members,
    to_bag,
    to_kinds,
    to_names,
)
from okey_env.engine.tiles import OKEY, okey_face
from okey_env.util.errors import TileError, short_repr


@dataclass(frozen=True, repr=False)
class Analysis:
    """A solved hand. Its arrangement costs far more than its distance, so it is found on demand.

    Attributes:
        distance: The fewest tiles that would have to turn into okeys to finish.
        pairs: Whether the hand is arranged as pairs.
        useful: The tiles that lower the distance; for 15 tiles, after a discard that keeps it.
    """

    distance: int
    pairs: bool
    useful: tuple[str, ...]
    _hand: Kinds
    _indicator: int
    _okey_left_out: bool

    @cached_property
    def _arrangement(self) -> Arrangement:
        hand = without(self._hand, (OKEY,)) if self._okey_left_out else self._hand
        return as_pairs(hand, okey_face(self._indicator)) if self.pairs else as_melds(hand)

    @property
    def melds(self) -> tuple[tuple[str, ...], ...]:
        """The whole melds or pairs of one best arrangement, each in rack order."""
        return tuple(to_names(meld.kinds, self._indicator) for meld in self._arrangement.melds)

    @property
    def stands_for(self) -> tuple[tuple[str, ...], ...]:
        """`melds` by face: what each okey stands for, and what each false joker is."""
        melds = self._arrangement.melds
        return tuple(tuple(FACE_NAMES[face] for face in meld.faces) for meld in melds)

    @property
    def partial(self) -> tuple[tuple[str, ...], ...]:
        """Loose tiles that are on their way to a meld."""
        return tuple(to_names(part, self._indicator) for part in self._arrangement.partial)

    @property
    def loose(self) -> tuple[str, ...]:
        """Every tile outside `melds`. For 15 finished tiles, the one left out."""
        return to_names(without(self._hand, self._arrangement.melded), self._indicator)

    def __repr__(self) -> str:
        shown = ("distance", "pairs", "melds", "loose", "useful")
        return f"Analysis({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


def is_meld(tiles: Tiles, indicator: str) -> bool:
    """Return whether the tiles, in any order, form one run or one group."""
    return meld_formed_by(to_kinds(tiles, indicator_face(indicator))) is not None


def analyse(tiles: Tiles, indicator: str, by: Literal["melds", "pairs"] | None = None) -> Analysis:
    """Solve 14 or 15 tiles. `by` picks how to arrange them; the default is the nearer way."""
    if by not in (None, "melds", "pairs"):
        raise ValueError(f"by must be 'melds', 'pairs' or None, not {short_repr(by)}")
    turned_up = indicator_face(indicator)
    hand = tuple(sorted(to_kinds(tiles, turned_up)))
    if len(hand) not in (HAND_SIZE, MAX_RACK_SIZE):
        raise TileError(f"a hand has 14 or 15 tiles, not {len(hand)}")

    surveys = np.zeros(1, SURVEY)
    finishes_by_pairs, okey_finish = survey_of(lookups(), *to_bag(hand), surveys)
    found = surveys[0]
    # A hand that can declare is arranged as the finish that it would get.
    can_declare = len(hand) == MAX_RACK_SIZE and int(found.distance) == 0
    if by is not None:
        pairs = by == "pairs"
    elif can_declare:
        pairs = finishes_by_pairs
    else:
        pairs = bool(found.by_pairs < found.by_melds)
    okey_left_out = can_declare and okey_finish and pairs == finishes_by_pairs

    useful_kinds = int(found.useful)
    if turned_up in hand:  # The only other copy of this face is the indicator itself.
        useful_kinds &= ~(1 << turned_up)
    useful = to_names(members(useful_kinds), turned_up)
    return Analysis(int(found.distance), pairs, useful, hand, turned_up, okey_left_out)
