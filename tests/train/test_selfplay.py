import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from agents.benchmark import benchmark
from agents.trained import EXPERT_WEIGHTS, load
from benchmarks import workloads
from okey_env import Games, make_agent
from okey_env.rules.variant import Variant
from train import best_response, seeds, selfplay
from train.networks.critic import Critic
from train.networks.factory import make_actor
from train.runs.evaluation import Score
from train.runs.pool import LEARNER, OpponentPool

TINY = "--tables 8 --rollout 8 --batch-size 32 --steps 128 --checkpoint-every 64 --eval-deals 2"


def tiny(folder, more="", script=selfplay):
    script.main([*TINY.split(), *more.split(), "--out", str(folder)])


def test_each_seat_is_credited_with_its_own_reward():
    """Seats 2 and 3 move, seat 3 wins, and then seat 0 opens the next hand."""
    seats, ended = np.array([[2], [3], [0], [1]]), np.array([[False], [True], [False]])
    rewards, values = np.zeros((3, 1, 4)), np.zeros((4, 1, 4))
    rewards[1, 0] = [-1, -2, -3, 6]
    values[1, 0] = [4, 0, 0, 0]  # Seat 3 expects 4.
    values[3, 0] = [0, 0, 0, 7]  # Seat 1 expects 7 for the seat before it.
    args = selfplay.Args(out="unused", gamma=0.5, gae_lambda=0.5)
    assert selfplay.gae(args, values, seats, rewards, ended)[:, 0].tolist() == [
        [-3 / 4, 4 / 2 + 2 / 4, -1 / 4, -2 / 4],
        [2, -1, -2, -3],
        [3.5, 0, 0, 0],
    ]


@pytest.mark.slow
def test_it_learns_from_nothing_and_resumes(tmp_path):
    flags = [
        "--preset",
        "quick",
        "--tables",
        "256",
        "--rollout",
        "8",
        "--batch-size",
        "256",
        "--eval-deals",
        "20",
    ]
    selfplay.main([*flags, "--steps", "20000", "--out", str(tmp_path)])
    selfplay.main(["--resume", "--steps", "60000", "--out", str(tmp_path)])
    first, *_, last = sorted(tmp_path.glob("checkpoints/step_*"))
    before, after = (benchmark(path, "hard", deals=150).win_rate_ci for path in (first, last))
    assert before[1] < 0.1 < after[0]


@pytest.mark.slow
def test_a_teacher_is_copied_in_101(tmp_path):
    flags = "--game 101 --partners --teacher hard --teaching 100 --width 8 --learning-rate 0.02"
    tiny(tmp_path, f"{flags} --tables 64 --steps 4096 --checkpoint-every 4096")
    views = Games(200, seed=1, game="101").views()
    taught = make_agent("hard", "101").act(views, np.random.default_rng(0))
    before, after = (
        torch.nn.functional.cross_entropy(
            torch.tensor(load(path, "101").logits(views)), torch.tensor(taught)
        )
        for path in sorted(tmp_path.glob("checkpoints/step_*"))
    )
    assert after < 0.8 * before


@pytest.mark.parametrize("partners", [False, True])
def test_the_pool_leaves_the_learner_a_seat_or_a_side(partners):
    args = selfplay.Args(
        out="unused",
        tables=2000,
        variant=Variant(partners=partners),
        opponents=("hard", "easy"),
        pool_share=0.5,
    )
    pool = OpponentPool(args)
    pool.seat(np.ones(2000, bool), np.random.default_rng(0))
    seated = np.stack([pool.movers(np.full(2000, seat)) for seat in range(4)], 1)
    assert (seated == LEARNER).any(1).all()
    assert (seated[:, :2] == seated[:, 2:]).all() == partners
    for player in (0, 1):
        assert (seated == player).mean() == pytest.approx(1 / 8 if partners else 3 / 16, abs=0.02)


def test_only_the_learners_own_moves_are_learnt_from():
    asked = []

    def bot(view):
        asked.append(view)
        return view.legal_actions[-1]

    args = selfplay.Args(out="unused", tables=16, rollout=16, pool_share=1, opponents=("hard",))
    tables = selfplay.Collector(args.completed(), make_actor("tile"), torch.device("cpu"))
    tables.pool._players = [make_agent(bot)]
    tables.reset(0)
    moves, _, positions = tables.rollout(Critic(tables.seen.critic_inputs.shape[1]), teaching=False)
    assert (len(moves.actions), len(asked), len(positions.returns)) == (64, 192, 256)


def test_the_pool_holds_the_latest_checkpoints(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr("train.runs.pool.load", lambda *a: loaded.append(a[0]) or load(*a))
    tiny(tmp_path, "--pool-share 0.5 --pool 2 --opponents easy --checkpoint-every 16")
    saved = sorted(tmp_path.glob("checkpoints/step_*"))
    assert len(saved) > 3
    assert loaded[-2:] == saved[:-3:-1]


def test_actions_are_sampled_by_their_probabilities_and_never_when_masked():
    torch.manual_seed(0)
    logits = torch.tensor([9.0, 1, 2, 5, 3, 9]).log().expand(20_000, -1)
    illegal = torch.tensor([True, False, False, True, False, True])
    counts = selfplay.sample(selfplay.masked_log_probs(logits, illegal))[:, 0].bincount(minlength=6)
    assert not counts[illegal].any()
    assert (counts[~illegal] / 20_000).tolist() == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.015)


def test_threads_change_nothing_in_a_rollout():
    def rollout(threads):
        learner = selfplay.Learner(
            selfplay.Args.parse(["--out", "x", "--tables", "520", "--rollout", "8"])
        )
        learner.collector = selfplay.Collector(
            replace(learner.args, threads=threads), learner.actor, "cpu"
        )
        moves, advantages, positions = learner.collector.rollout(learner.critic, teaching=False)
        return *moves, advantages, *positions

    assert all(map(torch.equal, rollout(1), rollout(2)))


@pytest.fixture(scope="module")
def experts_rollout():
    flags = "--out x --start expert --tables 64 --batch-size 2048"
    learner = selfplay.Learner(selfplay.Args.parse(flags.split()))
    return learner, *learner.collector.rollout(learner.critic, teaching=False)


def test_skipping_sure_moves_changes_neither_the_gradient_nor_the_logs(experts_rollout):
    learner, *rollout = experts_rollout
    sizes, gradients, logs = [], [], []
    for skip_sure in (False, True):
        [batch] = selfplay.minibatches(learner.args, *rollout, skip_sure)
        terms = selfplay.ppo_terms(learner.args, learner.actor, learner.critic, *batch)
        parts = torch.autograd.grad(terms["policy_loss"], list(learner.actor.parameters()))
        sizes.append(len(batch[0].actions))
        gradients.append(torch.cat([part.flatten() for part in parts]))
        logs.append({name: term.item() for name, term in terms.items() if name != "teacher_loss"})
    assert sizes[1] < 0.8 * sizes[0]
    assert (gradients[1] - gradients[0]).norm() < 0.01 * gradients[0].norm()
    assert logs[1] == pytest.approx(logs[0], abs=1e-3)


def test_no_minibatch_is_empty_though_every_move_was_sure(experts_rollout):
    learner, moves, *rest = experts_rollout
    sure = moves._replace(log_probs=torch.zeros_like(moves.log_probs))
    batches = selfplay.minibatches(replace(learner.args, batch_size=512), sure, *rest, True)
    assert [(len(batch[0].actions), len(batch[2].returns)) for batch in batches] == [(1, 512)] * 4


def test_the_speed_benchmark_counts_the_decisions_of_an_update(monkeypatch):
    monkeypatch.setitem(selfplay.Args.presets["quick"]["classic"], "tables", 4)
    assert workloads.training_decisions()() == 4 * 32


def test_a_best_response_reports_the_low_end_of_its_edge(tmp_path, capsys):
    tiny(tmp_path, "--against easy --start expert --test-deals 50", best_response)
    result = benchmark(tmp_path / "agent.safetensors", "easy", deals=50)
    said = capsys.readouterr().out
    assert "wins against easy" in said
    assert f"easy can be exploited by at least {100 * result.edge_ci[0]:.2f}" in said
    weak = benchmark("easy", "hard", deals=50)
    assert best_response.verdict(weak).endswith("hard was not shown exploitable.")


@pytest.fixture(scope="module")
def three_seeds(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("seed") for _ in range(3)]
    for seed, folder in enumerate(folders):
        tiny(folder, f"--seed {seed} --eval-against easy")
        if seed == 2:  # So short a training never wins, and the row should have a spread.
            shutil.copy(EXPERT_WEIGHTS, folder / "agent.safetensors")
    return folders


def test_seeds_become_one_row_and_one_curve(three_seeds, tmp_path, capsys):
    flags = ["--deals", "25", "--name", "a|b", "--chart", str(tmp_path / "seeds.svg")]
    seeds.main([*map(str, three_seeds), *flags])
    rates = [benchmark(run / "agent.safetensors", "easy", deals=25).win_rate for run in three_seeds]
    mean, margin = np.mean(rates), 4.303 * np.std(rates, ddof=1) / 3**0.5
    assert margin > mean > 0
    row = re.split(r"(?<!\\)\|", capsys.readouterr().out.splitlines()[2])[1:-1]
    interval = f" {mean:.2%} (0.00% to {mean + margin:.2%}) "
    assert row[:4] == [r" a\|b ", " 3 ", " 128 ", interval]
    assert "95% interval over 3 seeds" in (tmp_path / "seeds.svg").read_text("utf-8")


def test_curves_are_averaged_between_checkpoints():
    def curve(**values):
        return {int(k[1:]): Score("points", v, v, v, is_share=False) for k, v in values.items()}

    mean = seeds.mean_curve([curve(_0=0, _10=4, _20=6), curve(_0=2, _20=10)])
    assert [score.value for score in mean.values()] == [1, 5, 8]
    assert mean[10].high == pytest.approx(5 + 12.706)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"seed": 0}, "both have --seed 0"),
        ({"entropy": 0.5}, "differ in --entropy"),
        ({"steps": 999}, "is not finished"),
    ],
)
def test_runs_that_are_no_repeats_are_refused(three_seeds, tmp_path, setting, cause):
    other = Path(shutil.copytree(three_seeds[1], tmp_path / "other"))
    config = json.loads((other / "config.json").read_text("ascii"))
    config["args"] |= setting
    (other / "config.json").write_text(json.dumps(config), "ascii")
    with pytest.raises(ValueError, match=cause):
        seeds.main([str(three_seeds[0]), str(other)])
