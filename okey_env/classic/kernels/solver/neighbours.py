"""The neighbour score: how well a tile is placed to end up in a meld."""

import numpy as np

from okey_env.classic.constants import MIN_MELD_SIZE
from okey_env.classic.kernels.solver.melds import melds_of_size
from okey_env.engine.jit import helper, inline
from okey_env.engine.tiles import FACES, Bag, count
from okey_env.util.arrays import Array

HELD_WEIGHT = 12  # A partner that is not held weighs as much as its unseen copies.
MAX_MELDS = 6  # A face lies in at most three runs of three and three groups of three.
MAX_SCORE = MAX_MELDS * HELD_WEIGHT**2
_NO_PARTNER = 63  # No bag has this bit, so its weight is 0.


def _list_partners() -> Array:
    """Return, by face and by meld of three with that face, the meld's other two faces."""
    partners = np.full((FACES, MAX_MELDS, 2), _NO_PARTNER)
    for face in range(FACES):
        melds = [meld for meld in melds_of_size(MIN_MELD_SIZE) if face in meld]
        for index, meld in enumerate(melds):
            partners[face, index] = [partner for partner in meld if partner != face]
    return partners


_PARTNERS = _list_partners()


@helper
def neighbour_score(hand: Bag, unseen: Bag, face: int) -> int:
    """Return the sum, over the melds of three with a held face, of its two partners' product."""
    copies = count(hand, face)
    score = 0
    for meld in range(MAX_MELDS):
        first = _weight(hand, unseen, _PARTNERS[face, meld, 0], copies)
        second = _weight(hand, unseen, _PARTNERS[face, meld, 1], copies)
        score += first * second
    return score


@inline
def _weight(hand: Bag, unseen: Bag, partner: int, copies: int) -> int:
    """Return a partner's weight for a tile that is held in so many copies."""
    # The second copy of a tile needs partners of its own.
    return HELD_WEIGHT if count(hand, partner) >= copies else count(unseen, partner)
