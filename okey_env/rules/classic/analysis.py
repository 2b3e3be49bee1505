"""Questions about tiles alone: do they form a meld, and how near is a hand to finishing?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from okey_env.core.classic.solver.lookup import lookups
from okey_env.core.classic.solver.melds import HAND_SIZE, shape_of
from okey_env.core.classic.solver.survey import SURVEY, survey_of
from okey_env.core.tiles import OKEY, okey_face
from okey_env.errors import TileError, brief
from okey_env.rules.classic.arrangement import Arrangement, Kinds, as_melds, as_pairs, without
from okey_env.rules.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    members,
    to_bag,
    to_kinds,
    to_names,
)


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
        return tuple(tuple(FACE_NAMES[f] for f in meld.faces) for meld in self._arrangement.melds)

    @property
    def partial(self) -> tuple[tuple[str, ...], ...]:
        """Loose tiles that are on their way to a meld."""
        return tuple(to_names(part, self._indicator) for part in self._arrangement.partial)

    @property
    def loose(self) -> tuple[str, ...]:
        """Every tile outside `melds`. For 15 finished tiles, the one left out."""
        melded = tuple(kind for meld in self._arrangement.melds for kind in meld.kinds)
        return to_names(without(self._hand, melded), self._indicator)

    def __repr__(self) -> str:
        shown = ("distance", "pairs", "melds", "loose", "useful")
        return f"Analysis({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


def is_meld(tiles: Tiles, indicator: str) -> bool:
    """Whether the tiles, in any order, form one run or one group."""
    return shape_of(to_kinds(tiles, indicator_face(indicator))) is not None


def analyse(tiles: Tiles, indicator: str, by: Literal["melds", "pairs"] | None = None) -> Analysis:
    """Solve 14 or 15 tiles. `by` picks how to arrange them; the default is the nearer way."""
    if by not in (None, "melds", "pairs"):
        raise ValueError(f"by must be 'melds', 'pairs' or None, not {brief(by)}")
    face = indicator_face(indicator)
    hand = tuple(sorted(to_kinds(tiles, face)))
    if len(hand) not in (HAND_SIZE, HAND_SIZE + 1):
        raise TileError(f"a hand has 14 or 15 tiles, not {len(hand)}")

    surveys = np.zeros(1, SURVEY)
    pairs, okey_finish = survey_of(lookups(), *to_bag(hand), surveys)
    survey = surveys[0]
    if survey.distance > 0 or len(hand) == HAND_SIZE:
        pairs, okey_finish = bool(survey.by_pairs < survey.by_melds), False
    if by is not None and pairs != (by == "pairs"):
        pairs, okey_finish = not pairs, False
    no_copy_left = 1 << face if face in hand else 0
    useful = to_names(members(int(survey.useful) & ~no_copy_left), face)
    return Analysis(int(survey.distance), pairs, useful, hand, face, okey_finish)
