"""A slow, obvious reading of the rules of Okey 101. It imports nothing of the engine's.

Tiles on a rack are strings such as "R7" and "J". On the table they are words of a move's text, so
an okey is "*B5". A face is a (colour, number) pair.
"""

from collections import Counter
from functools import cache
from itertools import combinations

from referee import COLOURS, GROUPS, KINDS, NUMBERED, face_of, okey_of, without

SEATS = range(4)
RUNS = [
    [(colour, number) for number in range(low, high + 1)]
    for colour in COLOURS
    for low in range(1, 14)
    for high in range(low + 2, 14)
]
PAIRS = [[face_of(tile, None)] * 2 for tile in NUMBERED]
SHAPES = {tuple(run): "run" for run in RUNS} | {tuple(pair): "pair" for pair in PAIRS}


class Refused(Exception):
    """The rules do not allow a move."""


def require(condition, reason):
    if not condition:
        raise Refused(reason)


def starred(word):
    return word.startswith("*")


@cache
def _face(word, indicator):
    return face_of(word.removeprefix("*"), indicator)


class PlainGame101:
    """One hand of play, on lists of tiles. A refused move changes nothing."""

    def __init__(
        self,
        indicator,
        hands,
        stock,
        rising=False,
        partners=False,
        opening=101,
        unopened=202,
        feeding_fine=False,
        swaps="full",
        add_limit=0,
    ):
        self.indicator, self.okey = indicator, okey_of(indicator)
        self.rising, self.partners = rising, partners
        self.opening, self.unopened, self.feeding_fine = opening, unopened, feeding_fine
        self.swaps, self.add_limit = swaps, add_limit
        self.racks = [list(hand) for hand in hands]
        self.stock = list(stock)
        self.piles = [[], [], [], []]
        self.melds = []  # Each is a list of words.
        self.opened = [None] * 4  # Then "melds" or "pairs".
        self.opening_sizes = [0] * 4
        self.penalties = [0] * 4
        self.fined = []  # The (seat, tile) of each discard that cost 101.
        self.feeding_fines = [0] * 4
        self.added = Counter()  # This turn's tiles, by (run, end).
        self.seat = 0
        self.has_drawn = True  # The opener starts with the extra tile.
        self.owed = None  # A taken tile, until it reaches the table.
        self.opened_this_turn = self.only_laid_this_turn = False
        self.ending = self.winner = self.scores = None
        self.doublings = []
        self.openings_found = {}

    # Words and melds

    def face(self, word):
        return _face(word, self.indicator)

    def tile(self, word):
        """The tile of the rack that a word of a table move names."""
        if starred(word):
            require(word[1:] in NUMBERED, f"{word} stands for no face")
            return self.okey
        require(word in KINDS and word != self.okey, f"{word} is no tile, or an okey with no star")
        return word

    def word(self, face, by_okey=False):
        name = f"{face[0]}{face[1]}"
        return f"*{name}" if by_okey else "J" if name == self.okey else name

    def shape(self, words):
        """Whether these words are a "run", a "group" or a "pair". None if they are no meld."""
        faces = [self.face(word) for word in words]
        colours = [self.face(word)[0] for word in words if not starred(word)]
        one_number = len({number for _, number in faces}) == 1
        if tuple(faces) in SHAPES:
            return SHAPES[tuple(faces)]
        if len(words) in (3, 4) and one_number and len(set(colours)) == len(colours):
            return "group"
        return None

    def value(self, words):
        return sum(self.face(word)[1] for word in words)

    def lengthened(self, meld, words):
        """The meld with these words added, or None if they do not fit it."""
        shape = self.shape(meld)
        for longer in (meld + words, words + meld):
            if shape != "pair" and self.shape(longer) == shape:
                return longer
        return None

    def swapped(self, meld, word):
        """The meld with this word in an okey's place, or None if it has no such okey."""
        shape = self.shape(meld)
        is_full = shape == "run" or len(meld) == 4
        may_be_freed = {"none": False, "full": is_full, "any": not all(map(starred, meld))}
        if starred(word) or not may_be_freed[self.swaps]:
            return None
        for index, old in enumerate(meld):
            changed = [*meld[:index], word, *meld[index + 1 :]]
            if starred(old) and self.shape(changed) == shape:
                return changed
        return None

    # What the mover could do

    def side(self, seat):
        return [seat, (seat + 2) % 4] if self.partners else [seat]

    def minimum(self, way):
        """The value, or the number of pairs, that the mover needs to open in this way."""
        to_beat = [
            self.opening_sizes[seat] + 1
            for seat in SEATS
            if self.rising and self.opened[seat] == way and seat not in self.side(self.seat)
        ]
        return max([self.opening if way == "melds" else 5, *to_beat])

    def spellings(self, faces, rack):
        """Every way to lay these faces from a rack, an okey standing in for any of them."""
        held = Counter(rack)
        lacking = sum(not held[self.word(face)] for face in faces)
        for okeys in range(lacking, held[self.okey] + 1):
            for wild in combinations(range(len(faces)), okeys):
                words = [self.word(face, index in wild) for index, face in enumerate(faces)]
                if all(words.count(word) <= held[word] for word in words if not starred(word)):
                    yield words

    def melds_in(self, rack, way):
        shapes = RUNS + GROUPS if way == "melds" else PAIRS
        held, okeys = {self.face(tile) for tile in rack}, rack.count(self.okey)
        near = (faces for faces in shapes if len(set(faces) - held) <= okeys)
        return [words for faces in near for words in self.spellings(faces, rack)]

    def best_opening(self, rack, way, including=None):
        """(size, melds) of the largest lay that leaves a tile to discard, or None."""
        question = (tuple(sorted(rack)), way, including)
        if question not in self.openings_found:
            self.openings_found[question] = self.search_opening(*question)
        return self.openings_found[question]

    def search_opening(self, rack, way, including):
        options = [
            (words, Counter(map(self.tile, words)), self.value(words) if way == "melds" else 1)
            for words in self.melds_in(rack, way)
        ]
        with_tile = {tile: [option for option in options if tile in option[1]] for tile in rack}

        @cache
        def best(tiles, owed, one_is_left):
            if not tiles:
                return (0, []) if one_is_left and owed is None else None
            ways = [best(tiles[1:], owed, True)]
            for words, needed, size in with_tile[tiles[0]]:
                if all(tiles.count(tile) >= copies for tile, copies in needed.items()):
                    still_owed = None if owed in needed else owed
                    if rest := best(without(tiles, *needed.elements()), still_owed, one_is_left):
                        ways.append((size + rest[0], [words, *rest[1]]))
            return max(filter(None, ways), default=None)

        okeys_last = sorted(rack, key=lambda tile: (tile == self.okey, self.face(tile)[::-1]))
        return best(tuple(okeys_last), including, False)

    def table_moves(self, rack, including=None):
        """Legal table moves: the largest openings, or every add, swap and lay of one meld.

        An elden that falls short is not among them, since masks and `take` ignore it.
        """
        if not self.opened[self.seat]:
            found = [self.best_opening(rack, way, including) for way in ("melds", "pairs")]
            tries = ["lay " + ", ".join(map(" ".join, melds)) for _, melds in filter(None, found)]
        else:
            melds = self.melds_in(rack, "melds") + self.melds_in(rack, "pairs")
            tries = ["lay " + " ".join(words) for words in melds]
            for index, meld in enumerate(self.melds):
                tries += [f"swap {index} {tile}" for tile in sorted(set(rack))]
                for faces in self.extensions(meld):
                    tries += [f"add {index} {' '.join(w)}" for w in self.spellings(faces, rack)]
        return [text for text in tries if self.allows(text, rack, including)]

    def extensions(self, meld):
        """The faces that might lengthen a meld. Not all of them do."""
        (colour, low), (_, high) = self.face(meld[0]), self.face(meld[-1])
        if low == high:
            return [[(other, low)] for other in COLOURS]
        below = [range(start, low) for start in range(1, low)]
        above = [range(high + 1, end + 1) for end in range(high + 1, 14)]
        return [[(colour, number) for number in numbers] for numbers in below + above]

    def allows(self, text, rack, owed):
        try:
            self.judge_table_move(text, rack, owed, as_text=False)
        except Refused:
            return False
        return True

    def may_take(self):
        if self.ending or self.has_drawn:
            return False
        offered = self.piles[self.seat - 1][-1]
        return bool(self.table_moves([*self.racks[self.seat], offered], offered))

    def is_penalised(self, tile):
        return tile == self.okey or any(
            self.lengthened(meld, [tile]) or self.swapped(meld, tile) for meld in self.melds
        )

    # Moves

    def play(self, text):
        require(not self.ending, "the hand is over")
        require(self.has_drawn != (text in ("draw", "take")), "one draw or take begins a turn")
        if text == "draw":
            self.racks[self.seat].append(self.stock.pop(0))
            self.has_drawn = True
        elif text == "take":
            require(self.may_take(), "the tile could not reach the table")
            self.owed = self.piles[self.seat - 1].pop()
            self.racks[self.seat].append(self.owed)
            self.has_drawn = True
        elif text in KINDS:
            self.discard(text)
        else:
            self.table_move(text)

    def judge_table_move(self, text, rack, owed, as_text=True):
        """The rack and the table's melds after a move, or `Refused`."""
        verb, _, rest = text.partition(" ")
        melds, gained = list(self.melds), []
        if verb == "lay":
            laid = [part.split() for part in rest.split(",")]
            spent = [self.tile(word) for words in laid for word in words]
            self.judge_lay(laid, is_waived=as_text and len(spent) == 21 and not any(self.opened))
            melds += laid
        else:
            require(verb in ("add", "swap") and len(rest.split()) > 1, "no such move")
            require(self.opened[self.seat], "the player is not open")
            number, *words = rest.split()
            require(number in map(str, range(len(melds))), "no such meld")
            spent, meld = [self.tile(word) for word in words], melds[int(number)]
            if verb == "add":
                changed = self.lengthened(meld, words)
            else:
                changed, gained = len(words) == 1 and self.swapped(meld, words[0]), [self.okey]
            require(changed, "it does not fit")
            melds[int(number)] = changed
            for end, count in self.growth(melds).items():
                is_within = not self.add_limit or self.added[end] + count <= self.add_limit
                require(is_within, "too many tiles at one end")
        require(all(spent.count(tile) <= rack.count(tile) for tile in spent), "not on the rack")
        require(owed is None or owed in spent, "the taken tile must reach the table")
        left = [*without(rack, *spent), *gained]
        require(left, "a tile must stay for the discard")
        return left, melds

    def growth(self, melds):
        """How many tiles the table's runs have gained in these melds, by (run, end)."""
        gained = Counter()
        for index, (old, new) in enumerate(zip(self.melds, melds, strict=False)):
            if len(new) > len(old) and self.shape(old) == "run":
                gained[index, "high" if new[0] == old[0] else "low"] = len(new) - len(old)
        return gained

    def judge_lay(self, laid, is_waived):
        shapes = [self.shape(words) for words in laid]
        require(all(shapes), "not a meld")
        ways = {"pairs" if shape == "pair" else "melds" for shape in shapes}
        if self.opened[self.seat] == "pairs":
            require(ways == {"pairs"}, "who opened with pairs lays only pairs")
        elif self.opened[self.seat] == "melds":
            require(ways == {"melds"} or "pairs" in self.opened, "nobody has opened with pairs")
        else:
            require(len(ways) == 1, "an opening is melds or pairs, never both")
            (way,) = ways
            is_enough = self.size(laid, way) >= self.minimum(way)
            require(is_enough or is_waived, "the opening falls short")

    def size(self, laid, way):
        if way == "pairs":
            return sum(len(words) == 2 for words in laid)
        return sum(self.value(words) for words in laid if len(words) > 2)

    def table_move(self, text):
        seat, known = self.seat, len(self.melds)
        self.racks[seat], melds = self.judge_table_move(text, self.racks[seat], self.owed)
        self.added += self.growth(melds)
        taken, self.owed, self.melds, laid = self.owed, None, melds, melds[known:]
        if not self.opened[seat]:
            self.opened[seat] = "pairs" if len(laid[0]) == 2 else "melds"
            self.opened_this_turn = self.only_laid_this_turn = True
            if self.feeding_fine and taken not in (None, self.okey):
                fine = self.face(taken)[1] * {"melds": 10, "pairs": 20}[self.opened[seat]]
                self.feeding_fines[seat - 1] += fine
                self.penalties[seat - 1] += fine
        if self.opened_this_turn:
            self.opening_sizes[seat] += self.size(laid, self.opened[seat])
        if not laid:
            self.only_laid_this_turn = False
        if self.opened == ["pairs"] * 4:
            self.ending, self.scores = "four with pairs", list(self.penalties)

    def discard(self, tile):
        seat = self.seat
        require(self.owed is None, "the taken tile must reach the table")
        require(tile in self.racks[seat], "not on the rack")
        self.racks[seat].remove(tile)
        self.piles[seat].append(tile)
        if not self.racks[seat]:
            alone = sum(map(bool, self.opened)) == 1
            doubles = {
                "okey": tile == self.okey,
                "pairs": self.opened[seat] == "pairs",
                "elden": self.opened_this_turn and self.only_laid_this_turn and alone,
            }
            self.winner, self.doublings = seat, [name for name in doubles if doubles[name]]
            self.end("finish")
            return
        if self.is_penalised(tile):
            self.penalties[seat] += 101
            self.fined.append((seat, tile))
        if not self.stock:
            self.end("stock")
            return
        self.seat, self.has_drawn, self.opened_this_turn = (seat + 1) % 4, False, False
        self.added.clear()

    # Scores

    @property
    def factor(self):
        return 2 ** len(self.doublings)

    def end(self, ending):
        self.ending = ending
        self.scores = [self.score(seat) * self.factor + self.penalties[seat] for seat in SEATS]

    def score(self, seat):
        """Before the factor and the penalties."""
        if seat == self.winner:
            return -101
        if self.winner in self.side(seat):
            return 0
        rack = sum(101 if tile == self.okey else self.face(tile)[1] for tile in self.racks[seat])
        return {"melds": rack, "pairs": 2 * rack, None: self.unopened}[self.opened[seat]]

    def forfeit(self):
        """The reward in points for a masked action."""
        return -max(404, 2 * self.unopened) / 101

    def points(self, seat):
        """The reward of that name."""
        ours = [self.scores[other] for other in self.side(seat)]
        theirs = [self.scores[other] for other in SEATS if other not in self.side(seat)]
        return (sum(theirs) / len(theirs) - sum(ours) / len(ours)) / 101
