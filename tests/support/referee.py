"""A slow, obvious reading of the rules, to compare the engine with. It imports nothing of ours.

Tiles are strings such as "R7" and "J". A face is a (colour, number) pair.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations

COLOURS = "RYBK"
NUMBERS = range(1, 14)
NUMBERED = [f"{colour}{number}" for colour in COLOURS for number in NUMBERS]
KINDS = [*NUMBERED, "J"]
FULL_SET = Counter(KINDS * 2)

_LADDER = [*NUMBERS, 1]
RUNS = [
    [(colour, number) for number in _LADDER[start:stop]]
    for colour in COLOURS
    for start in range(len(_LADDER))
    for stop in range(start + 3, len(_LADDER) + 1)
]
GROUPS = [
    [(colour, number) for colour in colours]
    for number in NUMBERS
    for size in (3, 4)
    for colours in combinations(COLOURS, size)
]
_MELDS = [(set(meld), meld) for meld in RUNS + GROUPS]


def okey_of(indicator):
    return f"{indicator[0]}{int(indicator[1:]) % 13 + 1}"


def face_of(tile, indicator):
    printed = okey_of(indicator) if tile == "J" else tile
    return printed[0], int(printed[1:])


def split(tiles, indicator):
    """The sorted faces of the tiles that are not wild, and the number that are."""
    okey = okey_of(indicator)
    faces = sorted(face_of(tile, indicator) for tile in tiles if tile != okey)
    return tuple(faces), len(tiles) - len(faces)


def without(tiles, *removed):
    rest = list(tiles)
    for tile in removed:
        rest.remove(tile)
    return tuple(rest)


def is_meld(tiles, indicator):
    faces, okeys = split(tiles, indicator)
    return okeys in _gaps(faces)


def is_pair(tiles, indicator):
    faces, _ = split(tiles, indicator)
    return len(tiles) == 2 and len(set(faces)) <= 1


def is_finished(tiles, indicator, by=None):
    """Whether these 14 tiles, or some 14 of these 15, are all in melds or all in pairs."""
    return _within(0, tiles, indicator, by)


def best_finish(tiles, indicator):
    """(pairs, okey left out) of the finish worth most in 15 tiles, or None."""
    okey = okey_of(indicator)
    ways = {
        (tile == okey, by == "pairs")
        for tile in set(tiles)
        for by in ("melds", "pairs")
        if is_finished(without(tiles, tile), indicator, by)
    }
    if not ways:
        return None
    okey_left_out, pairs = max(ways)
    return pairs, okey_left_out


def points(pairs, okey_left_out):
    return 2 * (2 if pairs else 1) * (2 if okey_left_out else 1)


def distance(tiles, indicator, by=None):
    """The fewest tiles that must turn into okeys for the hand to be finished."""
    return next(turned for turned in range(15) if _within(turned, tiles, indicator, by))


def useful(tiles, indicator):
    """The tiles, of those that still exist outside the hand, that lower its distance."""
    nearer = distance(tiles, indicator) - 1
    left = FULL_SET - Counter([*tiles, indicator])
    return {tile for tile in left if nearer >= 0 and _within(nearer, [*tiles, tile], indicator)}


def neighbour_score(tile, hand, unseen, indicator):
    """Over the melds of three with this tile, the product of its two partners' weights."""

    def weight(face):
        name = "J" if face == face_of("J", indicator) else f"{face[0]}{face[1]}"
        return 12 if hand.count(name) >= hand.count(tile) else unseen[name]

    face = face_of(tile, indicator)
    partners = [without(meld, face) for _, meld in _melds_with((face,)) if len(meld) == 3]
    return sum(weight(first) * weight(second) for first, second in partners)


def _within(turned, tiles, indicator, by=None):
    """To turn a tile into an okey is to set it aside and to have one more okey."""
    faces, okeys = split(tiles, indicator)
    extra = len(tiles) - 14
    checks = {"melds": [_all_in_melds], "pairs": [_all_in_pairs]}.get(
        by, [_all_in_pairs, _all_in_melds]
    )
    return any(
        check(faces, okeys - okeys_out + turned, extra - okeys_out + turned)
        for check in checks
        for okeys_out in range(min(okeys, extra) + 1)
    )


@cache
def _melds_with(faces):
    return [(members, meld) for members, meld in _MELDS if members.issuperset(faces)]


@lru_cache(maxsize=100_000)
def _gaps(faces):
    """Every number of okeys that makes exactly one meld with these faces."""
    held = set(faces)
    return {
        len(meld) - len(faces)
        for members, meld in _melds_with(faces[:2])
        if held <= members and all(faces.count(face) <= meld.count(face) for face in held)
    }


@lru_cache(maxsize=100_000)
def _melds_begun(first, alike):
    """Each meld with this face, as the number of its other faces and those that are held."""
    found = set()
    for _, meld in _melds_with((first,)):
        rest = without(meld, first)
        held = [face for at, face in enumerate(alike) if alike[:at].count(face) < rest.count(face)]
        found.add((len(rest), tuple(held)))
    return found


@lru_cache(maxsize=100_000)
def _companies(first, alike, okeys):
    """Each choice of these faces that makes one meld with the first and exactly so many okeys."""
    melds = [(held, size - okeys) for size, held in _melds_begun(first, alike) if size >= okeys]
    return sorted({company for held, size in melds for company in combinations(held, size)})


@lru_cache(maxsize=200_000)
def _all_in_melds(faces, okeys, aside):
    """Whether, with exactly `aside` faces set aside, everything else is in melds."""
    if not faces:
        return aside == 0 and (okeys == 0 or okeys >= 3)
    first, others = faces[0], faces[1:]
    same_colour = tuple([face for face in others if face[0] == first[0]])
    same_number = tuple([face for face in others if face[1] == first[1]])
    for gap in range(okeys + 1):
        for company in _companies(first, same_colour, gap) + _companies(first, same_number, gap):
            if _all_in_melds(without(others, *company), okeys - gap, aside):
                return True
    return aside > 0 and _all_in_melds(faces[1:], okeys, aside - 1)


@lru_cache(maxsize=100_000)
def _all_in_pairs(faces, okeys, aside):
    if not faces:
        return aside == 0 and okeys % 2 == 0
    first, others = faces[0], faces[1:]
    return (
        (first in others and _all_in_pairs(without(others, first), okeys, aside))
        or (okeys > 0 and _all_in_pairs(others, okeys - 1, aside))
        or (aside > 0 and _all_in_pairs(others, okeys, aside - 1))
    )


def forget():
    """Free what was remembered of earlier hands."""
    for function in (_gaps, _melds_begun, _companies, _all_in_melds, _all_in_pairs):
        function.cache_clear()


DRAW, TAKE, DECLARE = 53, 54, 55


class PlainGame:
    """One hand of play, on lists of tiles."""

    def __init__(self, indicator, hands, stock):
        self.indicator = indicator
        self.racks = [list(hand) for hand in hands]
        self.stock = list(stock)
        self.piles = [[], [], [], []]
        self.seen_taken = [[], [], [], []]
        self.history = []
        self.seat = self.discards = 0
        self.outcome = None  # Then (winner, pairs, okey left out, points, at the 200th discard).

    def action_of(self, tile):
        if tile == okey_of(self.indicator):
            return 52
        colour, number = face_of(tile, self.indicator)
        return 13 * COLOURS.index(colour) + number - 1

    def legal_actions(self):
        rack = self.racks[self.seat]
        if self.outcome:
            return []
        if len(rack) == 14:
            return [DRAW, TAKE]
        declare = [DECLARE] if is_finished(rack, self.indicator) else []
        return sorted({self.action_of(tile) for tile in rack}) + declare

    def unseen(self, seat):
        others = [tile for other in range(4) if other != seat for tile in self.seen_taken[other]]
        lying = [tile for pile in self.piles for tile in pile]
        seen = Counter([self.indicator, *self.racks[seat], *lying, *others])
        return {tile: 2 - seen[tile] for tile in KINDS}

    def play(self, action):
        rack = self.racks[self.seat]
        if action == DRAW:
            rack.append(self.stock.pop(0))
            self.history.append((self.seat, "draw", None))
        elif action == TAKE:
            rack.append(self.piles[self.seat - 1].pop())
            self.seen_taken[self.seat].append(rack[-1])
            self.history.append((self.seat, "take", rack[-1]))
        elif action == DECLARE:
            finish = best_finish(rack, self.indicator)
            self.outcome = (self.seat, *finish, points(*finish), False)
        else:
            self._discard(next(tile for tile in rack if self.action_of(tile) == action))

    def _discard(self, tile):
        self.racks[self.seat].remove(tile)
        self.piles[self.seat].append(tile)
        if tile in self.seen_taken[self.seat]:
            self.seen_taken[self.seat].remove(tile)
        self.history.append((self.seat, "discard", tile))
        self.seat, self.discards = (self.seat + 1) % 4, self.discards + 1
        if not self.stock or self.discards == 200:
            self.outcome = (None, False, False, 0, bool(self.stock))
