"""What every command owes its user."""

import json
import os
import re
import runpy
import signal
import subprocess
import sys
import tomllib
from collections import namedtuple
from importlib.util import find_spec
from pathlib import Path

import pytest

FLAGS = tomllib.loads(Path(__file__).with_name("documented.toml").read_text())["flags"]
SCRIPTS = ("ppo", "imitate", "forecast", "selfplay", "best_response", "seeds", "compare")
SCRIPTS += ("beliefs", "export")
TRAINING = [f"train.{name}" for name in SCRIPTS] if find_spec("torch") else []
BENCHMARKS = [f"benchmarks.{name}" for name in ("speed", "growth", "scaling", "soak", "frame")]
COMMANDS = [
    "play",
    "agents.benchmark",
    "agents.advise",
    "agents.record",
    *BENCHMARKS,
    *TRAINING,  # These come last, since they import torch.
]


# One interpreter for them all, since starting one costs more than any help does.
RUN_EACH = """
import contextlib, io, json, runpy, sys

def run(command, flag):
    sys.argv, out, err = [command, flag], io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            runpy.run_module(command, run_name="__main__", alter_sys=True)
        except SystemExit as stop:
            return stop.code, out.getvalue(), err.getvalue(), "torch" in sys.modules

print(json.dumps({c: [run(c, "--help"), run(c, "--no-such-flag")] for c in sys.argv[1:]}))
"""
Run = namedtuple("Run", "returncode stdout stderr imported_torch")


@pytest.fixture(scope="module")
def runs():
    env = os.environ | {"LC_ALL": "C", "SDL_VIDEODRIVER": "dummy"}
    line = [sys.executable, "-c", RUN_EACH, *COMMANDS]
    found = json.loads(subprocess.check_output(line, env=env).splitlines()[-1])
    return {command: [Run(*run) for run in both] for command, both in found.items()}


def test_only_the_training_scripts_import_torch_for_their_help(runs):
    waiting = {command for command, (helped, _) in runs.items() if helped.imported_torch}
    assert waiting <= set(TRAINING)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_every_pinned_flag_and_a_bad_flag_gets_no_traceback(runs, command):
    helped, refused = runs[command]
    assert (helped.returncode, refused.returncode) == (0, 2)
    assert "example" in helped.stdout.lower()
    pinned = set(FLAGS.get(command, "").split())
    assert pinned <= set(re.findall(r"--[a-z-]+", helped.stdout))
    assert "error:" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        ("play/__main__.py", "--screenshot table.png"),
        pytest.param(
            "train/ppo.py",
            "--out run --tables 2 --rollout 2 --steps 4 --eval-deals 2",
            marks=pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra"),
        ),
    ],
)
def test_a_bot_in_the_working_folder_is_found(tmp_path, monkeypatch, capsys, script, flags):
    """As with the `okey` script, or a script run by its path: the folder is not on the path."""
    (tmp_path / "bot_here.py").write_text("def bot(view):\n    return view.legal_actions[0]\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if Path(folder).is_absolute()])
    monkeypatch.setattr(sys, "argv", [script, *flags.split(), "--opponents", "bot_here:bot"])
    interrupt = signal.getsignal(signal.SIGINT)
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(Path(__file__).parents[1] / script), run_name="__main__")
    signal.signal(signal.SIGINT, interrupt)
    assert (stop.value.code, capsys.readouterr().err) == (0, "")
    assert sys.modules.pop("bot_here")
