"""Which colour each number has, and whether a K can be trusted to mean black.

A *chain* is a row of colours and numbers with nothing between them that ends a colour's reach, as
in "red 1 2 blue 5". A *stretch* is one colour of a chain with its numbers, as "red 1 2".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.grammar.tokens import FALSE_JOKER, Token, quoted, refused
from okey_env.engine.tiles import NUMBERS

_BINDS = re.compile(r"[\s'():-]*")  # May stand between a colour and its nearest number.
_GOES_ON = re.compile(r"[ \t,-]*|[ \t,]*\.[ .]*\.[ \t,]*")  # Between two numbers of one colour.
_ENGLISH = frozenset(("r", "y", "b", "red", "yellow", "blue", "black"))


class Tile(NamedTuple):
    """A tile, and the tokens that name it. They include its colour only if that is beside it."""

    name: str
    first: Token
    last: Token

    @property
    def numbered(self) -> bool:
        """Whether it was typed with a number, and not as "okey" or a false joker."""
        return self.first.kind in ("colour", "number")


def coloured(tokens: list[Token], okey: str | None) -> list[Tile]:
    """Return a tile for each number, okey and false joker, in the order typed."""
    tiles = [_okey_or_joker(token, okey) for token in tokens if token.kind in ("okey", "joker")]
    for chain in _chains(tokens):
        for colour, numbers in _stretches(chain):
            tiles += _numbered(colour, numbers)
    tiles.sort(key=lambda tile: tile.first.start)
    _check_counts(tiles)
    return tiles


def _okey_or_joker(token: Token, okey: str | None) -> Tile:
    name = FALSE_JOKER if token.kind == "joker" else okey
    if name is None:
        raise refusal("no_indicator")
    return Tile(name, token, token)


def _chains(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the colours and numbers as chains, cut wherever a token cannot join the one before."""
    chain: list[Token] = []
    between: list[Token] = []  # The okeys and false jokers since the chain's last token.
    for token in tokens:
        if token.kind in ("okey", "joker"):
            between.append(token)
            continue
        if chain and not _linked(chain, between, token):
            yield chain
            chain = []
        chain.append(token)
        between = []
    if chain:
        yield chain


def _linked(chain: list[Token], between: list[Token], token: Token) -> bool:
    """Return whether a token continues a chain, across the okeys and false jokers `between`."""
    last = chain[-1]
    if last.kind != token.kind:
        is_spoken_for = _colour_touches_other_number(chain, token)
        return not between and not is_spoken_for and bool(_BINDS.fullmatch(token.before))
    if token.kind == "colour":
        return False
    if between:  # Only as the missing part of a run: mavi 5 okey 7.
        plain = all(not part.before.strip(" ,-") for part in (*between, token))
        return plain and token.number == last.number + len(between) + 1
    gap = token.before
    if "\n" in gap and _has_heading(chain):
        gap = gap.replace("\n", " ")
    return bool(_GOES_ON.fullmatch(gap))


def _colour_touches_other_number(chain: list[Token], token: Token) -> bool:
    """Of the chain's last token and this one, return whether the colour has a number already.

    A colour that touches a number, as in R7 or 7R, takes no other across a gap.
    """
    if not token.before or token.end == len(token.text):
        return False
    if token.kind == "colour":
        return not token.after
    return len(chain) > 1 and not chain[-1].before


def _has_heading(chain: list[Token]) -> bool:
    """Return whether the last colour has a line to itself, and so holds for the lines below."""
    colour = next((token for token in reversed(chain) if token.kind == "colour"), None)
    if colour is None or "\n" not in colour.after:
        return False
    return "\n" in colour.before or colour is chain[0]


def _stretches(chain: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Yield each colour with its numbers. The chain's ends show on which side colours stand."""
    first, last = chain[0], chain[-1]
    if first.kind == last.kind == "number":
        alone = all(token.kind == "number" for token in chain)
        raise refused("no_colour" if alone else "which_colour", first, last)
    if first.kind == last.kind:  # It has a colour at both ends.
        turn = _turning_point(chain)
        yield from _stretches(chain[:turn])
        yield from _stretches(chain[turn:])
        return
    stretches: list[tuple[Token, list[Token]]] = []
    for token in chain if first.kind == "colour" else reversed(chain):
        if token.kind == "colour":
            stretches.append((token, []))
        else:
            stretches[-1][1].append(token)
    yield from stretches


def _turning_point(chain: list[Token]) -> int:
    """Return the index at which colours stop coming before their numbers, and come after them.

    It lies between two numbers. Either one comma marks it, as in "red 1 2, 5 blue", or it is the
    only such place and a colour touches one of the two, as in "R1 5 blue".
    """
    places = [at for at in range(1, len(chain)) if chain[at - 1].kind == chain[at].kind]
    commas = [at for at in places if "," in chain[at].before]
    if len(commas) == 1:
        return commas[0]
    if len(places) == 1:
        at = places[0]
        one_touches_colour = not chain[at - 1].before or not chain[at].after
        if one_touches_colour and not chain[at].before.strip():
            return at
    if places:
        raise refused("which_colour", chain[0], chain[-1])
    raise refused("no_number", chain[-1], chain[-1])


def _numbered(colour: Token, numbers: list[Token]) -> Iterator[Tile]:
    """Yield the tiles of one stretch. The first of the numbers is the one beside the colour."""
    for token in numbers:
        ends = sorted((token, colour), key=lambda end: end.start)
        if not 1 <= token.number <= NUMBERS:
            raise refused("unknown", *ends)
        first, last = ends if token is numbers[0] else (token, token)
        yield Tile(f"{colour.letter}{token.number}", first, last)


def _check_counts(tiles: list[Tile]) -> None:
    """Refuse a bare 1 or 2 that may say how many there are of what follows.

    Examples are "mavi 5 6, 2 okey" and "R5 2 mavi 7".
    """
    for before, (tile, after) in zip(tiles, pairwise(tiles[1:]), strict=False):
        token = tile.first
        if token is not tile.last or token.kind != "number" or token.number > 2:
            continue
        if token.after.strip(" ") or after.first.kind == "number" or not before.numbered:
            continue
        previous = int(before.name[1:])
        in_order = previous <= token.number or (previous, token.number) == (NUMBERS, 1)
        set_apart = "," in token.before or not before.last.before
        signs_of_a_count = [not in_order, set_apart, not after.numbered]
        if sum(signs_of_a_count) > 1:  # One sign alone is common in an ordinary hand.
            raise refused("count", token, after.last)


def check_k(texts: Sequence[list[Token]]) -> None:
    """Refuse a K that stands beside Turkish colours.

    K is black in our notation, but to someone who abbreviates in Turkish it is kırmızı.
    """
    words = {token.word: token for text in texts for token in text if token.kind == "colour"}
    english = bool(_ENGLISH & words.keys())
    red_in_full = "kirmizi" in words
    if "k" not in words or (english and len(texts) > 1):
        return
    signs = ["m"]  # The words that show K to be kırmızı, unless red has another name here.
    if not (english and red_in_full):
        signs.append("siyah")
    if not (english or red_in_full):
        signs += ["mavi", "sari"]
    for sign in signs:
        if sign in words:
            typed_k = _with_its_number(words["k"], texts)
            raise refusal("k", typed=typed_k, other=_with_its_number(words[sign], texts))


def _with_its_number(colour: Token, texts: Sequence[list[Token]]) -> str:
    """Quote a colour, with the number that touches it if there is one."""
    pairs = (pair for text in texts for pair in pairwise(text))
    touching = (pair for pair in pairs if colour in pair and not pair[1].before)
    return quoted(*next(touching, (colour, colour)))
