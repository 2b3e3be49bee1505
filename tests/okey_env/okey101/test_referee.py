"""The engine against the plain referee, move by move.

Set OKEY_REFEREE_HANDS to compare more hands than the usual few.
"""

import os
import random
from collections import Counter

import pytest
from referee import FULL_SET, GROUPS, KINDS, NUMBERED
from referee101 import PAIRS, RUNS, SEATS, PlainGame101, Refused

from okey_env import TAKE, IllegalMoveError
from okey_env.okey101 import Deal, Game, Games

HANDS = int(os.environ.get("OKEY_REFEREE_HANDS", 90))
SHORT_MELDS = [meld for meld in RUNS if len(meld) < 8] + 3 * GROUPS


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
        self.seen = set()

    def attempt(self, text):
        """Both take the move, or both refuse it. Says which."""
        before = self.game.view()
        try:
            self.plain.play(text)
        except Refused as refusal:
            with pytest.raises(IllegalMoveError):
                self.game.play(text)
            assert self.game.view() == before, text
            self.seen.add(str(refusal))
            return False
        self.game.play(text)
        self.compare()
        return True

    def act(self, rng):
        """Make one move by random actions, which the referee reads from the transcript."""
        game, known = self.game, len(self.game.transcript)
        while len(game.transcript) == known:
            table_moves = [action for action in game.legal_actions if action >= TAKE]
            game.play(rng.choice(table_moves or game.legal_actions))
        self.plain.play(game.transcript[-1])
        self.compare()

    def compare(self):
        plain, view = self.plain, self.game.view()
        assert [Counter(self.game.view(seat).hand) for seat in SEATS] == [
            Counter(rack) for rack in plain.racks
        ]
        assert [list(pile) for pile in view.piles] == plain.piles
        assert (list(view.opened), list(view.penalties)) == (plain.opened, plain.penalties)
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
        ended = Games.of([self.game])
        assert ended.payoffs("points")[0] == pytest.approx([plain.points(seat) for seat in SEATS])
        winners = [plain.winner in plain.side(seat) for seat in SEATS]
        assert list(ended.payoffs("win")[0] > 0) == winners
        assert not self.attempt("draw")


def test_the_engine_agrees_with_the_referee_on_every_move_and_ending():
    seen = set()
    for seed in range(HANDS):
        rng = random.Random(seed)
        hand = Comparison(*staged_deal(rng), rising=seed % 3 == 0, partners=seed % 4 == 0)
        eagerness = rng.choice([0.7, 0.95, 1])
        while not hand.plain.ending:
            hand.play_move(rng, eagerness)
        hand.check_ending()
        seen |= {*hand.seen, hand.plain.ending, *hand.plain.doublings}
        seen |= {text.split()[0] for text in hand.game.transcript}
    assert seen >= {"finish", "stock", "four with pairs", "okey", "pairs", "elden"}
    assert seen >= {"take", "lay", "add", "swap"}
    assert seen >= {
        "the tile could not reach the table",
        "the taken tile must reach the table",
        "a tile must stay for the discard",
        "the opening falls short",
        "an opening is melds or pairs, never both",
        "who opened with pairs lays only pairs",
        "nobody has opened with pairs",
        "the player is not open",
        "it does not fit",
        "not a meld",
    }


# Under indicator R8. Twenty-one tiles in melds.
MELDS = "K10 K11 K12 K13, B10 B11 B12 B13, Y10 Y11 Y12 Y13, R1 R2 R3, Y1 Y2 Y3, B5 Y5 K5"
ALL_BUT_ONE = MELDS.replace(" K13", "")


@pytest.mark.parametrize(
    ("rack", "moves", "partners", "scores"),
    [
        (f"{MELDS} K1", [f"lay {MELDS}", "K1"], False, [-202, 404, 404, 404]),
        (f"{MELDS} R9", [f"lay {MELDS}", "R9"], False, [-404, 808, 808, 808]),
        (f"{MELDS} R9", [f"lay {MELDS}", "R9"], True, [-404, 808, 0, 808]),
        (f"{MELDS} R9", [f"lay {ALL_BUT_ONE}", "add 0 K13", "R9"], False, [-202, 404, 404, 404]),
        (f"{MELDS} K1", [f"lay {ALL_BUT_ONE}", "add 0 K13", "K1"], False, [-101, 202, 202, 202]),
    ],
)
def test_scores_worked_out_on_paper(rack, moves, partners, scores):
    deal = Deal.around(rack.replace(",", ""), "R8")
    hand = Comparison(deal.indicator, deal.hands, deal.stock, partners=partners)
    assert all(map(hand.attempt, moves))
    hand.check_ending()
    assert hand.plain.scores == scores
