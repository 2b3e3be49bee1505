import copy
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

from okey_env import DRAW, AgentError, Game, Games, IllegalMoveError, Views, make_agent, okey101
from okey_env.deal import SEED_RANGES
from okey_env.observation import observe
from okey_env.records import from_data, to_data

both_games = pytest.mark.parametrize("game", ["classic", "101"])


def advanced(game, moves, count=12, **options):
    games, rng = Games(count, seed=3, game=game, **options), np.random.default_rng(0)
    for _ in range(moves):
        games.play(normal_moves(games, rng))
    return games


def normal_moves(games, rng):
    actions, running = np.zeros(len(games), int), ~games.over
    actions[running] = make_agent("normal", games.game_name).act(games.views()[running], rng)
    return actions


def test_a_seed_gives_training_deals_that_no_neighbouring_seed_shares():
    first, again, second = ({game.seed for game in Games(500, seed)} for seed in (0, 0, 1))
    assert first == again
    assert len(first | second) == 1000
    assert all(seed in SEED_RANGES["training"] for seed in first)
    assert Games(1)[0].seed != Games(1)[0].seed


@both_games
def test_a_batch_plays_as_its_games_do_one_by_one(game):
    games, rng = Games(6, seed=1, game=game), np.random.default_rng(0)
    singles = [type(each)(each.seed) for each in games]
    while not games.over.all():
        assert list(games.views()) == [single.view() for single in singles]
        assert games.seat.tolist() == [-1 if one.outcome else one.seat for one in singles]
        legal = [np.flatnonzero(row).tolist() for row in games.action_mask]
        assert legal == [single.legal_actions for single in singles]
        assert (games.observe("tiles") == observe(games.views(), "tiles")).all()
        assert not games.payoffs("points")[~games.over].any()
        actions = np.where(games.over, -7, normal_moves(games, rng))
        games.play(actions)
        for single, action in zip(singles, actions, strict=True):
            single.outcome or single.play(action)
    assert [each.outcome for each in games] == [single.outcome for single in singles]


@pytest.mark.parametrize(("partners", "loss"), [(False, -1 / 3), (True, -1)])
def test_payoffs_follow_the_outcome(partners, loss):
    games = Games(600, seed=0, partners=partners)
    games.play_out("normal", 0)
    outcomes = [game.outcome for game in games]
    assert {outcome.points for outcome in outcomes} >= {0, 2, 4}
    for outcome, win, points in zip(
        outcomes, games.payoffs(), games.payoffs("points"), strict=True
    ):
        side = () if outcome.winner is None else (outcome.winner, outcome.winner ^ 2 * partners)
        expected = np.array([1 if seat in side else loss * bool(side) for seat in range(4)])
        assert win == pytest.approx(expected)
        assert points == pytest.approx(expected * outcome.points)


@both_games
def test_every_way_of_picking_gives_a_copy(game):
    games = advanced(game, 4)
    before, singles = games.packed.tobytes(), list(games)
    picks = [slice(2, 9, 3), [0, 0, 5], np.arange(12) % 5 == 0, range(3), [-1], []]
    for pick in picks:
        part, expected = games[pick], [singles[row].view() for row in np.arange(12)[pick]]
        assert list(part.views()) == list(games.views()[pick]) == expected
        part.play_out("random", 0)
        assert part.over.all()
    for twin in (copy.copy(games), pickle.loads(pickle.dumps(games)), Games.of(singles)):
        assert list(twin.views()) == list(games.views())
        twin.play_out("random", 0)
    games[3].play(games[3].legal_actions[0])
    assert games.packed.tobytes() == before
    assert [single.view() for single in singles] == list(games.views())


@pytest.mark.parametrize("pick", [12, -13, [12], [0.5], [[0]], "0", None, [True]])
def test_a_bad_pick_is_an_index_error(pick):
    for batch in (Games(12), Games(12).views()):
        with pytest.raises(IndexError):
            batch[pick]


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([DRAW, DRAW, 0], "in game 2, seat 1 cannot discard"),
        ([DRAW, 2**62, DRAW], "in game 1, .* is not an action"),
        (np.array([DRAW, DRAW, 2**64 - 11], np.uint64), "in game 2, .* is not an action"),
        ([DRAW, 53.5, DRAW], "game 1 got 53.5"),
        ([DRAW, DRAW, None], "game 2 got None"),
        ([True] * 3, "game 0 got True"),
        ([DRAW] * 2, r"shape \(3,\), one for each game"),
        ([[DRAW]] * 3, r"shape \(3,\)"),
        (DRAW, r"shape \(3,\)"),
    ],
)
def test_a_bad_move_names_its_game_and_nothing_moves(actions, cause):
    games = advanced("classic", 1, count=3)
    before = games.packed.tobytes()
    with pytest.raises(IllegalMoveError, match=cause):
        games.play(actions)
    assert games.packed.tobytes() == before


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: Games(0), ValueError, "number of games"),
        (lambda: Games(10**9), ValueError, "number of games"),
        (lambda: Games(2, seed=-1), ValueError, "seed"),
        (lambda: Games(2, game="go"), ValueError, "game must be"),
        (lambda: Games(2, rising=True), ValueError, "no option 'rising'"),
        (lambda: Games(2, partners="no"), ValueError, "partners must be"),
        (lambda: Games(2, colour=True), TypeError, "unknown option"),
        (lambda: Games.of([Game(), 3]), TypeError, "game 1 must be a Game"),
        (lambda: Games.of(Game()), TypeError, "a list of games"),
        (lambda: Games.of([Game(), okey101.Game()]), ValueError, "game 1 is 101"),
        (lambda: Views.of([Game().view(), okey101.Game().view()]), ValueError, "one game"),
        (lambda: Games(2).observe("pixels"), ValueError, "observation must be"),
        (lambda: Games(2).payoffs("money"), ValueError, "reward must be"),
        (lambda: Games(2).play_out(["hard"] * 3), ValueError, "one agent or four"),
        (lambda: okey101.Games(2).play_out(make_agent("hard")), ValueError, "plays classic"),
        (lambda: make_agent("hard").choose(okey101.Game().view()), ValueError, "plays classic"),
        (lambda: make_agent("hard").act(okey101.Games(1).views(), None), ValueError, "classic"),
        (lambda: make_agent("hard", "101").act(Games(1).views(), None), ValueError, "plays 101"),
        (lambda: make_agent("expert").logits(Game().view()), TypeError, "Views.of"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_four_agents_sit_by_seat_whoever_is_to_move():
    asked = set()

    def sitting_at(seat):
        return lambda view: asked.add((seat, view.seat)) or view.legal_actions[0]

    games = Games.of([advanced("classic", moves, count=1)[0] for moves in range(8)])
    games.play_out([sitting_at(seat) for seat in range(4)])
    assert asked == {(seat, seat) for seat in range(4)}
    assert games.over.all()


def test_a_failing_agent_leaves_its_hand_in_the_error():
    games = Games(3, seed=0)
    with pytest.raises(AgentError, match="illegal move") as caught:
        games.play_out(["hard", "hard", lambda view: 0, "hard"])
    assert caught.value.game.seat == 2


@both_games
def test_sampled_worlds_differ_fit_the_view_and_replay_as_records(game):
    for position in advanced(game, 17, count=4, partners=True):
        view = position.view(1)
        worlds = Games.sample(view, 8, 0)
        assert list(worlds.views(1)) == [view] * 8
        assert len({world.deal for world in worlds}) == 8
        assert worlds[0].partners
        worlds.play_out("normal", 0)
        assert from_data(to_data(worlds[0])).game.outcome == worlds[0].outcome


@both_games
def test_a_transcript_plays_back(game):
    games = Games(5, seed=2, game=game)
    games.play_out("normal", 0)
    for ended in games:
        again = type(ended)(ended.seed)
        for move in ended.transcript:
            again.play(move)
        assert (again.transcript, again.outcome) == (ended.transcript, ended.outcome)


def test_classic_moves_as_text():
    game = Game(seed=7)
    for move in ("k12", " Draw "):
        game.play(move)
    for wrong in ("draw", "R99", "K1 K2", "", "declare"):
        with pytest.raises(IllegalMoveError, match="unchanged"):
            game.play(wrong)
    assert game.transcript == ("K12", "draw")
    assert " ".join(game.transcript) == to_data(game)["moves"]


def test_importing_compiles_nothing():
    script = (
        "from numba.core import event\n"
        "with event.install_recorder('numba:compile') as compiled:\n"
        "    import okey_env.okey101, okey_env.selfplay, agents.classic.bots, agents.okey101.bots\n"
        "print(len(compiled.buffer))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"


@pytest.mark.parametrize("seeds", [range(1_200_000), itertools.count()], ids=["many", "endless"])
def test_too_many_seeds_are_refused_before_any_is_dealt(seeds):
    with pytest.raises(ValueError, match="at most 1,000,000"):
        Games.dealt(seeds)
