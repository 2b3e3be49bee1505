"""The neighbour score: how well a tile is placed to end up in a meld."""

import numpy as np

from okey_env.core.classic.solver.melds import SHORTEST, shapes
from okey_env.core.jit import helper, inline
from okey_env.core.tiles import FACES, Bag, count

HELD_WEIGHT = 12
MOST_MELDS = 6  # A face lies in at most three runs and three groups of three.
HIGHEST_SCORE = MOST_MELDS * HELD_WEIGHT**2
_NO_PARTNER = 63  # A bit that no bag has.

_PARTNERS = np.full((FACES, MOST_MELDS, 2), _NO_PARTNER)
for _face in range(FACES):
    for _index, _shape in enumerate(shape for shape in shapes(SHORTEST) if _face in shape):
        _PARTNERS[_face, _index] = [partner for partner in _shape if partner != _face]


@helper
def neighbour_score(hand: Bag, unseen: Bag, face: int) -> int:
    """Over the melds of three with this face, the product of its two partners' weights."""
    copies, score = count(hand, face), 0
    for meld in range(MOST_MELDS):
        first, second = _PARTNERS[face, meld, 0], _PARTNERS[face, meld, 1]
        score += _weight(hand, unseen, first, copies) * _weight(hand, unseen, second, copies)
    return score


@inline
def _weight(hand: Bag, unseen: Bag, partner: int, copies: int) -> int:
    # The second copy of a tile needs partners of its own.
    return HELD_WEIGHT if count(hand, partner) >= copies else count(unseen, partner)
