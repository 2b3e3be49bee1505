"""Questions about tiles alone: do they form a meld, and how near is a hand to finishing?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from okey_env.arrangement import as_melds, as_pairs, without
from okey_env.core.lookup import lookups
from okey_env.core.melds import HAND_SIZE, shape_of
from okey_env.core.solver import SURVEY, survey_of
from okey_env.core.tiles import OKEY, okey_face
from okey_env.errors import TileError, brief
from okey_env.notation import (
    FACE_NAMES,
    Tiles,
    indicator_face,
    members,
    to_bag,
    to_kinds,
    to_names,
)


@dataclass(frozen=True)
class Analysis:
    """One best arrangement of a hand.

    Attributes:
        distance: The fewest tiles that would have to turn into okeys to finish.
        pairs: Whether the hand is arranged as pairs.
        melds: The whole melds or pairs, each in rack order.
        stands_for: `melds` by face: what each okey stands for, and what each false joker is.
        partial: Loose tiles that are on their way to a meld.
        loose: Every tile outside `melds`. For 15 finished tiles, the one left out.
        useful: The tiles that lower the distance; for 15 tiles, after a discard that keeps it.
    """

    distance: int
    pairs: bool
    melds: tuple[tuple[str, ...], ...]
    stands_for: tuple[tuple[str, ...], ...]
    partial: tuple[tuple[str, ...], ...]
    loose: tuple[str, ...]
    useful: tuple[str, ...]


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
    laid_out = without(hand, (OKEY,)) if okey_finish else hand
    melds, partial = as_pairs(laid_out, okey_face(face)) if pairs else as_melds(laid_out)

    no_copy_left = 1 << face if face in hand else 0
    return Analysis(
        distance=int(survey.distance),
        pairs=pairs,
        melds=tuple(to_names(meld.kinds, face) for meld in melds),
        stands_for=tuple(tuple(FACE_NAMES[f] for f in meld.faces) for meld in melds),
        partial=tuple(to_names(part, face) for part in partial),
        loose=to_names(without(hand, tuple(k for meld in melds for k in meld.kinds)), face),
        useful=to_names(members(int(survey.useful) & ~no_copy_left), face),
    )
