"""Hands written in each style that the grammar accepts, under indicator R8."""

from itertools import groupby

from referee import KINDS

COLOUR_WORDS = {
    "R": ["R", "r", "red", "RED", "kırmızı", "kirmizi", "KIRMIZI", "KİRMİZİ", "Kırmızı"],
    "Y": ["Y", "y", "Yellow", "sarı", "sari", "SARI"],
    "B": ["B", "b", "blue", "mavi", "MAVİ", "MAVI", "MAVI\u0307", "M"],
    "K": ["K", "k", "black", "siyah", "SİYAH", "SIYAH", "sıyah", "kara"],
}
FALSE_JOKERS = ["J", "j", "★", "★\ufe0f", "sahte okey", "SAHTE\u00a0OKEY", "false joker"]
SEPARATORS = [" ", ",", ", ", ";", "\t", "\u00a0", "\u202f", "\n", "\r\n", "\r", " \ufeff", " | "]

# One writer's names for red, yellow, blue and black.
_PALETTES = [
    "R Y B K",
    "r y b k",
    "red yellow blue black",
    "Red Yellow Blue K",
    "kırmızı sarı mavi siyah",
    "KIRMIZI SARI MAVİ SİYAH",
    "kirmizi sari M kara",
]
_OKEYS = ["okey", "OKEY", "{face}", "{face} (okey)", "okey ({face})", "{face} [Okey]"]


def random_hand(rng):
    """Fifteen tiles, often in runs and twins, which is where the short styles apply."""
    colours, lowest = rng.sample("RYBK", rng.randint(2, 4)), rng.randint(0, 8)
    near = [k for k in KINDS if k[0] in colours and lowest < int(k[1:]) <= lowest + 6]
    hand = rng.sample([*rng.choice([near, KINDS]), "J", "R9"] * 2, 15)
    return (
        sorted(hand, key=lambda tile: (tile[0], int(tile[1:] or 0))) if rng.random() < 0.7 else hand
    )


def written(hand, rng):
    """The hand in one style, as pieces of text that each hold whole tiles, and their separator."""
    colours = dict(zip("RYBK", rng.choice(_PALETTES).split(), strict=True))
    colour_first, shared = rng.random() < 0.6, rng.random() < 0.6
    gap = rng.choice(["", " ", "\u00a0", "-", *[": "] * colour_first])
    between, through = rng.choice([" ", ", ", " ve "]), rng.choice(["-", "–", "...", "…", " to "])

    def stretch(letter, numbers):
        return gap.join((colours[letter], numbers) if colour_first else (numbers, colours[letter]))

    pieces = []
    for key, group in groupby(hand, lambda tile: tile if tile in ("J", "R9") else tile[0]):
        if key not in colours:
            names = FALSE_JOKERS if key == "J" else _OKEYS
            pieces += [rng.choice(names).format(face=stretch("R", "9")) for _ in group]
            continue
        numbers = [int(tile[1:]) for tile in group]
        sorted_up = shared and numbers == sorted(numbers) and numbers[-1] > 2
        for text in [between.join(_ranges(numbers, through))] if sorted_up else map(str, numbers):
            pieces.append(stretch(key, text))
    separators = [*SEPARATORS, " / ", " and "]
    return pieces, rng.choice(separators)


def _ranges(numbers, through):
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in run]
        yield from [through.join((run[0], run[-1]))] if len(run) > 2 else run
