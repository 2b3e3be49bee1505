import hashlib
import random
import re
import tempfile
import warnings
from collections import Counter
from itertools import permutations

import benchmark_bots as bots
import numpy as np
import pytest

import agents.benchmark
from agents.benchmark import WorkerError, benchmark, league
from agents.benchmark.chunks import MAX_DEALS, deal_seeds
from agents.benchmark.tally import Hands
from agents.luck import luck
from okey_env import Agent, AgentError, Game, Games, make_agent
from okey_env.deal import MAX_SEED, SEED_RANGES
from okey_env.engine.rules.variant import Variant
from okey_env.records import read_record, read_records

pytestmark = pytest.mark.filterwarnings("ignore:.*For distinct hands")


def test_the_public_names_are_there():
    assert agents.benchmark.__all__ == ["Result", "WorkerError", "benchmark", "league"]
    assert isinstance(benchmark("easy", "easy", deals=1), agents.benchmark.Result)


def test_every_figure_agrees_with_a_recount_of_the_recorded_hands(tmp_path):
    result = benchmark("hard", "easy", deals=260, records=tmp_path / "hands.jsonl")
    hands = [(g, names.index("hard")) for g, names in read_records(tmp_path / "hands.jsonl")]
    assert [(game.seed, seat) for game, seat in hands] == [
        (result.first_deal + deal, seat) for deal in range(260) for seat in range(4)
    ]
    won = np.array([game.outcome.winner == seat for game, seat in hands]).reshape(260, 4)
    drawn = np.array([game.outcome.winner is None for game, _ in hands]).reshape(260, 4)
    worth = np.array([game.outcome.points for game, _ in hands]).reshape(260, 4)
    for name, values in {
        "win_rate": won,
        "edge": won - ~drawn / 4,
        "points": np.where(won, worth, -worth / 3),
    }.items():
        low, high = getattr(result, f"{name}_ci")
        assert getattr(result, name) == pytest.approx(values.mean())
        clustered = 1.969 * values.mean(1).std(ddof=1) / 260**0.5
        assert (high - low) / 2 == pytest.approx(clustered, rel=0.02)
    assert (result.games, result.wins, result.verdict) == (1040, won.sum(), "stronger")
    assert result.draw_rate == pytest.approx(drawn.mean())
    assert result.fair_share == pytest.approx((1 - drawn.mean()) / 4)
    assert result.seat_win_rates == pytest.approx(won.mean(0))

    wins = [(game, seat) for game, seat in hands if game.outcome.winner == seat]
    kinds = Counter((game.outcome.pairs, game.outcome.okey_finish) for game, _ in wins)
    assert result.finishes == {
        "ordinary": kinds[False, False],
        "pairs": kinds[True, False],
        "okey": kinds[False, True],
        "pairs_and_okey": kinds[True, True],
    }
    turns = [
        1 + sum(event[:2] == (seat, "discard") for event in game.view().history)
        for game, seat in wins
    ]
    assert result.turns_to_win == pytest.approx(np.mean(turns))
    assert result.challenger_decision_seconds > 0
    assert set(result.versions) == {"okey", "numpy", "numba", "python"}


def test_classic_results_are_those_of_the_first_release():
    result = benchmark("hard", "normal", deals=260)
    assert (result.wins, result.deals_to_settle, result.turns_to_win) == (
        292,
        None,
        8.017123287671232,
    )
    assert result.edge_ci == pytest.approx((0.0109634571, 0.055863466))
    assert (
        result.points_ci == result.points_a_hand_ci == pytest.approx((0.0304932793, 0.1502759515))
    )


def test_partners_hold_a_side_and_share_its_wins(tmp_path):
    result = benchmark("hard", "easy", deals=100, partners=True, records=tmp_path / "hands")
    hands = list(read_records(tmp_path / "hands"))
    assert [(game.seed, game.partners, names) for game, names in hands] == [
        (result.first_deal + deal, True, side * 2)
        for deal in range(100)
        for side in (("hard", "easy"), ("easy", "hard"))
    ]
    ends = [(game.outcome, names) for game, names in hands]
    signs = np.array(
        [0 if o.winner is None else 1 if n[o.winner] == "hard" else -1 for o, n in ends]
    )
    points = (signs * [outcome.points for outcome, _ in ends]).reshape(100, 2)
    assert (result.games, result.wins, result.verdict) == (200, (signs > 0).sum(), "stronger")
    assert result.fair_share == pytest.approx(abs(signs).mean() / 2)
    assert result.edge == pytest.approx(result.win_rate - result.fair_share)
    assert result.seat_win_rates == pytest.approx((points > 0).mean(0))
    assert result.points_a_hand == pytest.approx(points.mean())
    made_up = 2 * 2**2 / 99  # Two deals that stray by one hand won, not lost.
    clustered = 1.984 * (points.mean(1).var(ddof=1) + made_up) ** 0.5 / 10
    assert result.points_a_hand_ci[1] - points.mean() == pytest.approx(clustered, rel=0.001)


@pytest.mark.parametrize("partners", [False, True])
def test_101s_points_agree_with_the_score_sheets_of_the_recorded_hands(tmp_path, partners):
    options = {"game": "101", "partners": partners, "rising": partners}
    result = benchmark("hard", "easy", deals=60, records=tmp_path / "hands", **options)
    hands = list(read_records(tmp_path / "hands"))
    assert {(g.game_name, g.partners, g.view().rising) for g, _ in hands} == {
        ("101", *[partners] * 2)
    }
    leads, turns = [], []
    for game, names in hands:
        scores, ours, winner = (
            np.array(game.outcome.scores),
            np.array(names) == "hard",
            game.outcome.winner,
        )
        leads.append(scores[~ours].mean() - scores[ours].mean())
        if winner is not None and ours[winner]:
            turns.append(sum(event[:2] == (winner, "discard") for event in game.view().history))
    by_deal = np.reshape(leads, (60, -1)).mean(1)
    assert result.points_a_hand == pytest.approx(by_deal.mean()) == 101 * result.points
    made_up = 2 * (202 if partners else 202 / 3) ** 2 / 59
    margin = 2.001 * ((by_deal.var(ddof=1) + made_up) / 60) ** 0.5
    assert result.points_a_hand_ci[1] - by_deal.mean() == pytest.approx(margin, rel=0.001)
    assert (result.games, result.wins) == (len(hands), len(turns))
    assert result.turns_to_win == pytest.approx(np.mean(turns))


def test_101s_verdict_goes_by_points_and_classics_by_wins():
    won = np.tile([[1], [1], [-1 / 3], [-1 / 3]], 50)  # Wins often and little, and loses much.
    hands = Hands(won, np.where(won > 0, 1, -2), np.ones((4, 50), int), np.zeros((4, 50), int))
    results = [bots.result_of(hands, Variant(game)) for game in ("classic", "101")]
    assert [result.verdict for result in results] == ["stronger", "weaker"]


@pytest.mark.parametrize("field", ["expert", "easy", "random"])
def test_repeated_records_are_counted_in_a_warning(tmp_path, field):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        benchmark("expert", field, deals=10, records=tmp_path / "hands")
    repeats = 40 - len({(g.seed, g.transcript) for g, _ in read_records(tmp_path / "hands")})
    assert repeats == {"expert": 30, "random": 0}.get(field, repeats)
    assert [str(each.message).split()[0] for each in said] == [str(repeats)] * (repeats > 0)


def test_a_secret_seed_is_new_each_time_and_is_told_afterwards():
    first, second = (benchmark("hard", "easy", deals=5, seed="secret") for _ in range(2))
    assert abs(first.first_deal - second.first_deal) > 5
    assert first.first_deal in SEED_RANGES["test"]
    assert benchmark("hard", "easy", deals=5, seed=first.seed) == first


def test_a_second_run_may_not_write_the_firsts_records(tmp_path):
    def second_run(*_):
        with pytest.raises(BlockingIOError, match="another command is writing"):
            benchmark("hard", "random", deals=1, records=tmp_path / "hands")

    benchmark("easy", "random", deals=3, records=tmp_path / "hands", progress=second_run)
    assert len(list(read_records(tmp_path / "hands"))) == 12


def test_no_batch_holds_two_seatings_of_one_deal():
    owners = {
        (game.view().indicator, seat, game.view(seat).hand): game.seed
        for game in map(Game, deal_seeds(20, 0, "test"))
        for seat in range(4)
    }
    batches = []

    class Spy(Agent):
        def act(self, views, rng):
            keys = [(view.indicator, view.seat, view.hand) for view in views]
            batches.append([owners[key] for key in keys if key in owners])
            return make_agent("normal").act(views, rng)

    benchmark(Spy(), Spy(), deals=20, chunk=20)
    assert sum(map(len, batches)) >= 20 * 4 * 4
    assert all(len(batch) == len(set(batch)) for batch in batches)


@pytest.mark.parametrize("split", SEED_RANGES)
@pytest.mark.parametrize("seed", [0, 1, 999_999, MAX_SEED])
def test_deals_stay_within_their_split(split, seed):
    seeds = deal_seeds(MAX_DEALS, seed, split)
    assert seeds[0] in SEED_RANGES[split]
    assert seeds[-1] in SEED_RANGES[split]


def test_a_seed_decides_everything_even_for_a_bot_that_uses_random(tmp_path):
    def hands(seed):
        benchmark(bots.dice, "easy", deals=3, seed=seed, records=tmp_path / "hands", overwrite=True)
        return (tmp_path / "hands").read_text()

    first = hands(0)
    random.random()
    state = random.getstate()
    assert first == hands(0) != hands(1)
    assert random.getstate() == state


def test_a_league_plays_both_ways_and_workers_change_nothing(tmp_path):
    weights = bots.write_weights(tmp_path / "ağ 1.safetensors", 1)
    specs = [make_agent("normal"), weights]
    options = {"deals": 11, "chunk": 5}
    alone = league(specs, records=tmp_path / "alone", **options)
    assert league(specs, records=tmp_path / "shared", workers=2, **options) == alone
    assert (tmp_path / "alone").read_bytes() == (tmp_path / "shared").read_bytes()
    assert [(r.challenger, r.field) for r in alone] == list(permutations(["normal", str(weights)]))
    assert alone[1] == benchmark(weights, "normal", **options)
    assert alone[0].field_weights_sha256 == hashlib.sha256(weights.read_bytes()).hexdigest()
    assert alone[0].challenger_weights_sha256 is None


@pytest.mark.parametrize(
    ("options", "measure", "scale"),
    [
        ({}, "edge", 3 / 4),
        ({"partners": True}, "edge", 1 / 2),
        ({"game": "101", "unopened": 999}, "points_a_hand", 101),
    ],
)
def test_leads_and_luck_agree_with_a_recount(tmp_path, options, measure, scale):
    names, options = ["normal", "hard"], options | {"deals": 12, "chunk": 12}
    results = league(names, against="easy", luck=True, records=tmp_path / "hands", **options)
    games, players = zip(*read_records(tmp_path / "hands"), strict=True)
    own = np.array(players) != "easy"
    plain, adjusted = (
        scale * paid[own].reshape(2, 12, -1).mean(2)
        for paid in (Games.of(games).payoffs(), Games.of(games).payoffs() - luck(games))
    )
    first, second = results
    assert (first.lead, first.lead_ci, second.lead_over) == (0, (0, 0), "normal")
    assert second.lead == pytest.approx(getattr(second, measure) - getattr(first, measure))
    one_win = 202 / 3 if measure == "points_a_hand" else 1 / (own.shape[0] // 24)
    for name, by_deal in {
        "lead": plain[1] - plain[0],
        "luck_adjusted": adjusted[1],
        "luck_adjusted_lead": adjusted[1] - adjusted[0],
    }.items():
        margin = 2.201 * ((by_deal.var(ddof=1) + 2 * one_win**2 / 11) / 12) ** 0.5
        expected = by_deal.mean() - margin, by_deal.mean() + margin
        assert getattr(second, f"{name}_ci") == pytest.approx(expected, abs=0.002 * margin)
    alone = benchmark("hard", "easy", **options)
    assert (alone.points_ci, alone.edge_ci) == (second.points_ci, second.edge_ci)


def test_an_interval_holds_the_largest_scores():
    hands = Hands(*np.array([1, (999 * 8 + 808) / 101, 1, 0]).reshape(4, 1, 1).repeat(4, 1))
    result = bots.result_of(hands, Variant("101", unopened=999))
    assert result.points_a_hand == pytest.approx(8800)
    assert result.points_a_hand < result.points_a_hand_ci[1]


@pytest.mark.parametrize(
    ("agent", "steps"), [(bots.dice, 3), (bots.Gated, 3), ("hard", 1), (make_agent("hard"), 1)]
)
def test_a_bot_that_may_be_slow_is_played_in_small_chunks(agent, steps):
    seen = []
    benchmark("easy", agent, deals=3, progress=lambda done, _: seen.append(done))
    assert len(seen) == 1 + steps


def test_agents_of_one_name_are_told_apart():
    results = league(["easy", "easy"], deals=1)
    assert [result.challenger for result in results] == ["easy", "easy #2"]


@pytest.mark.parametrize(
    ("bot", "workers", "cause"),
    [
        ("Raising", 1, "raised ZeroDivisionError: no luck"),
        ("Cheating", 1, "played an illegal move: seat 0 cannot declare"),
        ("Raising", 2, "benchmark_bots.py, line"),
    ],
)
def test_a_failure_names_the_agent_the_deal_and_a_record(
    bot, workers, cause, monkeypatch, tmp_path
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    name = f"benchmark_bots:{bot}"
    with pytest.raises(AgentError, match=cause) as caught:
        benchmark(name, "easy", deals=MAX_DEALS, workers=workers)
    message = str(caught.value)
    assert message.startswith(f"agent {name} ")
    assert f"Game(seed={bots.DOOMED_DEAL})" in message
    game, players = read_record(re.search("saved in (.*)", message)[1])
    assert (game.seed, players) == (bots.DOOMED_DEAL, (name, "easy", "easy", "easy"))
    with pytest.raises(AgentError, match=name):
        make_agent(name).choose(game.view())


def test_an_agent_that_fails_at_once_leaves_older_records_alone(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "hands").write_text(older := '{"format": "okey-hand"}')
    with pytest.raises(AgentError):
        benchmark(lambda view: None, "easy", deals=1, records=tmp_path / "hands", overwrite=True)
    assert (tmp_path / "hands").read_text() == older


@pytest.mark.parametrize("resume", [None, "progress.json"])
@pytest.mark.parametrize("play", [benchmark, lambda *specs, **options: league(specs, **options)])
def test_records_are_replaced_only_on_request(tmp_path, monkeypatch, play, resume):
    monkeypatch.chdir(tmp_path)
    benchmark("hard", "random", deals=3, records="hands")
    older = (tmp_path / "hands").read_bytes()
    with pytest.raises(ValueError, match=r"hands exists: pass --overwrite .*overwrite=True"):
        play("easy", "random", deals=1, records="hands", resume=resume)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [older]
    play("easy", "random", deals=1, records="hands", resume=resume, overwrite=True)
    assert all("easy" in players for _, players in read_records("hands"))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(WorkerError, match="worker process died"):
        benchmark(bots.crash, "easy", deals=1, workers=2)


def test_an_agent_that_cannot_travel_is_explained():
    with pytest.raises(ValueError, match=r"<lambda> or easy cannot be sent to a worker"):
        benchmark(lambda view: view.legal_actions[0], "easy", workers=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"deals": 0}, "number of deals"),
        ({"deals": 2.5}, "number of deals"),
        ({"seed": -1}, "seed"),
        ({"seed": "random"}, "seed"),
        ({"game": "102"}, "game must be 'classic'"),
        ({"rising": True}, "classic Okey has no option 'rising'"),
        ({"partners": "yes"}, "partners"),
        ({"split": "dev"}, "training, validation, test"),
        ({"chunk": 0}, "deals in a chunk"),
        ({"luck": "no"}, "luck must be True or False"),
        ({"game": "101", "unopened": 1000}, "unopened"),
        ({"workers": 0}, "number of workers"),
        ({"workers": 2, "cluster": "127.0.0.1:1"}, "not both"),
        ({"cluster": ""}, "looks like tcp://"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        benchmark("easy", "easy", **options)


@pytest.mark.parametrize("specs", [[], "easy", ["easy"] * 33])
def test_a_league_has_from_2_to_32_agents(specs):
    with pytest.raises(ValueError, match="from 2 to 32"):
        league(specs)
