"""A plain greedy player of Okey 101, written on the public API: the baseline for `hard`.

It takes whenever it may, and makes table moves while it can: its most valuable melds, then adds
and swaps, then pairs. `preference` ranks its discards.
"""

from collections import Counter

from okey_env import DRAW, TAKE
from okey_env.okey101 import ACTION_ROWS, best_opening

PAIRS = ACTION_ROWS["pair"]


def greedy(view):
    legal = view.legal_actions
    if DRAW in legal:
        return legal[-1]
    melds = [action for action in legal if TAKE < action < PAIRS.start]
    placings = [action for action in legal if action >= PAIRS.stop]
    pairs = [action for action in legal if action in PAIRS]
    if placings and not melds:
        return min(placings, key=lambda action: "*" in view.text_of(action))
    best = best_opening(view.hand, view.indicator, view.owed, keep_one=True)
    if melds or pairs:
        wanted = {f"lay {meld}" for meld in (best.melds if melds else best.pair_melds)}
        return max(melds or pairs, key=lambda action: view.text_of(action) in wanted)
    return view.discard_action(min(view.hand, key=preference(view, best)))


def preference(view, best):
    opened, costly, okey, held = view.opened[view.seat], view.costly, view.okey, Counter(view.hand)
    faces = {tile: okey if tile == "J" else tile for tile in held}
    faces = {tile: (face[0], int(face[1:])) for tile, face in faces.items()}
    loose = [tile for tile in best.loose if tile != okey]

    def rank(tile):
        colour, number = faces[tile]
        others = [faces[other] for other in loose if other != tile]
        near = sum(n == number or (c == colour and abs(n - number) <= 2) for c, n in others)
        return (
            tile in costly,
            tile not in loose,
            not opened and best.pairs >= 4 and held[tile] == 2,
            0 if opened == "pairs" else near,
            -number if opened else number,
        )

    return rank
