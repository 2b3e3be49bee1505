"""What every command owes its user."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

SAMPLES = (Path(__file__).parent / "samples").glob("public_surface*.json")
FLAGS = [json.loads(sample.read_text())["flags"] for sample in SAMPLES]
SCRIPTS = ("ppo", "imitate", "forecast", "selfplay", "best_response", "seeds", "compare")
TRAINING = [f"train.{name}" for name in SCRIPTS] if find_spec("torch") else []
BENCHMARKS = [f"benchmarks.{name}" for name in ("speed", "growth", "scaling", "soak", "frame")]
COMMANDS = [
    "play",
    "agents.benchmark",
    "agents.advise",
    "agents.record",
    "train.export",
    *TRAINING,
    *BENCHMARKS,
]


def run(command, *flags):
    env = os.environ | {"LC_ALL": "C", "SDL_VIDEODRIVER": "dummy"}
    line = [sys.executable, "-m", command, *flags]
    return subprocess.run(line, capture_output=True, encoding="utf-8", env=env)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_every_pinned_flag_and_a_bad_flag_gets_no_traceback(command):
    helped, refused = run(command, "--help"), run(command, "--no-such-flag")
    assert (helped.returncode, refused.returncode) == (0, 2)
    assert "example" in helped.stdout.lower()
    pinned = {flag for release in FLAGS for flag in release.get(command, "").split()}
    assert pinned <= set(re.findall(r"--[a-z-]+", helped.stdout))
    assert "error:" in refused.stderr
    assert "Traceback" not in refused.stderr
