import json

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from agents.okey101.expert.network import POINTS
from agents.okey101.expert.options import list_options
from agents.okey101.melding import NO_ACTION
from agents.rollouts import roll_out
from agents.trained import expert as load_expert
from agents.trained import expert_path, load
from okey_env import Games
from okey_env.engine.rules.variant import Variant
from train import compare
from train.common.evaluation import Evaluator, Score
from train.common.start import read_start
from train.networks.turn import ValueNetwork

TINY = "--tables 8 --batch-size 32 --steps 60 --checkpoint-every 60 --eval-deals 2"


def tiny(folder, *more):
    compare.main([*TINY.split(), *more, "--out", str(folder)])


def test_a_run_makes_an_agent_for_101_and_resumes(tmp_path):
    tiny(tmp_path, "--start", "expert", "--opponents", "normal", "hard", "expert")
    made = len(list(tmp_path.glob("checkpoints/step_*")))
    compare.main(["--out", str(tmp_path), "--resume", "--steps", "300"])
    assert len(list(tmp_path.glob("checkpoints/step_*"))) > made
    assert load(tmp_path / "agent.safetensors", "101").game == "101"
    rows = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert (rows[0]["step"], rows[-1]["step"] >= 300) == (0, True)
    assert rows[-1].keys() >= {"loss", "steps_per_second", "validation"}
    assert 0 <= rows[-1]["finish_rate"] < 1
    assert abs(rows[-1]["episode_return"]) < 2


def test_a_run_stopped_before_its_first_checkpoint_goes_on_from_its_start(tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Evaluator, "__call__", stop)
    with pytest.raises(KeyboardInterrupt):
        tiny(tmp_path, "--start", "expert")
    points = iter([Score("points", 20, 19, 21), Score("points", 10, 9, 11)])
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: next(points))
    compare.main(["--out", str(tmp_path), "--resume"])
    assert next(points, None) is None
    assert (tmp_path / "agent.safetensors").read_bytes() == expert_path("101").read_bytes()


def test_opponents_are_drawn_from_the_population_and_the_latest_checkpoints(tmp_path):
    flags = ["--out", "unused", "--population", "easy", "normal", "--pool", "1"]
    collector = compare.Collector(compare.Args.parse(flags), ValueNetwork())
    checkpoints = [tmp_path / "too old to be read", expert_path("101")]
    rng, tables = np.random.default_rng(0), []
    for _ in range(60):
        collector.draw_opponents(checkpoints, rng)
        tables.append({agent.name for agent in collector.opponents})
    assert set().union(*tables) == {"easy", "normal", "TrainedAgent"}
    assert 5 < sum(len(names) > 1 for names in tables) < 30


def test_a_population_and_fixed_opponents_are_not_given_together():
    with pytest.raises(ValueError, match="give --population or --opponents, not both"):
        compare.Args.parse(["--out", "unused", "--population", "easy", "--opponents", "hard"])


def test_the_hands_follow_the_runs_rules(monkeypatch):
    dealt, deal = [], compare.Games
    monkeypatch.setattr(compare, "Games", lambda *a, **k: dealt.append(deal(*a, **k)) or dealt[-1])
    flags = "--out unused --tables 4 --partners --partners-share 0 --rising --rule opening=81"
    collector = compare.Collector(compare.Args.parse(flags.split()), ValueNetwork())
    next(collector.transitions(np.random.default_rng(0)))
    assert dealt[0][0].variant == Variant("101", partners=True, rising=True, opening=81)


@pytest.mark.parametrize(
    "flags",
    ["--steps 1e9 --memory 1e9", "--tables 65536 --options 64", "--batch-size 1e6", "--worlds 999"],
)
def test_a_run_that_cannot_fit_in_memory_is_refused(flags):
    with pytest.raises(ValueError, match="times --options must be at most"):
        compare.Args.parse(["--out", "unused", *flags.split()])


def test_another_kind_of_network_is_refused_before_a_folder_is_made(tmp_path):
    with pytest.raises(ValueError, match="trained for --game classic, not 101"):
        tiny(tmp_path / "run", "--start", str(expert_path()))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("partners_share", "opponents"), [(0.0, 3), (1.0, 2)])
def test_until_the_hand_ends_an_option_brings_only_the_new_penalties(partners_share, opponents):
    args = compare.Args(out="unused", opponents=("random",), partners_share=partners_share)
    collector = compare.Collector(args, ValueNetwork.from_weights(read_start("expert", "101")))
    transitions = collector.transitions(np.random.default_rng(0))
    _, points, goes_on, _ = map(np.concatenate, zip(*transitions, strict=True))
    tried = ~np.isnan(points)
    penalties = points[tried & goes_on] * opponents / 101
    assert penalties == pytest.approx(penalties.round())
    assert {0, 1} <= set(penalties.round()) <= set(range(-3, opponents + 1))
    # Random players seldom open, and a random partner halves the edge.
    assert points[tried & ~goes_on].mean() > (25 if partners_share else 50)


def test_the_loss_ignores_absent_options_and_discounts_what_a_turn_shares():
    def loss(points):
        values = torch.zeros(1, 3)
        batch = values, torch.tensor([points]) * POINTS, torch.tensor([[0, 1, 1]]), values + 1
        return compare.td_loss(lambda features: features, batch).item()

    assert loss([0.0, -1.0, np.nan]) == 0
    assert loss([1.0, -2.0, np.nan]) == 2
    assert loss([1.0, 0.0, np.nan]) == pytest.approx(compare.SHARED_ERROR_WEIGHT)


def test_search_teaches_a_wider_network_that_keeps_its_values_and_resumes(tmp_path):
    tiny(tmp_path, "--start", "expert", "--worlds", "2", "--width", "160")
    compare.main(["--out", str(tmp_path), "--resume", "--steps", "120"])
    assert ValueNetwork.from_weights(read_start(str(tmp_path), "101")).hidden_widths == (160, 80)
    assert load(tmp_path / "agent.safetensors", "101").values is not None


def test_search_teaches_what_roll_out_finds():
    """The trainer's batches and `roll_out` are two ways to the same estimate."""
    games, rng, expert = Games(8, 3, game="101"), np.random.default_rng(0), load_expert("101")
    while (games.packed["discards"] < 14).any():
        games = games[~games.over]
        games.play(expert.act(games.views(), rng))
    views = games[~games.over].views()
    views = views[views.action_mask.sum(axis=1) > 1]
    options = list_options(views.packed)
    first_options = options.sequences[np.searchsorted(options.view_rows, range(len(views)))]
    args = compare.Args(out="unused", worlds=300)
    collector = compare.Collector(args, ValueNetwork.from_weights(read_start("expert", "101")))
    taught = collector.search(views, first_options, np.ones((len(views), 1), bool), rng)[:, 0]

    assert np.ptp(taught) > 60
    for view, sequence, points in zip(views, first_options, taught, strict=True):
        move = tuple(sequence[sequence != NO_ACTION].tolist())
        found = 101 * roll_out(view, [move], 300, rng, leaf=expert.values).payoffs[0]
        settled = compare.points_so_far(Games.sample(view, 1, rng), [view.seat])[0]
        error = found.std() * np.sqrt(2 / 300)
        assert points == pytest.approx(found.mean() - settled, abs=4 * error + 0.1)


def test_search_tells_the_beliefs_who_sits_where(monkeypatch):
    told, sample = {}, compare.sample_worlds

    def spy(view, count, rng, players):
        told[view.seat] = [getattr(player, "name", player) for player in players]
        return sample(view, count, rng, players)

    monkeypatch.setattr(compare, "sample_worlds", spy)
    args = compare.Args(out="unused", opponents=("easy", "normal", "hard"), worlds=2, tables=4)
    transitions = next(
        compare.Collector(args, ValueNetwork()).transitions(np.random.default_rng(0))
    )
    assert told[1] == ["hard", "expert", "easy", "normal"]
    assert not transitions.continues.any()
