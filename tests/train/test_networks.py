from functools import cache
from itertools import combinations

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from plain_players import views_of_hands, winning_deal

from agents.classic.position import Position
from agents.classic.widening import worth_widening
from agents.okey101.expert.options import list_options
from agents.trained import TrainedAgent
from agents.trained.grid import plan_of
from agents.trained.network import NEVER
from okey_env import DECLARE, DRAW, TAKE, Game, Games, Views, make_agent
from okey_env.observation import SLICES, STATE_SLICES, observe
from okey_env.rules.notation import FACE_NAMES
from okey_env.sb3 import OkeyVecEnv
from okey_env.selfplay import SelfPlayEnv
from train.networks.factory import actor_from, make_actor
from train.networks.policy import ActorAndCritic, Preprocessed
from train.networks.privileged import Hidden, privileged_of
from train.networks.turn import ValueNetwork
from train.runs.start import read_start
from train.teacher import Teacher, Widening

ACTORS = {
    "tile": {"network": "tile"},
    "mlp": {"network": "mlp"},
    "expert": None,
    "grid": {"network": "grid", "width": 48},
    "grid for 101": {"network": "grid", "width": 8, "game": "101"},
    "mlp for 101": {"network": "mlp", "game": "101"},
}


@cache
def views_of(game):
    if game == "classic":
        return views_of_hands(10)
    games, hard, views = Games(4, seed=0, game=game), make_agent("hard", game), []
    while len(games := games[~games.over]):
        views += games.views()
        games.play(hard.act(games.views(), np.random.default_rng(0)))
    return Views.of(views)


@pytest.mark.parametrize("name", ACTORS)
def test_numpy_chooses_as_torch_does(name):
    torch.manual_seed(0)
    actor = make_actor(**ACTORS[name]) if ACTORS[name] else actor_from(read_start(name, "classic"))
    if "grid" in name:
        torch.nn.init.normal_(actor.numbers)
    views = views_of(actor.game)
    observations, legal = observe(views, actor.observation), views.action_mask == 1
    with torch.no_grad():
        scores = actor(torch.from_numpy(actor.prepare(observations))).numpy()
    in_numpy = TrainedAgent(actor.weights()).logits(views)
    assert np.isneginf(in_numpy[~legal]).all()
    np.testing.assert_allclose(in_numpy[legal], scores[legal], atol=1e-3)

    scores = np.where(legal, scores, -np.inf)
    chosen = TrainedAgent(actor.weights()).act(views, np.random.default_rng(0))
    second, best = np.sort(scores)[:, -2:].T
    clear = best - second > 1e-5  # Two tiles that are alike in every way tie.
    assert clear.mean() > 0.8
    assert (chosen == scores.argmax(1))[clear].all()
    assert (scores[np.arange(len(views)), chosen] >= best - 1e-5).all()


@pytest.mark.parametrize("start", ["expert", None])
def test_numpy_values_a_turns_options_as_torch_does(start):
    torch.manual_seed(0)
    network = ValueNetwork.of(read_start(start, "101")) if start else ValueNetwork((8, 8, 4))
    views = views_of("101")
    options = list_options(views.packed, network.lookahead)
    expected = np.full(views.action_mask.shape, -np.inf)
    np.maximum.at(expected, (options.owners, options.lines[:, 0]), network.points(options.features))
    logits = TrainedAgent(ValueNetwork.of(network.stored()).stored()).logits(views)
    begun = np.isfinite(expected)
    assert begun.any(1)[views.action_mask.sum(1) > 1].all()
    valued = begun & (begun.sum(1, keepdims=True) > 1)  # A player values nothing without a choice.
    assert valued.sum() > 500
    np.testing.assert_allclose(2 * logits[valued], expected[valued], atol=1e-3)  # Points a logit.
    assert (logits[~begun] <= NEVER).all()


@pytest.mark.parametrize("network", ["tile", "grid", "mlp"])
def test_hidden_tiles_reach_the_critic_and_never_the_actor(network):
    actor = make_actor(network)
    tables = OkeyVecEnv(8, observation=actor.observation)
    inputs = torch.from_numpy(Preprocessed(tables, actor, privileged=True).reset())
    others = inputs.clone()
    others[:, actor.inputs :] = others[:, actor.inputs :].roll(1, 0)
    networks = ActorAndCritic(actor, inputs.shape[1])
    (scores, value), (other_scores, other_value) = networks(inputs), networks(others)
    assert torch.equal(scores, other_scores)
    assert not torch.equal(value, other_value)


MELDS = [[13 * c + (n + k) % 13 for k in range(3)] for c in range(4) for n in range(12)]
MELDS += [[13 * c + n for c in colours] for colours in combinations(range(4), 3) for n in range(13)]


def plain_features(state, offered):
    """The classic critic's inputs, as stored critics learnt them, from one row of the state."""
    racks, useful, spare = (
        state[STATE_SLICES[k]].reshape(4, 53) for k in ("racks", "useful", "spare")
    )
    stock, features, melds = state[STATE_SLICES["in_stock"]], [], []
    for place, distance in enumerate(np.rint(8 * state[STATE_SLICES["distances"]])):
        features += [
            *(np.arange(6) == min(distance, 5)),
            6 * useful[place] @ stock / max(1, stock.sum()),
        ]
        features += [useful[place] @ spare[place - 1], spare[place].sum() / 4]
        features += [2 * racks[place, 52], (racks[place] == 1).sum() / 4]
        held = racks[place][MELDS] > 0
        begun, coming = held.sum(1), (stock[MELDS] * ~held).sum(1)
        melds += [
            coming[begun == 1].sum() / 16,
            coming[begun == 2].sum() / 3,
            (begun == 3).sum() / 4,
        ]
    return [*features, offered @ useful[0], *melds]


def test_the_compiled_privileged_features_are_those_of_the_state():
    envs, privileged = SelfPlayEnv(3), privileged_of("classic")("classic", 3)
    (seen, info), normal, rng = envs.reset(seed=0), make_agent("normal"), np.random.default_rng(0)
    for _ in range(100):
        (hidden,) = envs.map_blocks(Hidden)
        found = np.hstack(privileged.features(hidden, seen, info["action_mask"]))
        expected = list(map(plain_features, envs.state(), seen[:, SLICES["offered"]]))
        np.testing.assert_allclose(found, expected, atol=1e-5)
        seen, *_, info = envs.step(normal.act(envs.views(), rng))


def test_the_grid_treats_colours_alike_and_numbers_not():
    torch.manual_seed(0)
    actor = make_actor("grid", 16)
    inputs = torch.rand(3, actor.inputs)

    def gap(faces):
        order, moved = torch.cat([faces.flatten(), torch.tensor([52])]), inputs.clone()
        planes = moved[:, : 53 * actor.plan.planes].view(3, -1, 53)
        planes.copy_(planes[..., order].clone())
        return (actor(moved) - actor(inputs)[:, [*order, 53, 54, 55]]).abs().max()

    faces = torch.arange(52).view(4, 13)
    assert gap(faces[[2, 0, 3, 1]]) < 1e-5 < 1e-3 < gap(faces[:, torch.randperm(13)])


def test_the_grid_knows_the_faces_that_each_action_lays():
    melds, checked = plan_of("101").melds, set()
    for view in views_of("101"):
        for action in view.legal_actions:
            verb, *tiles = view.text_of(action).replace("*", "").split()
            laid = set(tiles) if verb == "lay" and len(tiles) > 2 else set()
            if "J" not in laid:
                assert {FACE_NAMES[face] for face in melds[:, action].nonzero()[0]} == laid
                checked.add((action - 55) // 53)
    assert checked >= set(range(6))


@pytest.mark.parametrize("name", ["tile", "grid", "mlp", "grid for 101"])
def test_no_tensor_is_left_behind_on_the_cpu(name):
    """Torch's "meta" device computes nothing, but it refuses to mix devices as a GPU does."""
    actor = make_actor(**ACTORS[name]).to("meta")
    logits, guesses = actor.forward_with_aux(torch.zeros(2, actor.inputs, device="meta"))
    assert logits.device.type == guesses.device.type == "meta"


def test_the_teacher_plays_on_for_an_okey_finish_when_the_wait_is_wide():
    tiles = "B1 B2 B3 B4 Y4 Y5 Y6 K7 K8 K9 R13 Y13 B13 R9 K2"  # Under R8, R9 is the okey.
    game = Game(deal=winning_deal(tiles))
    assert make_agent("hard").choose(game.view()) == DECLARE
    assert Teacher().choose(game.view()) == game.view().discard_action("K2")
    assert Teacher().choose(Game(deal=winning_deal()).view()) == DECLARE


def test_the_teacher_widens_its_wait_exactly_when_the_coachs_counts_say_so():
    views, rng = views_of_hands(40), np.random.default_rng(0)
    views = views[make_agent("hard").act(views, rng) == DRAW]
    taken = (Widening().act(views, rng) == TAKE).tolist()
    assert sum(taken) > 5
    for view, takes in zip(views, taken, strict=True):
        position = Position.of(view)
        now, after = position.waiting(), position.after_taking().discards()[0]
        assert takes == worth_widening(now.distance, now.helping, after.helping, view.stock_size)
