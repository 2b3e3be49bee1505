import gc
import tracemalloc
from itertools import islice

import numpy as np
import pytest

from agents.datasets import batches
from agents.record import record
from okey_env import Game, Games
from okey_env.env import OkeyEnv
from okey_env.records import read_records, write_records
from okey_env.util.files.formats import FormatError


def recorded(path, flags):
    record([*flags.split(), "--out", str(path)])
    return path


@pytest.mark.parametrize(
    "flags", ["", "--partners", "--game 101", "--game 101 --rising --rule add_limit=1"]
)
def test_batches_hold_what_replaying_their_actions_shows(tmp_path, flags):
    path = recorded(tmp_path / "hands", f"hard normal random hard --hands 8 {flags}")
    found = list(batches(path, 50, observation="history", reward="points"))
    assert {len(batch.actions) for batch in found[:-1]} == {50}
    *columns, _ = zip(*found, strict=True)
    rows = zip(*map(np.concatenate, columns), strict=True)
    for number, (played, _) in enumerate(read_records(path)):
        games, payoffs = Games.of([played.as_dealt()]), Games.of([played]).payoffs("points")[0]
        while not games.over[0]:
            observation, mask, action, paid, seat, hand = next(rows)
            assert (observation == games.observe("history")[0]).all()
            assert (mask == games.action_mask[0]).all()
            assert (seat, hand, paid) == (games.seat[0], number, pytest.approx(payoffs[seat]))
            games.play([action])
        assert games[0].transcript == played.transcript
    assert next(rows, None) is None


def test_one_players_moves_can_be_picked(tmp_path):
    path = recorded(tmp_path / "hands", "hard normal hard easy --hands 3")
    assert set(next(batches(path, player="hard")).seats) == {0, 2}


def test_a_player_who_is_in_no_hand_is_refused(tmp_path):
    with pytest.raises(ValueError, match="named 'nobody'"):
        list(batches(recorded(tmp_path / "hands", "hard --hands 1"), player="nobody"))


def test_memory_does_not_grow_with_the_records(tmp_path):
    path, held = recorded(tmp_path / "hands", "normal --hands 10"), []
    for copies in (1, 2, 12):  # The first pass also loads compiled code.
        tracemalloc.start()
        stream = batches([path] * copies, 64)
        assert len(list(map(len, islice(stream, 5 * copies)))) == 5 * copies
        gc.collect()  # It also empties Python's lists of spare tuples.
        held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    assert held[2] < 1.1 * held[1]


def test_unfinished_hands_and_mixed_games_are_not_passed_off(tmp_path):
    begun = Game(0)
    begun.play(begun.legal_actions[0])
    write_records(tmp_path / "begun", [begun])
    with pytest.warns(UserWarning, match="unfinished hands have no return"):
        assert not list(batches(tmp_path / "begun"))
    paths = [
        recorded(tmp_path / game, f"hard --hands 1 --game {game}") for game in ("classic", "101")
    ]
    with pytest.raises(FormatError, match="holds a hand of 101 Okey, not classic"):
        list(batches(paths))


@pytest.mark.parametrize("game", ["classic", "101"])
def test_states_are_the_movers_own_in_an_environment(tmp_path, game):
    env, expected = OkeyEnv(game=game, opponents="easy", seat=2), []
    (_, info), over = env.reset(seed=1), False
    while not over:
        expected.append(env.state())
        _, _, over, _, info = env.step(np.flatnonzero(info["action_mask"])[0])
    write_records(tmp_path / "hands", [env._batch.game(0)])
    [batch], [plain] = batches(tmp_path / "hands", states=True), batches(tmp_path / "hands")
    assert np.array_equal(batch.states[batch.seats == 2], expected)
    assert plain.states is None
    assert all(map(np.array_equal, plain, batch._replace(states=None)))
