import subprocess
import sys

import pytest

WITHOUT_TORCH = """
import runpy, sys
sys.modules["torch"] = None
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def without_torch(*arguments):
    command = [sys.executable, "-c", WITHOUT_TORCH, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "script", ["selfplay", "ppo", "imitate", "forecast", "best_response", "seeds", "compare"]
)
def test_without_the_extra_a_script_says_what_to_install(script, tmp_path):
    done = without_torch(f"train/{script}.py", "--out", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Training needs torch")
    assert '-m pip install -e ".[train]"' in done.stderr


def test_exporting_needs_no_extra():
    assert "python train/export.py model.zip" in without_torch("train/export.py", "--help").stdout
