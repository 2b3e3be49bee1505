import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from plain_players import views_of_hands

from agents.benchmark import benchmark
from agents.trained import EXPERT_WEIGHTS, TrainedAgent
from okey_env.observation import observe
from okey_env.sb3 import OkeyVecEnv
from train.networks.choosing import make_actor
from train.networks.policy import SECRETS_WIDTH, ActorAndCritic, Prepared
from train.teacher import Teacher

ACTORS = [("tile", ""), ("mlp", ""), ("tile", str(EXPERT_WEIGHTS))]


@pytest.mark.parametrize(("network", "start"), ACTORS, ids=["tile", "mlp", "expert"])
def test_numpy_chooses_as_torch_does(network, start):
    torch.manual_seed(0)
    actor, views = make_actor(network, start=start), views_of_hands(20)
    observations, legal = observe(views, actor.observation), views.action_mask == 1
    with torch.no_grad():
        scores = actor(torch.from_numpy(actor.prepare(observations))).numpy()
    in_numpy = actor.weights().build().scores(observations)
    np.testing.assert_allclose(in_numpy[legal], scores[legal], atol=1e-3)

    scores = np.where(legal, scores, -np.inf)
    chosen = TrainedAgent(actor.weights()).act(views, np.random.default_rng(0))
    second, best = np.sort(scores)[:, -2:].T
    clear = best - second > 1e-5  # Two tiles that are alike in every way tie.
    assert clear.mean() > 0.8
    assert (chosen == scores.argmax(1))[clear].all()
    assert (scores[np.arange(len(views)), chosen] >= best - 1e-5).all()


@pytest.mark.parametrize("network", ["tile", "mlp"])
def test_hidden_tiles_reach_the_critic_and_never_the_actor(network):
    actor = make_actor(network)
    tables = OkeyVecEnv(8, observation=actor.observation)
    inputs = torch.from_numpy(Prepared(tables, actor, with_secrets=True).reset())
    others = inputs.clone()
    others[:, -SECRETS_WIDTH:] = others[:, -SECRETS_WIDTH:].roll(1, 0)
    networks = ActorAndCritic(actor)
    (scores, value), (other_scores, other_value) = networks(inputs), networks(others)
    assert torch.equal(scores, other_scores)
    assert not torch.equal(value, other_value)


def test_the_teacher_plays_on_for_an_okey_finish_more_often_than_hard():
    teacher, hard = (benchmark(agent, "normal", deals=500) for agent in (Teacher(), "hard"))
    assert teacher.finishes["okey"] > hard.finishes["okey"]
