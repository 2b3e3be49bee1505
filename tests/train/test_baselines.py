"""The command that repeats a baseline, at a small size."""

import re
from pathlib import Path

import pytest

pytest.importorskip("torch")

from train import baselines

TINY = "--tables 8 --rollout 8 --steps 64 --eval-deals 2"


@pytest.fixture
def tiny_baselines(monkeypatch):
    for task, baseline in baselines.BASELINES.items():
        tiny = baselines.Baseline(f"{baseline.flags} {TINY}", test_deals=2)
        monkeypatch.setitem(baselines.BASELINES, task, tiny)


@pytest.mark.parametrize("task", baselines.BASELINES)
def test_a_task_gives_its_row_and_the_same_row_again(tmp_path, capsys, tiny_baselines, task):
    rows = []
    for _ in range(2):
        baselines.main([task, "--seeds", "2", "--out", str(tmp_path)])
        rows.append(capsys.readouterr().out.splitlines()[-1])
    assert rows[0] == rows[1]
    assert f"{task} | 2 | 64 |" in rows[0].replace("\\", "")
    assert (tmp_path / "seeds.png").exists()


def test_another_tasks_runs_are_not_taken_for_this_ones(tmp_path, tiny_baselines):
    baselines.train_seed(baselines.BASELINES["classic-partners"], 0, tmp_path / "seed-0")
    with pytest.raises(ValueError, match="is not of this baseline"):
        baselines.main(["classic", "--out", str(tmp_path)])


def test_the_manual_gives_each_baselines_flags():
    manual = (Path(__file__).parents[2] / "docs" / "baselines.md").read_text("utf-8")
    rows = re.findall(r"^\| `([\w-]+)` \| `(--[^`]*)` \| ([\d,]+) \|", manual, re.M)
    found = {task: (flags, int(deals.replace(",", ""))) for task, flags, deals in rows}
    assert found == baselines.BASELINES
