from collections import Counter

import numpy as np
import pytest
from plain_players import drawer, play_out, positions, refereed, taker

from okey_env import Game, sample_game


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_fits_the_view_and_leaves_taken_tiles_with_their_takers(seed):
    rng = np.random.default_rng(seed)
    for game in list(positions(seed))[:-1]:
        seat = int(rng.integers(4))
        sample = sample_game(game.view(seat), rng)
        assert sample.view(seat) == game.view(seat)
        assert sample.seed is None
        for other, taken in enumerate(refereed(game).seen_taken):
            assert Counter(taken) <= Counter(sample.view(other).hand)


@pytest.mark.parametrize(("player", "moves"), [(taker, 398), (drawer, 96)])
def test_the_last_move_of_a_long_hand_can_be_sampled(player, moves):
    game = Game(seed=8)
    for _ in range(moves):
        game.play(player(game.view()))
    for seat in range(4):
        assert sample_game(game.view(seat), seat).view(seat) == game.view(seat)


def test_the_generator_decides_the_sample():
    view = list(positions(1))[21].view(2)
    assert sample_game(view, 5).deal == sample_game(view, 5).deal != sample_game(view, 6).deal


def test_unseen_tiles_go_evenly_to_the_stock_and_the_racks():
    view, rng, count = list(positions(1))[21].view(2), np.random.default_rng(0), 400
    in_stock = Counter(tile for _ in range(count) for tile in sample_game(view, rng).stock)
    share = view.stock_size / sum(view.unseen.values())
    for tile, copies in view.unseen.items():
        trials = count * copies
        assert abs(in_stock[tile] - trials * share) <= 4 * (trials * share * (1 - share)) ** 0.5


def test_only_a_view_of_a_running_hand_is_sampled():
    with pytest.raises(ValueError, match="is over"):
        sample_game(play_out(Game(seed=1), drawer).view())
    with pytest.raises(TypeError, match="expected a View"):
        sample_game(Game(seed=1))
