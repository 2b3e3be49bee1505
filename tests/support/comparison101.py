"""A hand of Okey 101 played on the engine and on the plain referee at once."""

import copy
import random
from collections import Counter

import pytest
from referee import FULL_SET, GROUPS, KINDS, NUMBERED
from referee101 import PAIRS, RUNS, SEATS, PlainGame101, Refused

from okey_env import TAKE, IllegalMoveError
from okey_env.okey101 import Deal, Game, Games

SHORT_MELDS = [meld for meld in RUNS if len(meld) < 8] + 3 * GROUPS


def mixture(seed):
    """Some value of every option."""
    rng = random.Random(f"options {seed}")
    return {
        "rising": rng.random() < 0.4,
        "partners": rng.random() < 0.4,
        "opening": rng.choice([51, 51, 101, 201, rng.randint(51, 130), rng.randint(51, 201)]),
        "unopened": rng.choice([0, 202, 999, rng.randint(0, 999)]),
        "feeding_fine": rng.random() < 0.7,
        "swaps": rng.choice(["full", "any", "any", "none"]),
        "add_limit": rng.choice([0, 1, 1, 2, rng.randint(1, 13)]),
    }


def staged_deal(rng):
    """Racks of melds or pairs, a little shuffled, since fair deals seldom end in the rare ways."""
    indicator = rng.choice(NUMBERED)
    words = PlainGame101(indicator, [], [])
    tiles = sorted((FULL_SET - Counter([indicator])).elements())
    rng.shuffle(tiles)
    styles = rng.choice([[[]], [PAIRS], [SHORT_MELDS], [SHORT_MELDS, PAIRS], [SHORT_MELDS, []]])
    racks = []
    for size in (22, 21, 21, 21):
        rack, shapes = [], rng.choice(styles)
        for faces in rng.choices(shapes, k=rng.choice([12, 25, 200])) if shapes else []:
            meld = [words.word(face) for face in faces]
            if len(rack) + len(meld) <= size and not Counter(meld) - Counter(tiles):
                rack += [tiles.pop(tiles.index(tile)) for tile in meld]
        racks.append(rack + [tiles.pop() for _ in range(size - len(rack))])
    return indicator, racks, tiles


def garbled(text, plain, rng):
    """A move with one small change, which may or may not leave it legal."""
    verb, *words = text.replace(",", " ,").split()
    first = int(verb != "lay")
    at = rng.choice([index for index in range(first, len(words)) if words[index] != ","])
    word, rack = words[at], plain.racks[plain.seat]
    colour, number = plain.face(word)
    melds = plain.melds_in(rack, rng.choice(["melds", "pairs"])) or [[]]
    changes = [
        [],
        [word, word],
        [rng.choice(rack)],
        [word, rng.choice(rack)],
        [word.removeprefix("*")],
        [f"*{colour}{number}"],
        [f"*{rng.choice('RYBK')}{number}"],
        [word, plain.word((colour, number % 13 + 1), rng.random() < 0.5)],
    ]
    choice = rng.randrange(len(changes) + 3)
    if choice < len(changes):
        words[at : at + 1] = changes[choice]
    elif verb != "lay":
        verb, words[0] = rng.choice(["add", "swap"]), str(rng.randrange(len(plain.melds) + 1))
    elif choice == len(changes):
        words += [",", *rng.choice(melds)]
    elif "," in words:
        words = words[words.index(",") + 1 :]
    return " ".join([verb, *words]).replace(" ,", ",")


class Comparison:
    """One hand, played on both at once."""

    def __init__(self, indicator, racks, stock, **options):
        self.plain = PlainGame101(indicator, racks, stock, **options)
        self.game = Game(deal=Deal(indicator, racks, stock), **options)
        self.options, self.seen = options, set()

    def attempt(self, text):
        """Both take the move, or both refuse it. Says which."""
        before = self.game.view()
        try:
            self.referee(text)
        except Refused as refusal:
            with pytest.raises(IllegalMoveError):
                self.game.play(text)
            assert self.game.view() == before, text
            self.seen.add(str(refusal))
            return False
        self.game.play(text)
        self.compare()
        return True

    def referee(self, text):
        """The referee plays a move, and we note which house rules it took."""
        plain = self.plain
        seat, melds, fines = plain.seat, plain.melds, list(plain.feeding_fines)
        plain.play(text)
        if plain.feeding_fines != fines:
            self.seen.add(f"feeding fine for {plain.opened[seat]}")
        if plain.opened[seat] == "melds" and plain.opening_sizes[seat] < 101:
            self.seen.add("opening under 101")
        if text.startswith("swap") and plain.shape(meld := melds[int(text.split()[1])]) != "run":
            self.seen.add(f"swap in a {['pair', 'group of three', 'full group'][len(meld) - 2]}")

    def act(self, rng):
        def choose(game):
            table_moves = [action for action in game.legal_actions if action >= TAKE]
            return rng.choice(table_moves or game.legal_actions)

        self.follow(choose)

    def follow(self, choose):
        """Make one move by actions, which the referee reads from the transcript."""
        game = self.game
        game.play(choose(game))
        while game.view().laying:
            game.play(choose(game))
        text = game.transcript[-1]
        if text.startswith("add") and len(text.split()) == 3:
            self.check_no_earlier_meld_had_room(*text.split()[1:])
        self.referee(text)
        self.compare()

    def check_no_earlier_meld_had_room(self, number, word):
        plain = self.plain

        def place(meld):
            longer = plain.lengthened(meld, [word])
            return plain.shape(meld), longer[0] == meld[0]

        for earlier in range(int(number)):
            if plain.allows(f"add {earlier} {word}", plain.racks[plain.seat], plain.owed):
                assert word[0] == "*" or place(plain.melds[earlier]) != place(
                    plain.melds[int(number)]
                )

    def check_worlds(self, seed):
        """From every seat, a world fits the view, and its deal leads to it by the same moves."""
        for seat in SEATS:
            view = self.game.view(seat)
            world = Games.sample(view, 1, seed)[0]
            assert (world.view(seat), world.variant) == (view, self.game.variant)
            assert world.legal_actions
            if seat == seed % 4:
                deal = world.deal
                plain = PlainGame101(deal.indicator, deal.hands, deal.stock, **self.options)
                for text in self.game.transcript:
                    plain.play(text)
                assert [Counter(world.view(each).hand) for each in SEATS] == list(
                    map(Counter, plain.racks)
                )

    def compare(self):
        plain, view = self.plain, self.game.view()
        assert [Counter(self.game.view(seat).hand) for seat in SEATS] == [
            Counter(rack) for rack in plain.racks
        ]
        assert [list(pile) for pile in view.piles] == plain.piles
        assert (list(view.opened), list(view.penalties)) == (plain.opened, plain.penalties)
        assert list(view.feeding_fines) == plain.feeding_fines
        assert list(view.openings) == plain.opening_sizes
        assert [self.essence(meld.tiles) for meld in view.melds] == list(
            map(self.essence, plain.melds)
        )
        assert view.stock_size == len(plain.stock)
        assert view.to_move == (None if plain.ending else plain.seat)

    def essence(self, words):
        """A group has no order, and an okey in it no colour; one in a pair needs no face."""
        if self.plain.shape(list(words)) == "run":
            return list(words)
        return sorted("*" if word[0] == "*" else word for word in words)

    def play_move(self, rng, eagerness):
        plain = self.plain
        rack = plain.racks[plain.seat]
        self.attempt(rng.choice(["take", "draw"]) if plain.has_drawn else rng.choice(rack))
        if not plain.has_drawn:
            assert (TAKE in self.game.legal_actions) == plain.may_take()
            if not (rng.random() < 0.8 and self.attempt("take")):
                assert self.attempt("draw")
            return
        moves = plain.table_moves(rack, plain.owed)
        assert bool(moves) == (max(self.game.legal_actions) > TAKE)
        assert self.game.view().minimum == (plain.minimum("melds"), plain.minimum("pairs"))
        if plain.opened[plain.seat] and (plain.swaps != "any" or plain.add_limit):
            lenient = copy.copy(plain)
            lenient.swaps, lenient.add_limit = "any", 0
            for text in lenient.table_moves(rack, plain.owed):
                assert text in moves or not self.attempt(text)
        if not plain.owed and (not moves or rng.random() > eagerness):
            keeping_okeys = [tile for tile in rack if tile != plain.okey or rng.random() < 0.2]
            assert self.attempt(rng.choice(KINDS)) or self.attempt(
                rng.choice(keeping_okeys or rack)
            )
            return
        tempting = ["lay " + " ".join(words) for words in plain.melds_in(rack, "pairs")[:1]]
        tempting += [f"add {rng.randrange(len(plain.melds) + 1)} {rng.choice(KINDS)}"]
        for _ in range(3):
            text = rng.choice(moves + tempting)
            if self.attempt(garbled(text, plain, rng) if text in moves else text):
                return
        if rng.random() < 0.4:
            self.act(rng)
        else:
            assert self.attempt(min(rng.choices(moves, k=3), key=lambda text: text.count("*")))

    def check_ending(self):
        plain, outcome = self.plain, self.game.outcome
        assert (outcome.winner, list(outcome.scores)) == (plain.winner, plain.scores)
        assert outcome.ending == plain.ending.split()[-1]
        doublings = {"okey": outcome.okey_finish, "pairs": outcome.pairs, "elden": outcome.elden}
        assert [name for name in doublings if doublings[name]] == plain.doublings
        assert outcome.factor == plain.factor
        assert list(outcome.fined) == plain.fined
        assert list(outcome.feeding_fines) == plain.feeding_fines
        ended = Games.of([self.game])
        assert ended.payoffs("points")[0] == pytest.approx([plain.points(seat) for seat in SEATS])
        winners = [plain.winner in plain.side(seat) for seat in SEATS]
        assert list(ended.payoffs("win")[0] > 0) == winners
        assert not self.attempt("draw")
