import numpy as np
import pytest

torch = pytest.importorskip("torch")

from agents.okey101.expert.network import POINTS  # noqa: E402
from agents.trained import EXPERT_WEIGHTS, load  # noqa: E402
from train import compare  # noqa: E402

TINY = "--tables 8 --batch-size 32 --steps 60 --checkpoint-every 60 --eval-deals 2"


def tiny(folder, *more):
    compare.main([*TINY.split(), *more, "--out", str(folder)])


def test_a_run_makes_an_agent_for_101_and_resumes(tmp_path):
    tiny(tmp_path, "--start", "expert", "--opponents", "normal", "hard", "expert")
    made = len(list(tmp_path.glob("checkpoints/step_*")))
    compare.main(["--out", str(tmp_path), "--resume", "--steps", "300"])
    assert len(list(tmp_path.glob("checkpoints/step_*"))) > made
    assert load(tmp_path / "agent.safetensors", "101").game == "101"


def test_another_kind_of_network_is_refused_before_a_folder_is_made(tmp_path):
    with pytest.raises(ValueError, match="did not make its network"):
        tiny(tmp_path / "run", "--start", str(EXPERT_WEIGHTS))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("partners_share", "opponents"), [(0.0, 3), (1.0, 2)])
def test_until_the_hand_ends_an_option_brings_only_the_new_penalties(partners_share, opponents):
    args = compare.Args(out="unused", opponents=("random",), partners_share=partners_share)
    lessons = compare.Practice(
        args, compare.Judgement("expert"), np.random.default_rng(0)
    ).lessons()
    _, points, goes_on, _ = map(np.concatenate, zip(*lessons, strict=True))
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
        return compare.lesson_loss(lambda features: features, batch).item()

    assert loss([0.0, -1.0, np.nan]) == 0
    assert loss([1.0, -2.0, np.nan]) == 2
    assert loss([1.0, 0.0, np.nan]) == pytest.approx(compare.SHARED_WEIGHT)
