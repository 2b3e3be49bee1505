from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from agents.benchmark import benchmark
from agents.okey101.expert.features import WIDTH_WITHOUT_HABITS as WIDTH
from agents.okey101.expert.options import list_options
from agents.trained import load
from benchmarks import workloads
from okey_env import Games, make_agent
from okey_env.engine.rules.variant import Variant
from train import best_response, selfplay
from train.common import rollouts
from train.common.pool import LEARNER, OpponentPool
from train.networks.actor import masked_log_probs, sample_actions
from train.networks.critic import Critic
from train.networks.factory import make_actor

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
    args = rollouts.RolloutSettings(length=3, gamma=0.5, gae_lambda=0.5)
    assert rollouts.gae(args, values, seats, rewards, ended)[:, 0].tolist() == [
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
    flags = "--network grid "
    flags += "--game 101 --partners --teacher hard --teaching 100 --width 8 --learning-rate 0.02"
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


@pytest.mark.slow
def test_turn_learns_101_from_nothing(tmp_path):
    selfplay.main(
        ["--game", "101", "--steps", "150000", "--eval-deals", "2", "--out", str(tmp_path)]
    )
    first, *_, last = sorted(tmp_path.glob("checkpoints/step_*"))
    before, after = (benchmark(path, "hard", game="101", deals=400) for path in (first, last))
    assert before.points_a_hand_ci[1] < after.points_a_hand_ci[0]


def test_a_warm_start_from_the_101_expert_keeps_its_play(tmp_path):
    flags = "--game 101 --start expert --tables 64 --steps 8192 --eval-deals 2"
    selfplay.main([*flags.split(), "--out", str(tmp_path)])
    views, rng = Games(300, seed=1, game="101").views(), np.random.default_rng(0)
    last = load(max(tmp_path.glob("checkpoints/step_*")), "101")
    expert = make_agent("expert", "101")
    assert not np.array_equal(last.logits(views), expert.logits(views))
    assert (last.act(views, rng) == expert.act(views, rng)).mean() > 0.9


@pytest.mark.parametrize("partners", [False, True])
def test_the_pool_leaves_the_learner_a_seat_or_a_side(partners):
    pool = OpponentPool(Variant(partners=partners), 2000, 0.5, ("hard", "easy"), 8)
    pool.assign_seats(np.ones(2000, bool), np.random.default_rng(0))
    seated = np.stack([pool.players_at(np.full(2000, seat)) for seat in range(4)], 1)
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
    tables = selfplay.make_collector(
        args.with_game_defaults(), make_actor("tile"), torch.device("cpu")
    )
    tables.pool._players = [make_agent(bot)]
    tables.reset(0)
    moves, _, positions = tables.rollout(
        Critic(tables.prepared.critic_inputs.shape[1]), asks_teacher=False
    )
    assert (len(moves.actions), len(asked), len(positions.returns)) == (64, 192, 256)


def test_the_critic_is_told_the_option_that_each_seat_chose_last_in_this_hand():
    learner = selfplay.Learner(
        selfplay.Args.parse(["--out", "x", "--game", "101", "--start", "expert", "--tables", "8"])
    )
    collector = learner.collector
    collector.settings = collector.settings._replace(length=1)
    discards = new_hands = 0
    for _ in range(100):
        options, movers = list_options(collector.envs.views().packed), collector.seats
        moves, *_ = collector.rollout(learner.critic, asks_teacher=False)
        told = collector.prepared.critic_inputs[:, -4 * WIDTH :].reshape(8, 4, WIDTH)
        for row, view in enumerate(collector.envs.views()):
            action, own = int(moves.actions[row]), options.view_rows == row
            if not (view.history or view.melds):
                new_hands += 1
                assert not told[row].any()
            elif action < 53 and own.sum() > 1:
                discards += 1
                place = (movers[row] - view.seat) % 4
                chosen = options.features[own & (options.sequences[:, 0] == action), :WIDTH]
                assert (chosen == told[row, place]).all(1).any()
    assert discards > 100
    assert new_hands >= 4


def test_the_pool_holds_the_latest_checkpoints(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr("train.common.pool.load", lambda *a: loaded.append(a[0]) or load(*a))
    tiny(tmp_path, "--pool-share 0.5 --pool 2 --opponents easy --checkpoint-every 16")
    saved = sorted(tmp_path.glob("checkpoints/step_*"))
    assert len(saved) > 3
    assert loaded[-2:] == saved[:-3:-1]


def test_actions_are_sampled_by_their_probabilities_and_never_when_masked():
    torch.manual_seed(0)
    logits = torch.tensor([9.0, 1, 2, 5, 3, 9]).log().expand(20_000, -1)
    illegal = torch.tensor([True, False, False, True, False, True])
    counts = sample_actions(masked_log_probs(logits, illegal))[:, 0].bincount(minlength=6)
    assert not counts[illegal].any()
    assert (counts[~illegal] / 20_000).tolist() == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.015)


def test_threads_change_nothing_in_a_rollout():
    def rollout(threads):
        learner = selfplay.Learner(
            selfplay.Args.parse(["--out", "x", "--tables", "520", "--rollout", "8"])
        )
        learner.collector = selfplay.make_collector(
            replace(learner.args, threads=threads), learner.actor, "cpu"
        )
        moves, advantages, positions = learner.collector.rollout(learner.critic, asks_teacher=False)
        return *moves, advantages, *positions

    assert all(map(torch.equal, rollout(1), rollout(2)))


@pytest.fixture(scope="module")
def experts_rollout():
    flags = "--out x --start expert --tables 64 --batch-size 2048"
    learner = selfplay.Learner(selfplay.Args.parse(flags.split()))
    return learner, learner.collector.rollout(learner.critic, asks_teacher=False)


def test_skipping_sure_moves_changes_neither_the_gradient_nor_the_logs(experts_rollout):
    learner, rollout = experts_rollout
    sizes, gradients, logs = [], [], []
    unsure = selfplay.rows_to_learn_from(learner.args, rollout.moves, has_teacher=False)
    for rows in (torch.arange(len(rollout.advantages)), unsure):
        [batch] = selfplay.minibatches(learner.args, rollout, rows)
        share = len(rows) / len(rollout.advantages)
        terms = selfplay.ppo_terms(learner.args, learner.actor, learner.critic, batch, share)
        parts = torch.autograd.grad(terms["policy_loss"], list(learner.actor.parameters()))
        sizes.append(len(batch[0].actions))
        gradients.append(torch.cat([part.flatten() for part in parts]))
        logs.append({name: term.item() for name, term in terms.items() if name != "teacher_loss"})
    assert sizes[1] < 0.8 * sizes[0]
    assert (gradients[1] - gradients[0]).norm() < 0.01 * gradients[0].norm()
    assert logs[1] == pytest.approx(logs[0], abs=1e-3)


def test_no_minibatch_is_empty_though_every_move_was_sure(experts_rollout):
    learner, rollout = experts_rollout
    args = replace(learner.args, batch_size=512)
    sure = rollout.moves._replace(log_probs=torch.zeros_like(rollout.moves.log_probs))
    rows = selfplay.rows_to_learn_from(args, sure, has_teacher=False)
    batches = selfplay.minibatches(args, rollout, rows)
    assert [(len(batch[0].actions), len(batch[2].returns)) for batch in batches] == [(1, 512)] * 4


def test_the_speed_benchmark_counts_the_decisions_of_an_update(monkeypatch):
    monkeypatch.setattr(selfplay.Args, "_other_defaults_that_hold", lambda _: {"tables": 4})
    assert workloads.training_decisions()() == 4 * 32


def test_a_best_response_reports_the_low_end_of_its_edge(tmp_path, capsys):
    tiny(tmp_path, "--against easy --start expert --test-deals 50", best_response)
    result = benchmark(tmp_path / "agent.safetensors", "easy", deals=50)
    said = capsys.readouterr().out
    assert "wins against easy" in said
    assert f"easy can be exploited by at least {100 * result.edge_ci[0]:.2f}" in said
    weak = benchmark("easy", "hard", deals=50)
    assert best_response.verdict(weak).endswith("hard was not shown exploitable.")
