"""Hypothesis hands that crowd the solver's corners: wraps, okeys, false jokers, twins, groups."""

from collections import Counter

import referee
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

SHORT_MELDS = [
    (meld[0][1], [f"{colour}{number}" for colour, number in meld])
    for meld in referee.RUNS + referee.GROUPS
    if len(meld) <= 7
]


def seeded(examples, **more):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],  # A hand is one seed, so it cannot shrink.
        suppress_health_check=list(HealthCheck),
        **more,
    )


def hands(sizes=(14, 15), changes=(0, 0, 1, 1, 2, 3, 5, 14)):
    """(tiles, indicator): a finished or a crowded hand, with some of its tiles changed."""
    # A true generator spreads hands far more widely than Hypothesis's own small draws do.
    return st.randoms(use_true_random=True).map(
        lambda rng: build_hand(rng, rng.choice(sizes), rng.choice(changes))
    )


def build_hand(rng, size, changes):
    first = rng.choice([10, 11, 12, 13, rng.randint(1, 13)])
    numbers = [(first + step - 1) % 13 + 1 for step in range(rng.choice([4, 5, 7, 13]))]
    indicator = f"{rng.choice(referee.COLOURS)}{rng.choice(numbers)}"
    okey = referee.okey_of(indicator)
    box = referee.FULL_SET - Counter([indicator])

    def tile(face):
        name = f"{face[0]}{face[1]}"
        return "J" if name == okey else name

    colours = rng.choice([referee.COLOURS] * 3 + [indicator[0] + rng.choice(referee.COLOURS)])
    crowd = [tile((colour, number)) for colour in colours for number in numbers]
    melds = [
        ["J" if name == okey else name for name in meld]
        for first_number, meld in SHORT_MELDS
        if first_number in numbers
    ]
    twins = [[name, name] for name in crowd]
    columns = [meld for meld in melds if len(meld) == 4 and meld[0][0] != meld[1][0]]
    pieces = rng.choice([melds, melds, melds, melds + columns * 8, twins, twins + melds])

    held = []
    for piece in rng.choices(pieces, k=40):
        if len(held) + len(piece) <= 14 and all((held + piece).count(t) <= box[t] for t in piece):
            held += piece
    rng.shuffle(held)
    okeys = rng.choice([0, 0, 1, 1, 2])
    held = [okey] * okeys + held[changes + rng.randint(0, okeys) :]
    while len(held) < size:
        name = rng.choice(rng.choice([crowd, crowd, referee.KINDS]))
        if held.count(name) < box[name]:
            held.append(name)
    return rng.sample(held[:size], size), indicator
