"""Several runs, summed up as one row and one curve."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

from agents.benchmark import benchmark
from agents.trained import expert_path
from train import seeds, selfplay
from train.common.evaluation import Evaluator, Score

TINY = "--tables 8 --rollout 8 --batch-size 32 --steps 128 --checkpoint-every 64 --eval-deals 2"


def tiny(folder, more):
    selfplay.main([*TINY.split(), *more.split(), "--out", str(folder)])


def last_row(capsys):
    cells = re.split(r"(?<!\\)\|", capsys.readouterr().out.splitlines()[-1])[1:-1]
    return [cell.strip() for cell in cells]


@pytest.fixture(scope="module")
def three_seeds(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("seed") for _ in range(3)]
    for seed, folder in enumerate(folders):
        tiny(folder, f"--seed {seed} --eval-against easy")
        if seed == 2:  # So short a training never wins, and the row should have a spread.
            shutil.copy(expert_path(), folder / "agent.safetensors")
    return folders


def test_seeds_become_one_row_and_one_curve(three_seeds, tmp_path, capsys):
    flags = ["--deals", "25", "--name", "a|b", "--chart", str(tmp_path / "seeds.svg")]
    seeds.main([*map(str, three_seeds), *flags])
    results = [benchmark(run / "agent.safetensors", "easy", deals=25) for run in three_seeds]
    rates = [result.win_rate for result in results]
    mean, spread = np.mean(rates), 4.303 * np.std(rates, ddof=1) / 3**0.5
    luck = np.mean([result.win_rate_ci[1] - result.win_rate for result in results])
    assert spread > mean > 0
    interval = f"{mean:.2%} (0.00% to {mean + np.hypot(spread, luck):.2%})"
    assert last_row(capsys)[:4] == [r"a\|b", "3", "128", interval]
    assert "95% interval over 3 seeds" in (tmp_path / "seeds.svg").read_text("utf-8")


def test_an_earlier_chart_is_kept(three_seeds, tmp_path):
    earlier = b"\x89PNG\r\n\x1a\n an earlier chart"
    (tmp_path / "seeds.png").write_bytes(earlier)
    seeds.main([*map(str, three_seeds), "--deals", "2", "--chart", str(tmp_path / "seeds.png")])
    assert (tmp_path / "seeds.old-1.png").read_bytes() == earlier
    assert (tmp_path / "seeds.png").read_bytes() != earlier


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


def test_runs_that_score_alike_keep_the_interval_of_their_deals():
    score = Score("wins", 0.25, 0.24, 0.27)
    mean = seeds.mean_curve([{0: score}] * 3)[0]
    assert (mean.value, mean.low, mean.high) == pytest.approx((0.25, 0.24, 0.27))


def test_warm_starts_are_told_as_they_were_trained(tmp_path, monkeypatch, capsys):
    scores = iter([Score("wins", 0.3, 0.29, 0.31), Score("wins", 0.2, 0.19, 0.21)] * 2)
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: next(scores))
    for seed in "01":
        tiny(tmp_path / seed, f"--start expert --steps 10 --seed {seed}")
    seeds.main([str(tmp_path / "0"), str(tmp_path / "1"), "--deals", "25"])
    name, _, steps, interval, _, _, start, kept = last_row(capsys)
    assert (name, steps, start, kept) == ("tile", "64", "expert", "0")
    result = benchmark("expert", "hard", deals=25)
    assert interval == "{:.2%} ({:.2%} to {:.2%})".format(result.win_rate, *result.win_rate_ci)
