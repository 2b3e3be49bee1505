"""Players whose move depends on the view alone, and hands that they lead to known endings."""

from collections import Counter
from functools import lru_cache

import numpy as np
import referee

from okey_env import DECLARE, DRAW, TAKE, Deal, Game, Views, make_agent

FINISHED = "B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 R13 Y13 B13 K13"
SEVEN_PAIRS = "B1 B1 B4 B4 Y7 Y7 Y10 Y10 K13 K13 R2 R2 K5 K5"
_NORMAL = make_agent("normal")


def taker(view):
    """Four of these reach the 200th discard."""
    return TAKE if view.offered else view.legal_actions[0]


def drawer(view):
    """Four of these empty the stock."""
    return DRAW if view.offered else view.legal_actions[0]


@lru_cache(maxsize=50_000)
def steady(view):
    return _NORMAL.choose(view, np.random.default_rng(0))


def moody(view):
    """The indicator sets the whole table's style, so a run of deals meets every ending."""
    return {0: taker, 1: drawer}.get(int(view.indicator[1:]) % 6, steady)(view)


def winning_deal(tiles=f"{FINISHED} R2"):
    """The opener may declare at once. The okey is R9."""
    return Deal.around(tiles, "R8")


def play_out(game, player):
    while not game.outcome:
        game.play(player(game.view()))
    return game


def positions(seed):
    """A hand at each of its moves, with whims among the good moves, and no hurry to declare."""
    game, rng = Game(seed=seed), np.random.default_rng(seed)
    while not game.outcome:
        yield game.clone()
        action = steady(game.view())
        if rng.random() < (0.7 if action == DECLARE else 0.15):
            action = rng.choice(game.legal_actions)
        game.play(action)
    yield game


def refereed(game):
    """The referee's own game, after the same deal and moves."""
    deal = game.deal
    plain = referee.PlainGame(deal.indicator, deal.hands, deal.stock)
    for action in game.moves:
        plain.play(action)
    return plain


def with_hidden_tiles_moved(game, seat, rng):
    """The same moves on a deal in which every tile that `seat` never saw is shuffled."""
    deal, history = game.deal, game.view(seat).history
    tiles = [*(tile for hand in deal.hands for tile in hand), *deal.stock]
    racks = [list(range(15 + 14 * s - (14 if s else 15), 15 + 14 * s)) for s in range(4)]
    seen, top, thrown = set(racks[seat]), 57, None
    for mover, kind, tile in history:
        if kind == "draw":
            racks[mover].append(top)
            seen |= {top} if mover == seat else set()
            top += 1
        elif kind == "take":
            racks[mover].append(thrown)
        else:
            copies = [place for place in racks[mover] if tiles[place] == tile]
            thrown = max(copies, key=seen.__contains__)
            racks[mover].remove(thrown)
            seen.add(thrown)
    hidden = [place for place in range(105) if place not in seen]
    moved = dict(zip(hidden, rng.permutation(hidden), strict=True))
    shuffled = [tiles[moved.get(place, place)] for place in range(105)]
    assert Counter(shuffled) == Counter(tiles)
    hands = [shuffled[:15], shuffled[15:29], shuffled[29:43], shuffled[43:57]]
    other = Game(deal=Deal(deal.indicator, hands, shuffled[57:]))
    for action in game.moves:
        other.play(action)
    return other


def views_of_hands(count):
    """Every mover's view in some hands among `normal` bots, as one batch."""
    views = []
    for seed in range(count):
        game = Game(seed)
        while game.outcome is None:
            views.append(game.view())
            game.play(steady(views[-1]))
    return Views.of(views)
