from collections import Counter

import benchmark_bots as bots
import numpy as np
import pytest

from agents.benchmark import benchmark
from agents.benchmark.statistics import Sample, student_quantile
from agents.benchmark.tally import Hands, deal_totals, tally_lead
from okey_env import Games
from okey_env.engine.rules.variant import Variant
from okey_env.engine.turns import NOBODY

SEATS = np.arange(4)[:, None]
DRAWS = 0.05
RUNS = 1000  # Coverage is then known to about 0.7 points.


def simulated(rng, deals, skill, luck=0.8):
    """A result of made-up hands, and its true means.

    The challenger wins by `skill`; failing that the deal's best seat by `luck`; or else anyone.
    """
    best_seat = rng.integers(4, size=deals)
    winner = np.where(rng.random((4, deals)) < luck, best_seat, rng.integers(4, size=(4, deals)))
    winner = np.where(rng.random((4, deals)) < skill, SEATS, winner)
    winner = np.where(rng.random(deals) < DRAWS, NOBODY, winner)
    worth = rng.choice([2, 4], size=(4, deals), p=[0.9, 0.1])
    win = np.where(winner == SEATS, 1, np.where(winner == NOBODY, 0, -1 / 3))
    hands = Hands(win, win * worth, np.ones_like(worth), worth == 4)
    truth = {
        "win_rate": (1 - DRAWS) * (skill + (1 - skill) / 4),
        "edge": (1 - DRAWS) * skill * 3 / 4,
        "points": (1 - DRAWS) * skill * 2.2,
    }
    return bots.result_of(hands, Variant()), truth


@pytest.mark.parametrize(
    ("deals", "skill", "luck"), [(250, 0, 0.8), (250, 0.3, 0), (100, 0.1, 0.5)]
)
def test_intervals_cover_a_known_truth_about_95_times_in_100(deals, skill, luck):
    rng, covered = np.random.default_rng(1), Counter()
    for _ in range(RUNS):
        result, truth = simulated(rng, deals, skill, luck)
        for name, value in truth.items():
            low, high = getattr(result, f"{name}_ci")
            covered[name] += low <= value <= high
        low, high = result.seat_win_rate_cis[2]
        covered["seat"] += low <= truth["win_rate"] <= high
    assert len(covered) == 4
    assert all(0.93 <= hits / RUNS <= 0.975 for hits in covered.values()), covered


@pytest.mark.parametrize(
    ("variant", "scale"), [(Variant(), 3 / 4), (Variant("101"), 101 * 4)], ids=["classic", "101"]
)
def test_leads_and_results_without_luck_cover_a_known_truth(variant, scale):
    """Each made-up hand has a chance of its own, and two challengers share most of their luck."""
    rng, covered, pairing = np.random.default_rng(3), Counter(), bots.made_up_pairing(variant)
    gain = scale * 4 / 3 * 0.05
    truth = {"lead": gain, "luck_adjusted": gain, "luck_adjusted_lead": gain}
    for _ in range(RUNS):
        chance, both = rng.uniform(0, 0.5, (4, 200)), []
        dice = rng.random((4, 200))
        for skill in (0, 0.05):
            dice = np.where(rng.random(dice.shape) < 0.3, rng.random(dice.shape), dice)
            win = np.where(dice < chance + skill, 1, -1 / 3)
            luck = (chance - 0.25) * 4 / 3 * (4 if variant.game == "101" else 1)
            payoff = 4 * win if variant.game == "101" else win
            both.append(Hands(win, 4 * win, np.ones_like(win), np.zeros_like(win), payoff - luck))
        lead = tally_lead(*(deal_totals(hands, pairing) for hands in both[::-1]), variant.game)
        result = bots.result_of(both[1], variant, lead)
        for name, value in truth.items():
            low, high = getattr(result, f"{name}_ci")
            covered[name] += low <= value <= high
    assert all(0.93 <= covered[name] / RUNS <= 0.975 for name in truth), covered


def test_an_agent_is_called_stronger_than_itself_no_more_than_chance_allows():
    results = [benchmark("easy", "easy", deals=25, seed=seed) for seed in range(200)]
    verdicts = Counter(result.verdict for result in results)
    # Each wrong verdict is due 5 times in 200; more than 10 would happen once in 80 tries.
    assert verdicts["stronger"] <= 10
    assert verdicts["weaker"] <= 10
    assert sum(result.points_ci[0] <= 0 <= result.points_ci[1] for result in results) >= 184
    half_width = np.mean([result.edge_ci[1] - result.edge for result in results])
    assert half_width < 1.3 * 1.96 * np.std([result.edge for result in results])


def test_the_deals_said_to_settle_an_edge_do_so_about_four_times_in_five():
    rng = np.random.default_rng(2)
    large, _ = simulated(rng, 200_000, 0.03)
    variance = ((large.edge_ci[1] - large.edge) / 1.96) ** 2 * large.deals
    # 100 deals with that very mean and spread, in the tally's units.
    mean, spread = 16 * large.edge, 256 * variance
    needed = Sample(100, round(100 * mean), round(100 * (spread + mean**2)), 4).deals_to_settle()
    verdicts = [simulated(rng, needed, 0.03)[0].verdict for _ in range(300)]
    assert 0.72 <= verdicts.count("stronger") / 300 <= 0.92


def test_never_winning_is_not_taken_for_certainty():
    low, high = Sample(100, 0, 0, 1).interval(4, 0.0, 1.0)
    assert low == 0
    assert 0.005 < high < 0.01  # The rule of three gives 3 in 400 hands.


def test_one_deal_settles_nothing():
    result = benchmark("hard", "random", deals=1)
    assert (result.win_rate_ci, result.verdict) == ((0, 1), "not distinguishable")
    assert result.deals_to_settle is None


@pytest.mark.parametrize("game", ["classic", "101"])
@pytest.mark.parametrize("deals", [2, 3, 5, 10])
def test_a_few_real_deals_give_possible_intervals_that_cover_the_truth(game, deals):
    """The truth is the result of a pool of deals, from which the few are drawn."""
    rng, variant, covered = np.random.default_rng(4), Variant(game), Counter()
    seatings = [Games.dealt(range(300), game=game) for _ in range(4)]
    for seat, games in enumerate(seatings):
        games.play_out(["hard" if other == seat else "easy" for other in range(4)], rng)
    pool = Hands.of(seatings, with_luck=False)
    truth = bots.result_of(pool, variant)
    for drawn in rng.integers(300, size=(200, deals)):
        result = bots.result_of(Hands(*(column[:, drawn] for column in pool[:4])), variant)
        for name in ("win_rate", "edge", "points"):
            low, high = getattr(result, f"{name}_ci")
            assert low < high
            assert low <= getattr(result, name) <= high
            covered[name] += low <= getattr(truth, name) <= high
        assert all(0 <= low < high <= 1 for low, high in result.seat_win_rate_cis)
        assert 0 <= result.win_rate_ci[0] < result.win_rate_ci[1] <= 1
    assert min(covered.values()) >= 0.93 * 200, covered


def test_the_deals_said_to_settle_a_large_edge_are_enough_for_a_verdict():
    def always_winning(deals):
        return Sample(deals, 12 * deals, 144 * deals, 4)

    assert always_winning(2).interval(16, -1, 1)[0] < 0
    assert always_winning(always_winning(2).deals_to_settle()).interval(16, -1, 1)[0] > 0


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706), (3, 3.182), (5, 2.571), (6, 2.447), (30, 2.042), (1000, 1.962)],
)
def test_students_quantile_matches_the_tables(freedom, tabled):
    assert student_quantile(freedom) == pytest.approx(tabled, rel=0.001)


@pytest.mark.parametrize(("agents", "seed"), [(("hard", "random"), 1), (("random", "hard"), 0)])
def test_an_edge_without_luck_is_a_possible_one(agents, seed):
    result = benchmark(*agents, deals=2, seed=seed, luck=True)
    low, high = result.luck_adjusted_ci
    assert -0.25 <= low <= result.luck_adjusted <= high <= 0.75
    assert low < high
