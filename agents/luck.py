"""How much of a finished hand was luck: what the deal and each draw gave each seat.

A draw's luck is the value after it, less the mean value over every tile that the stock held. The
deal's is its value, less the mean over passing the racks round the table. Both average 0 whoever
plays and whatever the value is, so a poor value costs precision and never truth.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from agents.values import evaluate, values_of
from okey_env import DRAW, TAKE, Games
from okey_env.constants import SEATS, Array
from okey_env.core.shuffling import NO_SEED
from okey_env.core.tiles import KINDS, TILES
from okey_env.core.turns import TAKEN
from okey_env.rules.game import AnyGame, BaseGame
from okey_env.rules.games import BaseGames
from okey_env.rules.notation import kind_names
from okey_env.rules.packed import copy_of, joined
from okey_env.rules.rulesets import get_ruleset

__all__ = ["Draw", "Timeline", "luck", "timeline"]

_HANDS_AT_ONCE = 8  # A hand has hundreds of other draws, which should stay in the CPU's cache.


class Draw(NamedTuple):
    turn: int  # The discards made before it.
    seat: int
    tile: str
    luck: Array  # (4,): what it gave each seat.


class Timeline(NamedTuple):
    """A hand as chances that each seat's side wins, or in 101 as its lead in points."""

    values: Array  # (draws + 2, 4): after the deal, after each draw, and at the end.
    deal_luck: Array  # (4,)
    draws: tuple[Draw, ...]


def luck(games: BaseGames | AnyGame | Iterable[AnyGame]) -> Array:
    """(n, 4) for finished hands, in the units of `payoffs()`; (4,) for one `Game`."""
    if isinstance(games, BaseGame):
        return cast(Array, luck([games])[0])
    hands = _finished(games)
    totals = np.zeros((len(hands), SEATS))
    for start in range(0, len(hands), _HANDS_AT_ONCE):
        block = slice(start, start + _HANDS_AT_ONCE)
        some = Games.around(get_ruleset(hands.rules), hands.packed[block])
        before, owners = _before_draws(some)
        totals[block] = _deal_luck(some)[1]
        np.add.at(totals[block], owners, _draw_luck(before)[1])
    return values_of(hands.rules).payoffs(totals, hands.packed["partners"])


def timeline(game: AnyGame) -> Timeline:
    """How each seat's prospects rose and fell in one finished hand."""
    hands = _finished([game])
    before, scale = _before_draws(hands)[0], values_of(game.rules)
    (dealt, deal_luck), (drawn, draw_luck) = _deal_luck(hands), _draw_luck(before)

    def for_people(*values: Array) -> Array:
        return scale.for_people(np.concatenate(values), hands.packed["partners"])

    tables, deal = before.packed, game.packed["deal"][0]
    tiles = (kind_names(int(deal[0]))[kind] for kind in deal[TILES - tables["stock_size"]])
    turns, seats = tables["discards"].tolist(), tables["seat"].tolist()
    draws = tuple(map(Draw, turns, seats, tiles, for_people(draw_luck)))
    return Timeline(for_people(dealt, drawn, scale.settled(hands)), for_people(deal_luck)[0], draws)


def _finished(games: BaseGames | Iterable[AnyGame]) -> Games:
    given = games if isinstance(games, BaseGames) else Games.of(games)
    for row in np.flatnonzero(~given.over)[:1]:
        raise ValueError(f"hand {row} is not over: luck is told only for finished hands")
    return Games.around(get_ruleset(given.rules), given.packed)


def _dealt_again(games: Games) -> Games:
    loops = get_ruleset(games.rules).loops
    games.packed["seed"] = NO_SEED
    loops.deal(loops.lookups(), games.packed)
    return games


def _deal_luck(hands: Games) -> tuple[Array, Array]:
    """Each deal's value, and its luck."""
    orders = _passed_round(int(_dealt_again(hands[:1]).packed["stock_size"][0]))
    deals = hands[np.repeat(np.arange(len(hands)), len(orders))]
    deals.packed["deal"] = hands.packed["deal"][:, orders].reshape(-1, TILES)
    values = evaluate(_dealt_again(deals)).reshape(len(hands), len(orders), SEATS)
    dealt, passed = values[:, 0], values[:, 1:].mean(axis=1)
    return dealt, (dealt - passed) * (SEATS - 1) / SEATS


@cache
def _passed_round(stock_size: int) -> Array:
    """Orders of a deal's tiles: as dealt, then the racks moved on by one, two and three seats.

    The opener keeps its extra tile, which may be any of its own.
    """
    orders, racks = [np.arange(TILES)], slice(2, TILES - stock_size)
    rack_size = (racks.stop - racks.start) // SEATS
    for seats in range(1, SEATS):
        for extra in range(1, racks.start + rack_size):
            order = np.arange(TILES)
            order[[1, extra]] = extra, 1
            order[racks] = np.roll(order[racks], seats * rack_size)
            orders.append(order)
    return np.array(orders)


def _draw_luck(before: Games) -> tuple[Array, Array]:
    """The value after each of these tables' next draw, and that draw's luck."""
    if not len(before):
        return np.zeros((0, SEATS)), np.zeros((0, SEATS))
    deals, tops = before.packed["deal"], TILES - before.packed["stock_size"]
    rows, places = np.nonzero(np.arange(TILES) >= tops[:, None])
    chances, place_of = np.zeros((len(before), KINDS)), np.zeros((len(before), KINDS), np.int64)
    np.add.at(chances, (rows, deals[rows, places]), 1 / (TILES - tops[rows]))
    place_of[rows, deals[rows, places]] = places

    rows, kinds = np.nonzero(chances)
    drawing, each = before[rows], np.arange(len(rows))
    drawing.packed["deal"][each, place_of[rows, kinds]] = deals[rows, tops[rows]]
    drawing.packed["deal"][each, tops[rows]] = kinds
    drawing.play(np.full(len(rows), DRAW))
    values = np.zeros((len(before), KINDS, SEATS))
    values[rows, kinds] = evaluate(drawing)
    each = np.arange(len(before))
    drawn = values[each, deals[each, tops]]
    return drawn, drawn - np.einsum("nk,nks->ns", chances, values)


def _before_draws(hands: Games) -> tuple[Games, Array]:
    """The table before every draw from the stock, and the hand that each belongs to."""
    found = [list(_replay(hands, row)) for row in range(len(hands))]
    tables = joined([table for hand in found for table in hand], hands.packed.dtype)
    owners = np.repeat(np.arange(len(hands)), list(map(len, found)))
    return Games.around(get_ruleset(hands.rules), tables), owners


def _replay(hands: Games, row: int) -> Iterator[Array]:
    """From the table's own log, which is many times quicker than from its moves as text."""
    final, loops = hands.packed[row : row + 1], get_ruleset(hands.rules).loops
    table, lookups = _dealt_again(hands[row : row + 1]).packed, loops.lookups()
    draws = int(table["stock_size"][0] - final["stock_size"][0])
    table_moves = values_of(hands.rules).table_moves(final)
    for turn, discard in enumerate(final["history"][0].tolist()):
        if not draws:
            return
        for move in table_moves.get(turn, ()):
            move(table)
        legal = loops.try_move(lookups, table, discard % TAKEN)
        if discard < TAKEN:
            draws -= 1
            yield copy_of(table)
        if not (legal and loops.try_move(lookups, table, DRAW if discard < TAKEN else TAKE)):
            raise ValueError(
                "a hand's moves do not follow from its deal, so it has no luck to tell"
            )
