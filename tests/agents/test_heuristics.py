"""Each bot beside a slow, obvious version that gives every move it could make."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
import referee
from hard_hands import hands, seeded
from hypothesis import given
from plain_players import FINISHED, positions, winning_deal

from okey_env import DECLARE, DRAW, TAKE, Deal, Game, Games, Views, analyse, make_agent

solved = cache(analyse)


def best(tiles, merit):
    merits = {tile: merit(tile) for tile in tiles}
    return [tile for tile in tiles if merits[tile] == max(merits.values())]


def obvious_moves(name, view):
    def after(tile):
        return solved(referee.without(view.hand, tile), view.indicator)

    if DECLARE in view.legal_actions:
        return {DECLARE}
    if view.offered:
        now = solved(view.hand, view.indicator).distance
        taken = solved((*view.hand, view.offered), view.indicator).distance
        if taken >= now > 0:
            return {DRAW}
        return {TAKE, DRAW} if name == "easy" and view.offered != view.okey else {TAKE}
    tiles = best(set(view.hand) - {view.okey}, lambda tile: -after(tile).distance)
    if name == "hard":
        tiles = best(tiles, lambda tile: sum(map(view.unseen.get, after(tile).useful)))
    if name != "easy":
        known = view.hand, view.unseen, view.indicator
        tiles = best(tiles, lambda tile: -referee.neighbour_score(tile, *known))
    return set(map(view.discard_action, tiles))


def moves_made(name, view, times=200):
    return make_agent(name).act(Views.of([view] * times), np.random.default_rng(0)).tolist()


def check_bots(view):
    for name in ("easy", "normal", "hard"):
        assert set(moves_made(name, view)) == obvious_moves(name, view), (name, view)


@pytest.mark.parametrize("seed", range(3))
def test_bots_play_as_their_obvious_versions_through_a_hand(seed):
    for game in list(positions(seed))[:-1]:
        check_bots(game.view())


@seeded(50)
@given(hands(sizes=[15], changes=(1, 2, 3)))
def test_bots_play_as_their_obvious_versions_on_crowded_racks(hand):
    check_bots(Game(deal=Deal.around(*hand)).view())


def test_hard_goes_for_pairs_when_they_are_closer():
    view = Game(deal=winning_deal("B1 B1 B4 B4 Y7 Y7 Y10 Y10 K13 K13 R2 R2 K5 K6 K7")).view()
    assert set(map(view.tile_of, moves_made("hard", view))) <= {"K5", "K6", "K7"}


def test_random_picks_evenly_among_the_legal_moves():
    view = Game(deal=winning_deal(f"{FINISHED} R9")).view()
    counts = Counter(moves_made("random", view, 16_000))
    assert sorted(counts) == view.legal_actions
    assert all(abs(count - 1000) < 4 * 31 for count in counts.values())


def winners(challenger, field, deals):
    """For each hand, 0 if the challenger won, 1 to 3 if another seat did, and -1 for a draw."""
    places = []
    for seat in range(4):
        games = Games.dealt(range(seat * deals // 4, (seat + 1) * deals // 4))
        games.play_out(
            [challenger if each == seat else field for each in range(4)],
            np.random.default_rng(seat),
        )
        winner = games.winner
        places.append(np.where(winner < 0, -1, (winner - seat) % 4))
    return np.concatenate(places)


@pytest.mark.parametrize(
    ("challenger", "field", "place", "lowest", "highest"),
    [
        ("hard", "normal", 0, 0.26, 0.30),
        ("hard", "hard", -1, 0.0, 0.02),
        ("easy", "normal", 0, 0.08, 0.18),
        ("easy", "easy", -1, 0.0, 0.25),
        ("random", "random", -1, 0.97, 1.0),
    ],
)
def test_strength_over_8000_hands(challenger, field, place, lowest, highest):
    assert lowest < np.mean(winners(challenger, field, 8000) == place) < highest
