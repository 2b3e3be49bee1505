"""Every slice, rebuilt from `analyse` and the referee's lists of tiles."""

from functools import cache

import gymnasium as gym
import numpy as np
import pytest
import referee
from hard_hands import hands, seeded
from hypothesis import given
from plain_players import FINISHED, positions, refereed, steady, winning_deal

from okey_env import Deal, Game, Views, analyse
from okey_env.observation import HISTORY_SLICES, SLICES, STATE_SLICES, observe

solved = cache(analyse)


def counts(view, tiles):
    row = np.zeros(53)
    for tile in tiles:
        row[view.discard_action(tile)] += 1
    return row


def useful(view, tiles, held=None):
    """As `analyse` has it, less the tiles held twice, plus the indicator's face if it helps."""
    found, held = solved(tiles, view.indicator), held or tiles
    row = counts(view, [tile for tile in found.useful if held.count(tile) < 2])
    if held.count(view.indicator) == 1:  # No copy is left, so its count is 0 either way.
        row[view.discard_action(view.indicator)] = np.nan
    return row


@cache
def unseen_by_kind(view):
    return [view.unseen[view.tile_of(kind)] for kind in range(53)]


def unseen_among(view, row):
    return np.nansum(row * unseen_by_kind(view)) / 106


def tile_slices(game, seat):
    view, plain = game.view(seat), refereed(game)
    order, unseen = [(seat + place) % 4 for place in range(4)], plain.unseen(seat)
    return {
        "hand": counts(view, plain.racks[seat]) / 2,
        "unseen": [unseen[view.tile_of(kind)] / 2 for kind in range(53)],
        "offered": counts(view, [view.offered] if view.offered else []),
        "indicator": counts(view, [plain.indicator]),
        "piles": [counts(view, plain.piles[other]) / 2 for other in order],
        "shown": [counts(view, plain.seen_taken[other]) / 2 for other in order[1:]],
        "seat": np.eye(4)[seat],
        "must_discard": len(view.hand) == 15 and not game.outcome,
        "stock_size": len(plain.stock) / 48,
        "discards_made": plain.discards / 200,
    }


def useful_after(view, hand, tile):
    found, rest = solved(hand, view.indicator), referee.without(hand, tile)
    if solved(rest, view.indicator).distance > found.distance:
        return np.zeros(53)
    if found.distance > 0:
        return useful(view, rest, held=hand)
    if view.okey not in rest or found.loose == (view.okey,):
        return np.zeros(53)
    # A finished hand that needs its okey waits for the tiles that would free it.
    freed = referee.without(rest, view.okey)
    left = [other for other in referee.KINDS if hand.count(other) < 2]
    return counts(view, [t for t in left if referee.is_finished([*freed, t], view.indicator)])


def analysis_slices(view):
    now = useful(view, view.hand)
    if len(view.hand) == 15:
        now = np.where(counts(view, view.hand) == 2, 0, now)
    slices = {
        "distance": solved(view.hand, view.indicator).distance / 8,
        "distance_by_pairs": referee.distance(view.hand, view.indicator, "pairs") / 8,
        "useful": now,
        "recency": [recency(view, (view.seat + place) % 4) for place in range(4)],
        "useful_count": unseen_among(view, now),
    }
    hand = (*view.hand, view.offered) if view.offered else view.hand
    held = sorted(set(hand), key=view.discard_action) if view.legal_actions else []
    keeps, distances, widths, rows = *np.zeros((3, 53)), np.zeros((15, 53))
    for row, tile in enumerate(held):
        kind, after = view.discard_action(tile), solved(referee.without(hand, tile), view.indicator)
        keeps[kind] = after.distance == solved(hand, view.indicator).distance
        rows[row] = useful_after(view, hand, tile)
        distances[kind], widths[kind] = after.distance / 8, unseen_among(view, rows[row])
    return slices | {
        "take_distance": solved(hand, view.indicator).distance / 8 if view.offered else 0,
        "take_useful_count": (keeps * widths).max() if view.offered else 0,
        "discard_keeps": keeps,
        "discard_distance": distances,
        "discard_useful_count": widths,
        "discard_useful": rows,
        "discard_neighbours": neighbours(view, hand, held),
    }


def recency(view, seat):
    thrown = [event.tile for event in view.history[::-1] if event[:2] == (seat, "discard")]
    return sum((counts(view, [t]) / (1 + thrown.index(t)) for t in set(thrown)), np.zeros(53))


def neighbours(view, hand, held):
    row = np.zeros(53)
    for tile in held:
        score = referee.neighbour_score(tile, hand, view.unseen, view.indicator)
        row[view.discard_action(tile)] = 1 if tile == view.okey else (score / 864) ** 0.5
    return row


def check_slices(row, slices, expected):
    for name, values in expected.items():
        values = np.ravel(values).astype(float)
        values = np.where(np.isnan(values), row[slices[name]], values)
        np.testing.assert_allclose(row[slices[name]], values, atol=1e-6, err_msg=name)


def check_observation(game, seat):
    view = game.view(seat)
    row, expected = observe(view, "analysis"), tile_slices(game, seat) | analysis_slices(view)
    assert set(SLICES) - set(expected) == {"distance_by_melds"}
    check_slices(row, SLICES, expected)
    assert np.array_equal(observe(view), row[: SLICES["distance"].start])
    assert 0 <= row.min() <= row.max() <= 1


@pytest.mark.parametrize("seed", [3, 4])
def test_slices_through_a_hand(seed):
    games = list(positions(seed))
    for number, game in enumerate(games[::3] + games[-2:]):
        check_observation(game, game.seat)
        check_observation(game, number % 4)


@seeded(40)
@given(hands(sizes=[15], changes=(0, 0, 1, 2)))
def test_slices_of_crowded_racks_before_and_after_taking(hand):
    game = Game(deal=Deal.around(*hand))
    check_observation(game, 0)
    by_melds = referee.distance(*hand, by="melds") / 8
    assert observe(game.view(), "analysis")[SLICES["distance_by_melds"]] == by_melds
    for _ in range(7):
        game.play(54 if game.view().offered else game.legal_actions[0])
    check_observation(game, 0)


def test_a_finished_hand_is_shown_the_tiles_that_would_free_its_okey():
    view = Game(deal=winning_deal(f"{FINISHED.replace('B2', 'R9')} R2")).view()
    rows = observe(view, "analysis")[SLICES["discard_useful"]].reshape(15, 53)
    assert view.hand[0] == "R2"
    assert {view.tile_of(kind) for kind in np.flatnonzero(rows[0])} == {"B2", "R9"}


def test_a_batch_is_its_views_one_by_one():
    views = [game.view() for game in positions(1)]
    rows = [observe(view, "analysis") for view in views]
    assert np.array_equal(observe(Views.of(views), "analysis"), rows)
    with pytest.raises(TypeError, match="expected a View or Views"):
        observe(Game(seed=1))


def test_the_state_holds_every_hidden_tile_from_the_learners_seat():
    env = gym.make("Okey-v0", seat=2, opponents=steady).unwrapped
    env.reset(seed=6)
    game = Game(seed=6)
    for _ in range(8):
        while game.seat != 2:
            game.play(steady(game.view()))
        view, racks = game.view(), [game.view(seat).hand for seat in (2, 3, 0, 1)]
        order = [(view.discard_action(tile) + 1) / 53 for tile in game.stock]
        expected = {
            "racks": [counts(view, rack) / 2 for rack in racks],
            "in_stock": counts(view, game.stock) / 2,
            "stock_order": order + [0] * (48 - len(order)),
            "distances": [solved(rack, view.indicator).distance / 8 for rack in racks],
            "useful": [useful(view, rack) for rack in racks],
            "spare": [counts(view, spare(rack, view.indicator)) for rack in racks],
        }
        assert set(expected) == set(STATE_SLICES)
        check_slices(env.state(), STATE_SLICES, expected)
        env.step(steady(view))
        game.play(steady(view))


def spare(rack, indicator):
    """The tiles without which the rest are as near to 14 finished tiles."""
    distance = solved(rack, indicator).distance
    if len(rack) == 15:
        return {t for t in rack if solved(referee.without(rack, t), indicator).distance == distance}
    okey = referee.okey_of(indicator)
    with_okey = {tile: [*referee.without(rack, tile), okey] for tile in rack}
    if rack.count(okey) == 2:
        return {t for t in rack if referee.distance(with_okey[t], indicator) < distance}
    return {t for t in rack if solved(tuple(with_okey[t]), indicator).distance < distance}


def test_the_history_observation_gives_back_every_discard_and_take():
    for game in list(positions(2))[::7]:
        view = game.view(1)
        row = observe(view, "history")
        assert (row[:590] == observe(view)).all()
        tiles, places, taken = (
            row[HISTORY_SLICES[f"order_{name}"]] for name in ("tiles", "places", "taken")
        )
        events = []
        for turn in np.flatnonzero(tiles):
            tile = view.tile_of(round(53 * tiles[turn]) - 1)
            seat = (round(4 * places[turn]) - 1 + view.seat) % 4
            events += [
                (seat, "discard", tile),
                *[((seat + 1) % 4, "take", tile)] * int(taken[turn]),
            ]
        assert events == [event for event in view.history if event.kind != "draw"]
