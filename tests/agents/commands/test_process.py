import ctypes
import signal
import time
from unittest.mock import Mock

import pytest

from agents.commands import exit_status, interruptible
from agents.commands.process import uninterrupted
from okey_env import make_agent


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


@pytest.mark.parametrize("spec", ["mybot.py", "mybot.py:bot", "bots/mybot.py"])
def test_a_source_file_as_a_spec_is_told_the_right_form(spec):
    with pytest.raises(ValueError, match="as mybot:FUNCTION"):
        make_agent(spec)
