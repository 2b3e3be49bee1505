import ctypes
import runpy
import signal
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import Mock

import pytest

from agents.commands import exit_status, interruptible
from agents.commands.process import uninterrupted
from okey_env import make_agent

ROOT = Path(__file__).parents[3]
TINY = "--out run --tables 2 --rollout 2 --steps 4 --eval-deals 2"


def test_an_interrupt_that_lands_in_a_c_callback_is_not_lost(capfd):
    def compile_for_long():
        with interruptible():
            ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
            for _ in range(1000):
                time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt):
        compile_for_long()
    assert capfd.readouterr().err == ""


def test_a_stop_waits_for_the_end_of_an_uninterrupted_block():
    done = []

    def work():
        with uninterrupted():
            signal.raise_signal(signal.SIGTERM)
            done.append("inside")
        done.append("after")

    assert (exit_status(work), done) == (130, ["inside"])


@pytest.mark.parametrize(
    ("failure", "status", "said"),
    [
        (None, 0, ""),
        (OSError(28, "No space left", "a.json"), 2, "error: cannot use a.json: No space left\n"),
        (KeyboardInterrupt("Go on with --resume."), 130, "\nStopped. Go on with --resume.\n"),
    ],
)
def test_a_failure_is_a_status_and_one_line(capsys, failure, status, said):
    assert (exit_status(Mock(side_effect=failure)), capsys.readouterr().err) == (status, said)


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        ("play/__main__.py", "--screenshot table.png"),
        pytest.param(
            "train/ppo.py",
            TINY,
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
        runpy.run_path(str(ROOT / script), run_name="__main__")
    signal.signal(signal.SIGINT, interrupt)
    assert (stop.value.code, capsys.readouterr().err) == (0, "")
    assert sys.modules.pop("bot_here")


@pytest.mark.parametrize("spec", ["mybot.py", "mybot.py:bot", "bots/mybot.py"])
def test_a_source_file_as_a_spec_is_told_the_right_form(spec):
    with pytest.raises(ValueError, match="as mybot:FUNCTION"):
        make_agent(spec)
