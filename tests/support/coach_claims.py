"""What each claim of the coach must mean, worked out from the engine's public functions."""

from collections import Counter
from itertools import combinations

from referee import KINDS, face_of, without

from agents.okey101 import coach as coach101
from okey_env import DRAW, TAKE, analyse, is_meld, make_agent
from okey_env.okey101 import best_opening, read_meld


class Facts:
    """What can be worked out about a position. A subclass says what each claim must mean there."""

    def __init__(self, game, advice):
        self.game = game
        self.advice = advice
        self.view = view = game.view()
        self.hand = view.hand
        self.next = (view.seat + 1) % 4
        self.unseen = [tile for tile, copies in view.unseen.items() if copies]

    def copies(self, tiles):
        return sum(self.view.unseen[tile] for tile in tiles)

    def thirds(self, tile, mate):
        if self.view.okey in (tile, mate):
            return []
        plain = [third for third in KINDS if third != self.view.okey]
        return [third for third in plain if self.is_meld([tile, mate, third])]

    def mates(self, tile):
        return [mate for mate in self.hand if mate != tile and self.thirds(tile, mate)]

    def claims(self, g):
        hand, piles = self.hand, self.view.piles
        return {
            "lone": lambda: not self.mates(g.tile) and hand.count(g.tile) == 1,
            "twin": lambda: hand.count(g.tile) == 2,
            "dead": lambda: (
                {third for mate in self.mates(g.tile) for third in self.thirds(g.tile, mate)}
                == set(g.wanted)
                and not set(g.wanted) & {*hand, *self.unseen}
            ),
            "rival_hopes": lambda: (
                g.held[0] in without(hand, g.rival, self.advice.tile)
                and set(g.wanted) <= set(self.thirds(g.rival, g.held[0]))
            ),
            "next_threw": lambda: g.tile in piles[self.next] and g.rival not in piles[self.next],
            "or_take": lambda: self.advice.action == DRAW and TAKE in self.view.legal_actions,
            "or_draw": lambda: self.advice.action == TAKE,
        }


class ClassicFacts(Facts):
    def is_meld(self, tiles):
        return len(set(tiles)) == len(tiles) and is_meld(tiles, self.view.indicator)

    def solved(self, tiles):
        return analyse(tiles, self.view.indicator)

    def distance(self, thrown):
        return self.solved(without(self.hand, thrown)).distance

    def wait(self, tiles):
        return set(self.solved(tiles).useful) & set(self.unseen)

    def wait_only_after(self, thrown, other):
        return self.wait(without(self.hand, thrown)) - self.wait(without(self.hand, other))

    def trades(self, g):
        return (
            self.distance(g.tile) == self.distance(g.rival)
            and set(g.wanted) == self.wait_only_after(g.tile, g.rival)
            and set(g.lost) == self.wait_only_after(g.rival, g.tile)
        )

    def widens(self, g):
        waits = [self.wait(rest) for rest in combinations([*self.hand, g.tile], 14)]
        return set(g.wanted) in [wait - self.wait(self.hand) for wait in waits]

    def next_took_a_mate(self, tile, taken):
        return taken in self.view.taken[self.next] and self.thirds(tile, taken)

    def claims(self, g):
        hand, indicator = self.hand, self.view.indicator
        now = self.solved(hand).distance
        taking = self.solved([*hand, self.view.offered]).distance if self.view.offered else None
        holds = all(tile in hand for tile in g.held)
        return super().claims(g) | {
            "spare": lambda: self.distance(g.tile) == now == g.number,
            "unpaired": lambda: self.solved(hand).pairs and hand.count(g.tile) == 1,
            "steps_back": lambda: self.distance(g.tile) == g.number > now,
            "either": lambda: self.distance(g.tile) == self.distance(g.rival),
            "either_wait": lambda: self.wait_only_after(g.rival, g.tile) == set(g.lost),
            "rival_steps_back": lambda: self.distance(g.rival) == g.number > self.distance(g.tile),
            "keeps_wait": lambda: self.trades(g),
            "trades_wait": lambda: self.trades(g),
            "gives_up_wait": lambda: self.trades(g),
            "wider_wait": lambda: (
                self.trades(g)
                and self.copies(g.wanted) == g.number > g.rival_number == self.copies(g.lost)
            ),
            "next_collects": lambda: self.next_took_a_mate(g.rival, g.held[0]),
            "guards": lambda: self.view.partners and g.rival in without(hand, g.tile),
            "feeds_next": lambda: self.next_took_a_mate(g.tile, g.held[0]),
            "distance": lambda: g.number == now,
            "waits": lambda: g.number == now and set(g.wanted) == self.wait(hand),
            "finishes_with": lambda: all(not self.solved([*hand, t]).distance for t in g.wanted),
            "offer_nearer": lambda: taking == now - 1 and g.number == self.copies(self.wait(hand)),
            "offer_widens": lambda: taking == now and self.widens(g),
            "offer_twin": lambda: taking == now and g.tile in hand,
            "offer_no_nearer": lambda: taking == now and set(g.held) <= set(self.mates(g.tile)),
            "offer_lone": lambda: taking == now and not self.mates(g.tile),
            "wild": lambda: g.tile == self.view.okey,
            "makes_meld": lambda: holds and is_meld([g.tile, *g.held], indicator),
            "makes_pair": lambda: holds and g.held in [(g.tile,), (self.view.okey,)],
            "begins_meld": lambda: set(g.held) <= set(self.mates(g.tile)),
            "nearer": lambda: (g.number, g.rival_number) == (taking, now) and taking < now,
            "widens": lambda: taking == now == g.number and self.widens(g),
            "no_nearer": lambda: taking == now,
        }


class Facts101(Facts):
    def is_meld(self, tiles):
        in_order = sorted(tiles, key=self.number)
        return len(set(tiles)) == 3 and read_meld(in_order, self.view.indicator) is not None

    def number(self, tile):
        return face_of(tile, self.view.indicator)[1]

    def points(self, tiles):
        total = sum(101 if tile == self.view.okey else self.number(tile) for tile in tiles)
        return total * (2 if self.view.opened[self.view.seat] == "pairs" else 1)

    def best(self, thrown=None, drawn=None):
        rack = [*without(self.hand, *filter(None, [thrown])), *filter(None, [drawn])]
        return best_opening(rack, self.view.indicator, keep_one=drawn is not None)

    def opens(self, thrown=None, drawn=None):
        found, minimum = self.best(thrown, drawn), self.view.minimum
        return found.value >= minimum.value or found.pairs >= minimum.pairs

    def opens_only(self, thrown, other, draws):
        return all(self.opens(thrown, draw) and not self.opens(other, draw) for draw in draws)

    def melds_only(self, thrown, other, draws):
        """Whether each draw lays more after one discard than it does after the other."""
        lays_pairs = self.view.opened[self.view.seat] and "pairs" in self.view.opened
        outcomes = [(self.best(thrown, draw), self.best(other, draw)) for draw in draws]
        return all(a.value > b.value or (lays_pairs and a.pairs > b.pairs) for a, b in outcomes)

    def after(self, *moves):
        game = self.game.clone()
        for move in moves:
            game.play(move)
        return game.view(self.view.seat)

    def is_fined(self, tile):
        seat = self.view.seat
        return self.after(tile).penalties[seat] - self.view.penalties[seat] == 101

    def bridges(self, g):
        colour, number = face_of(g.rival, self.view.indicator)
        between = face_of(g.wanted[0], self.view.indicator)
        ends = {end for meld in self.view.melds if meld.kind == "run" for end in meld.faces}
        is_next = between[0] == colour and abs(between[1] - number) == 1
        return is_next and f"{colour}{2 * between[1] - number}" in ends

    def claims(self, g):
        view, hand, advice, best = self.view, self.hand, self.advice, self.best
        seat, minimum = view.seat, view.minimum
        partner = (seat + 2) % 4 if view.partners else None
        opponents = [other for other in range(4) if other not in (seat, partner)]
        open_racks = [view.rack_sizes[other] for other in opponents if view.opened[other]]
        partner_is_open = view.partners and view.opened[partner]
        is_closed = not view.opened[seat]
        at_risk = is_closed and g.points == view.variant.unopened
        is_short = is_closed and not self.opens() and g.number == minimum.value - best().value
        could_open = is_closed and best().value == g.number >= minimum.value
        could_pair = is_closed and best().pairs == g.number >= minimum.pairs
        is_left = not view.offered and g.tile in view.piles[seat - 1][-1:]
        is_higher = g.rival and g.tile and self.number(g.rival) > self.number(g.tile)
        next_is_closed = not view.opened[self.next]

        def rises(draws, field):
            return all(getattr(best(None, t), field) > getattr(best(), field) for t in draws)

        def plays_rival():
            played = Counter(hand) - Counter(self.after(advice.rival).hand)
            return set(g.held) == set(played) <= set(without(hand, advice.tile))

        def free():
            return {tile for tile in hand if not self.is_fined(tile)}

        def laid():
            return self.after(advice.move)

        def size_after_taking():
            game, expert = self.game.clone(), make_agent("expert", "101")
            game.play(TAKE)
            while game.outcome is None and game.seat == seat:
                game.play(expert.choose(game.view()))
            return len(game.view(seat).hand)

        def finishes():
            game = self.game.clone()
            while game.outcome is None and game.seat == seat:
                game.play(coach101.best_hint(game.view()).move)
            return game.outcome and game.outcome.winner == seat

        return super().claims(g) | {
            "either": lambda: g.rival in hand and self.is_fined(g.rival) == self.is_fined(g.tile),
            "finishes": finishes,
            "offer_no_opening": lambda: is_left and not self.opens(None, g.tile),
            "offer_short": lambda: is_left and best(None, g.tile).value == g.number < minimum.value,
            "offer_unusable": lambda: is_left and is_closed,
            "offer_unplayable": lambda: is_left and not is_closed,
            "offer_needless": lambda: view.offered == g.tile and is_closed and self.opens(),
            "offer_opens": lambda: not self.opens() and size_after_taking() == g.number,
            "offer_plays": lambda: not is_closed and size_after_taking() == g.number,
            "can_open": lambda: could_open,
            "can_open_pairs": lambda: could_pair and best().value < minimum.value,
            "opens_with": lambda: (
                is_short and all(best(None, t).value >= minimum.value for t in g.wanted)
            ),
            "pairs_with": lambda: (
                best().pairs == g.number
                and all(best(None, t).pairs >= minimum.pairs for t in g.wanted)
            ),
            "grows_with": lambda: (
                is_short
                and {best(None, t).value for t in g.wanted}
                == {max(best(None, t).value for t in self.unseen if t != view.okey)}
            ),
            "short": lambda: is_short,
            "lays_with": lambda: all(rises([t], "value") or rises([t], "pairs") for t in g.wanted),
            "pairs_more": lambda: view.opened[seat] == "pairs" and rises(g.wanted, "pairs"),
            "needs_fit": lambda: g.number == len(hand),
            "short_without": lambda: best().value == g.number < minimum.value,
            "pairs_without": lambda: best().pairs == g.number < minimum.pairs,
            "leaves": lambda: len(self.after("take", advice.table.text).hand) == g.number,
            "closed_risk": lambda: at_risk,
            "stays_closed": lambda: (
                at_risk and view.last_discard and not self.is_fined(advice.tile)
            ),
            "opponent_near": lambda: at_risk and g.number == min(open_racks),
            "last_chance": lambda: at_risk and view.stock_size < 4,
            "owed": lambda: is_closed and view.owed == g.tile in advice.tiles,
            "or_wait": lambda: view.legal_actions[0] < DRAW,
            "or_open": lambda: could_open,
            "pairs_double": lambda: laid().opened[seat] == "pairs",
            "partner_adds": lambda: partner_is_open and laid().opened[seat] == "melds",
            "raises_bar": lambda: any(
                not view.opened[other]
                and self.game.view(other).minimum.value <= laid().openings[seat]
                for other in opponents
                if view.rising
            ),
            "breaks_pairs": lambda: could_pair and not self.opens(g.tile),
            "breaks_opening": lambda: could_open and not self.opens(g.tile),
            "waits_for_melds": lambda: could_pair and self.opens(advice.tile),
            "partner_near": lambda: could_open and partner_is_open and view.rack_sizes[partner] < 4,
            "denies_adds": lambda: could_open and open_racks,
            "hopes_elden": lambda: could_open and not any(view.opened),
            "stays_flexible": lambda: could_open,
            "sheds": lambda: (
                len(laid().hand) == g.number
                and self.points(hand) - self.points(laid().hand) == g.points
            ),
            "hurry": lambda: g.number == min(open_racks),
            "frees_okey": lambda: view.okey in laid().hand and g.points == self.points([view.okey]),
            "holds_okey": lambda: (
                view.okey in without(hand, advice.tile) and g.points == self.points([view.okey])
            ),
            "holds_places": lambda: (
                plays_rival()
                and all(self.fits_after_rival(t) and not view.fits(t) for t in g.wanted)
            ),
            "holds_tiles": plays_rival,
            "or_play": lambda: plays_rival() and g.points == self.points(g.held),
            "leaves_okey": lambda: plays_rival() and advice.rival.startswith("swap"),
            "could_open": lambda: could_open,
            "no_penalty": lambda: not self.is_fined(g.tile),
            "held_risk": lambda: plays_rival() and g.points == self.points(g.held),
            "loose": lambda: best(g.tile).value == best().value == g.number,
            "lowest": lambda: (
                best(g.tile).value == best().value
                and self.number(g.tile) <= min(map(self.number, best().loose))
            ),
            "gives_up_pair": lambda: (
                best(g.tile).pairs < best().pairs and best(g.tile).value == g.number
            ),
            "lowers_melds": lambda: best(g.tile).value == g.number < g.rival_number == best().value,
            "for_pairs": lambda: (
                best(g.tile).value < best().value and best(g.tile).pairs == best().pairs == g.number
            ),
            "only_free": lambda: free() == {g.tile},
            "highest": lambda: (
                self.points([g.tile]) == g.points == max(self.points([t]) for t in free())
            ),
            "fits_nowhere": lambda: not self.is_fined(g.tile),
            "twin_gone": lambda: not self.is_fined(g.tile) and g.tile not in self.unseen,
            "all_fined": lambda: not free(),
            "rival_fined": lambda: self.is_fined(g.rival) and g.rival != view.okey,
            "rival_in_meld": lambda: best(g.rival).value == g.number < best(g.tile).value,
            "keeps_pair": lambda: best(g.rival).pairs < best(g.tile).pairs == g.number,
            "keeps_opening": lambda: self.opens_only(g.tile, g.rival, g.wanted),
            "keeps_growing": lambda: self.melds_only(g.tile, g.rival, g.wanted),
            "gives_up": lambda: (
                self.melds_only(g.rival, g.tile, g.lost) or self.opens_only(g.rival, g.tile, g.lost)
            ),
            "keeps_melding": lambda: self.melds_only(g.tile, g.rival, g.wanted),
            "keeps_single": lambda: "pairs" in view.opened and g.rival in self.unseen,
            "keeps_bridge": lambda: self.bridges(g),
            "rival_cheaper": lambda: self.points([g.rival]) == g.points < self.points([g.tile]),
            "rival_dearer": lambda: self.points([g.rival]) == g.points > self.points([g.tile]),
            "feeds_less": lambda: is_higher and next_is_closed,
            "feeding_fine": lambda: is_higher and next_is_closed and view.variant.feeding_fine,
        }

    def fits_after_rival(self, tile):
        """Whether the next seat could play the tile, whose turn has its own limit on adds."""
        game = self.game.clone()
        game.play(self.advice.rival)
        game.play(game.legal_actions[0])
        return game.outcome or game.view().fits(tile)


class MistakeFacts101(Facts101):
    """Here `advice` is the better move."""

    def __init__(self, game, advice, played):
        super().__init__(game, advice)
        self.played = played

    def claims(self, g):
        view, best, seat = self.view, self.best, self.view.seat
        after = self.after(self.played)
        return {
            "threw_okey": lambda: self.played == view.okey and self.is_fined(self.played),
            "threw_fitting": lambda: self.played != view.okey and self.is_fined(self.played),
            "stayed_closed": lambda: not after.opened[seat] and g.points == view.variant.unopened,
            "left_okey": lambda: self.advice.table.text.startswith("swap"),
            "left_points": lambda: (
                set(g.held) <= set(after.hand) and self.points(g.held) == g.points
            ),
            "lost_draw": lambda: self.played == "take",
            "took_needlessly": lambda: self.played == "take" and self.opens(),
            "forced_opening": lambda: self.played == "take" and not view.opened[seat],
            "spent_okey": lambda: after.hand.count(view.okey) < self.hand.count(view.okey),
            "opened_pairs": lambda: (view.opened[seat], after.opened[seat]) == (None, "pairs"),
            "showed_melds": lambda: len(after.hand) < len(self.hand),
            "left_more": lambda: (
                len(after.hand)
                == g.number
                > g.rival_number
                == len(self.after(self.advice.move).hand)
            ),
            "broke_pairs": lambda: (
                best(g.tile).pairs < view.minimum.pairs <= best().pairs == g.number
            ),
            "broke_melds": lambda: best(g.tile).value == g.number < g.rival_number == best().value,
            "lost_opening": lambda: self.opens_only(g.rival, g.tile, g.wanted),
            "lost_melds": lambda: self.melds_only(g.rival, g.tile, g.wanted),
            "fed_next": lambda: (
                not view.opened[self.next] and self.number(g.tile) > self.number(g.rival)
            ),
        }
