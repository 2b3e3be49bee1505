"""The tutorial's own network and commands, at a small size."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("onnxscript")
pytest.importorskip("onnxruntime")

from agents.benchmark.command import command as benchmark
from okey_env import okey101

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
TINY = "--tables 8 --rollout 8 --steps 16 --eval-deals 2"
SMALL = {
    "imitate": "--tables 8 --batch-size 8 --steps 8 --eval-deals 2",
    "selfplay": TINY,
    "seeds": "--deals 2",
    "best_response": f"{TINY} --test-deals 2",
}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.M | re.S)


def run(line):
    match line.split():
        case ["python", "-m", "agents.benchmark", *flags]:
            assert benchmark([*flags, "--deals", "2"]) == 0
        case ["python", "-m", "play", *flags]:
            env = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(ROOT)}
            window = [sys.executable, "-m", "play", *flags, "--screenshot", "table.png"]
            subprocess.run(window, env=env, check=True)
        case ["python", path, *flags]:
            script = Path(path).stem
            import_module(f"train.{script}").main([*flags, *SMALL[script].split()])
        case _:
            pytest.fail(f"cannot run {line}")


def test_the_whole_road(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("mine.py").write_text(*blocks("python"), "utf-8")
    lines = "".join(blocks("sh")).splitlines()
    for line in lines:
        run(line)
    run(f"{lines[0]} --resume")
    del sys.modules["mine"]

    said = capsys.readouterr().out
    assert "| mine:Network | 2 | 64 |" in said
    assert "The edge over runs/mine-0/agent.onnx is" in said
    assert "The run has done its 64 steps" in said
    assert all(
        Path(name).read_bytes().startswith(b"\x89PNG") for name in ("table.png", "seeds.png")
    )
    assert not Path("runs/mine-0/agent.safetensors").exists()
    assert re.search(r"^Kept .* as runs.mine-101.agent\.onnx$", said, re.M)


def test_the_manual_decodes_the_history_of_101():
    manual = (ROOT / "docs" / "okey101.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| (\d+) \| (\d+) \|", manual, re.M)
    games = okey101.Games(20, seed=0)
    games.play_out("normal")
    seen, numbers = games.observe("history"), {}
    for name, *figures in rows:
        start, size, divisor = map(int, figures)
        assert okey101.HISTORY_SLICES[name] == slice(start, start + size)
        numbers[name] = (divisor * seen[:, start : start + size]).round(3)
        assert set(numbers[name].flat) <= set(range(divisor + 1))
    assert numbers.keys() == okey101.HISTORY_SLICES.keys() - okey101.SLICES.keys()
    for row, game in enumerate(games):
        verbs = [move.split()[0] for move in game.transcript]
        codes = [{"lay": 2, "add": 3, "swap": 4}.get(verb) for verb in verbs]
        moves, turns = numbers["laid_moves"][row], numbers["laid_turns"][row]
        discards = np.cumsum(
            [not c and v not in ("draw", "take") for c, v in zip(codes, verbs, strict=True)]
        )
        assert moves[moves > 1].tolist() == [code for code in codes if code]
        assert (turns[moves > 1] - 1).tolist() == discards[np.flatnonzero(codes)].tolist()
