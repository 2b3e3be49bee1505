"""The Makefile on machines that lack something, with a mock Python that installs nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
lacks() { case "$LACKS" in *"$1"*) true ;; *) false ;; esac; }
case "$*" in
  "-c "*) ! lacks 3.11 ;;
  "-m venv .venv") mkdir -p .venv/bin && ln -s "$PWD/python" .venv/bin/python &&
    ! lacks venv && touch .venv/pip ;;
  "-m pip --version") test -e .venv/pip ;;
  "-m pip install --quiet uv") ln -sf "$PWD/python" .venv/bin/uv ;;
  "pip install"*) ! lacks uv && for last; do :; done && echo "$last" >> log ;;
  "-m pip show"*) test -e .venv/torch ;;
  "-m pip install"*--index-url*) ! lacks index && echo "torch from its index" >> log ;;
  "-m pip install"*+cpu*) ! lacks mirror && echo "torch from a mirror" >> log ;;
  "-m pip install"*torch==*) ! lacks wheel && echo "the ordinary torch" >> log ;;
  "-m pip install"*) test -e .venv/pip && for last; do :; done && echo "$last" >> log ;;
  "-m "*) echo "$2" >> log ;;
esac
"""
TOOLS = ".[pettingzoo,cluster,test]"

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("make"), reason="needs make")


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name, script in {"python": PYTHON, "uname": '#!/bin/sh\necho "$SYSTEM"'}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    def run(*words, lacks="", system="Linux"):
        (tmp_path / "log").write_text("")
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LACKS": lacks, "SYSTEM": system}
        line = ["make", "PYTHON=./python", *words]
        done = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True)
        return (tmp_path / "log").read_text().splitlines(), done.stderr

    return run


@pytest.mark.parametrize(("lacks", "advice"), [("venv", "python3-venv"), ("3.11", "3.11 or later")])
def test_it_says_what_to_install_and_then_recovers(make, lacks, advice):
    steps, said = make("play", lacks=lacks)
    assert (steps, advice in said) == ([], True)
    assert [make("play"), make("play")] == [([".", "play"], ""), (["play"], "")]


def test_an_environment_whose_python_is_gone_is_made_again(make, tmp_path):
    make("test")
    (tmp_path / ".venv/bin/python").unlink()
    (tmp_path / ".venv/bin/python").symlink_to("python3.10")
    assert make("play")[0] == [".", "play"]
    assert make("test")[0][0] == TOOLS


@pytest.mark.parametrize(
    ("words", "machine", "steps"),
    [
        ([], {}, ["torch from a mirror", ".[train]"]),
        ([], {"lacks": "mirror"}, ["torch from its index", ".[train]"]),
        ([], {"lacks": "mirror index"}, [".[onnx]"]),
        (["TORCH=cuda"], {}, ["the ordinary torch", ".[train]"]),
        ([], {"system": "Darwin"}, ["the ordinary torch", ".[train]"]),
        ([], {"system": "Darwin", "lacks": "wheel"}, [".[onnx]"]),
    ],
)
def test_the_tests_run_with_a_cpu_torch_or_with_none(make, words, machine, steps):
    taken, said = make("test", *words, **machine)
    assert taken == [TOOLS, *steps, "pytest"]
    assert ("tests of training are skipped" in said) == (".[train]" not in steps)


def test_pip_installs_what_uv_cannot_reach(make):
    assert make("test", lacks="uv")[0] == [TOOLS, "torch from a mirror", ".[train]", "pytest"]


def test_numba_is_pinned_and_torch_is_not(make, tmp_path):
    make("play")
    pins = (tmp_path / ".venv/pins.txt").read_text()
    assert ("\nnumba==" in pins, "\ntorch" in pins) == (True, False)


def test_a_missing_torch_is_sought_again_and_ones_own_is_left_alone(make, tmp_path):
    make("test", lacks="mirror index")
    (tmp_path / ".venv/torch").touch()
    assert [make("test")[0], make("test")[0]] == [[".[train]", "pytest"], ["pytest"]]
