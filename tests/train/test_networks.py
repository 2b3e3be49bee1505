from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from plain_players import views_of_hands, winning_deal

from agents.classic.position import Position
from agents.networks.agent import TrainedAgent
from agents.networks.grid import plan_of
from agents.networks.network import NEVER
from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.options import list_options
from okey_env import DECLARE, DRAW, TAKE, Game, Games, Views, make_agent
from okey_env.engine.rules.notation import FACE_NAMES
from okey_env.observation import SLICES, STATE_SLICES, observe
from okey_env.sb3 import OkeyVecEnv
from okey_env.selfplay import SelfPlayEnv
from train.common.start import read_start
from train.networks.actor import imitation_loss, masked_log_probs
from train.networks.factory import actor_from, make_actor
from train.networks.policy import ActorAndCritic, Preprocessed
from train.networks.privileged import Hidden, privileged_class
from train.networks.turn import POLICY_MARK, ValueNetwork
from train.teacher import Teacher, Widening, worth_widening

SAMPLES = Path(__file__).parents[1] / "samples"
ACTORS = {
    "tile": {"network": "tile"},
    "mlp": {"network": "mlp"},
    "expert": None,
    "grid": {"network": "grid", "width": 48},
    "grid on tiles": {"network": "grid", "observation": "tiles"},
    "grid on tiles for 101": {"network": "grid", "width": 8, "game": "101", "observation": "tiles"},
    "mlp on history": {"network": "mlp", "observation": "history"},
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
        scores = actor(torch.from_numpy(actor.prepare(observations, views))).numpy()
    in_numpy = TrainedAgent(actor.weights().build()).logits(views)
    assert np.isneginf(in_numpy[~legal]).all()
    np.testing.assert_allclose(in_numpy[legal], scores[legal], atol=1e-3)

    scores = np.where(legal, scores, -np.inf)
    chosen = TrainedAgent(actor.weights().build()).act(views, np.random.default_rng(0))
    second, best = np.sort(scores)[:, -2:].T
    clear = best - second > 1e-5  # Two tiles that are alike in every way tie.
    assert clear.mean() > 0.8
    assert (chosen == scores.argmax(1))[clear].all()
    assert (scores[np.arange(len(views)), chosen] >= best - 1e-5).all()


@pytest.mark.parametrize("start", ["expert", None])
def test_numpy_values_a_turns_options_as_torch_does(start):
    torch.manual_seed(0)
    network = (
        ValueNetwork.from_weights(read_start(start, "101")) if start else ValueNetwork((8, 8, 4))
    )
    views = views_of("101")
    options = list_options(views.packed, network.lookahead)
    expected = np.full(views.action_mask.shape, -np.inf)
    np.maximum.at(
        expected,
        (options.view_rows, options.sequences[:, 0]),
        network.expected_points(options.features),
    )
    logits = TrainedAgent(ValueNetwork.from_weights(network.freeze()).freeze().build()).logits(
        views
    )
    begun = np.isfinite(expected)
    assert begun.any(1)[views.action_mask.sum(1) > 1].all()
    valued = begun & (begun.sum(1, keepdims=True) > 1)  # A player values nothing without a choice.
    assert valued.sum() > 500
    np.testing.assert_allclose(2 * logits[valued], expected[valued], atol=1e-3)  # Points a logit.
    assert (logits[~begun] <= NEVER).all()


@pytest.mark.parametrize(
    ("sample", "width", "inputs", "hidden_widths"),
    [
        ("weights-turn-v1", 8, 76, (8,)),
        ("weights-turn-116-v1", 0, WIDTH, (96, 48)),
        ("weights-turn-116-v1", 128, WIDTH, (128, 64)),
    ],
)
def test_a_grown_network_keeps_its_values(sample, width, inputs, hidden_widths):
    earlier = ValueNetwork.from_weights(read_start(str(SAMPLES / f"{sample}.safetensors"), "101"))
    grown = earlier.grown(width)
    assert (grown.input_width, grown.hidden_widths) == (inputs, hidden_widths)
    features = list_options(views_of("101").packed).features
    np.testing.assert_allclose(
        grown.expected_points(features), earlier.expected_points(features), atol=1e-3
    )


def test_the_new_units_of_a_grown_network_learn():
    network = ValueNetwork((8, 4)).grown(64)
    features = torch.from_numpy(list_options(views_of("101").packed).features)
    new_units = network.layers[0].weight[8:].detach().clone()
    optimizer = torch.optim.SGD(network.parameters(), lr=0.1)
    for _ in range(3):
        optimizer.zero_grad()
        (network(features) - 1).square().mean().backward()
        optimizer.step()
    assert (network.layers[0].weight[8:] != new_units).any(dim=1).float().mean() > 0.5


def turn_log_probs(actor, views):
    logits = actor(torch.from_numpy(actor.prepare(None, views)))
    return masked_log_probs(logits, torch.from_numpy(views.action_mask == 0))


@pytest.mark.parametrize("start", ["expert", str(SAMPLES / "weights-turn-v1.safetensors")])
def test_an_action_has_the_chance_of_the_options_that_it_begins(start):
    weights, views = read_start(start, "101"), views_of("101")
    network = ValueNetwork.from_weights(weights)
    options = list_options(views.packed, network.lookahead)
    logits = torch.tensor(network.expected_points(options.features) / 2)
    expected = (views.action_mask * (views.action_mask.sum(1, keepdims=True) == 1)).astype(float)
    for row in np.flatnonzero(views.action_mask.sum(1) > 1):
        own = options.view_rows == row
        np.add.at(expected[row], options.sequences[own, 0], logits[own].softmax(0).numpy())
    found = turn_log_probs(actor_from(weights), views).exp().detach()
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_turn_policy_is_stored_to_play_as_its_start_and_is_marked():
    expert, views = read_start("expert", "101"), views_of("101")
    stored = actor_from(actor_from(expert).freeze()).freeze()
    assert stored.tensors.keys() - expert.tensors.keys() == {POLICY_MARK}
    before, after = (TrainedAgent(each.build()).logits(views) for each in (expert, stored))
    np.testing.assert_allclose(after, before, atol=1e-3)
    assert TrainedAgent(stored.build()).values is None
    with pytest.raises(ValueError, match="trained as a policy, so its outputs are not points"):
        ValueNetwork.from_weights(stored)


def test_a_move_without_a_choice_lists_no_options_and_teaches_nothing(monkeypatch):
    listed = []
    monkeypatch.setattr(
        "train.networks.turn.list_options",
        lambda packed, *a, **k: listed.append(len(packed)) or list_options(packed, *a, **k),
    )
    actor, views = make_actor("turn", game="101"), views_of("101")
    forced = views[views.action_mask.sum(1) == 1]
    only_actions = torch.from_numpy(forced.action_mask.argmax(1)[:, None])
    loss = imitation_loss(turn_log_probs(actor, forced), only_actions)
    loss.backward()
    assert (len(forced) > 20, listed, loss.item()) == (True, [0], 0)
    assert not any(weights.grad.any() for weights in actor.parameters())


def test_a_teachers_action_that_begins_no_option_is_not_learnt_from():
    logits = torch.tensor([[0.0, 0.0, NEVER]] * 2, requires_grad=True)
    loss = imitation_loss(logits.log_softmax(1), torch.tensor([[0], [2]]))
    loss.backward()
    assert loss.item() == pytest.approx(np.log(2) / 2)
    assert logits.grad.any(1).tolist() == [True, False]


@pytest.mark.parametrize("network", ["tile", "grid", "mlp", "turn"])
def test_hidden_tiles_reach_the_critic_and_never_the_actor(network):
    actor = make_actor(network, game="101" if network == "turn" else "classic")
    tables = OkeyVecEnv(8, game=actor.game, observation=actor.observation)
    inputs = torch.from_numpy(Preprocessed(tables, actor, privileged=True).reset())
    others = inputs.clone()
    others[:, actor.input_width :] = others[:, actor.input_width :].roll(1, 0)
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
    envs, privileged = SelfPlayEnv(3), privileged_class("classic")("classic", 3)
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
    inputs = torch.rand(3, actor.input_width)

    def gap(faces):
        order, moved = torch.cat([faces.flatten(), torch.tensor([52])]), inputs.clone()
        planes = moved[:, : 53 * actor.plan.planes].view(3, -1, 53)
        planes.copy_(planes[..., order].clone())
        return (actor(moved) - actor(inputs)[:, [*order, 53, 54, 55]]).abs().max()

    faces = torch.arange(52).view(4, 13)
    assert gap(faces[[2, 0, 3, 1]]) < 1e-5 < 1e-3 < gap(faces[:, torch.randperm(13)])


def test_the_grid_knows_the_faces_that_each_action_lays():
    melds, checked = plan_of("101", "analysis").melds, set()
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
    logits, guesses = actor.forward_with_aux(torch.zeros(2, actor.input_width, device="meta"))
    assert logits.device.type == guesses.device.type == "meta"


def test_the_teacher_plays_on_for_an_okey_finish_when_the_wait_is_wide():
    tiles = "B1 B2 B3 B4 Y4 Y5 Y6 K7 K8 K9 R13 Y13 B13 R9 K2"  # Under R8, R9 is the okey.
    game = Game(deal=winning_deal(tiles))
    assert make_agent("hard").choose(game.view()) == DECLARE
    assert Teacher().choose(game.view()) == game.view().discard_action("K2")
    assert Teacher().choose(Game(deal=winning_deal()).view()) == DECLARE


def test_no_wait_is_widened_for_a_turn_that_will_not_come():
    assert [worth_widening(1, 4, 6, stock_size) for stock_size in (4, 3)] == [True, False]


def test_the_teacher_widens_its_wait_exactly_when_the_coachs_counts_say_so():
    views, rng = views_of_hands(40), np.random.default_rng(0)
    views = views[make_agent("hard").act(views, rng) == DRAW]
    taken = (Widening().act(views, rng) == TAKE).tolist()
    assert sum(taken) > 5
    for view, takes in zip(views, taken, strict=True):
        position = Position.of(view)
        now, after = position.waiting(), position.after_taking().discards()[0]
        assert takes == worth_widening(now.distance, now.helping, after.helping, view.stock_size)
