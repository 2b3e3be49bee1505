import ctypes
import os
import signal
import sys
import time
from unittest.mock import Mock

import pytest

from okey_env import make_agent
from okey_env.util.commands.process import exit_status, interruptible, uninterrupted

posix = pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP and terminals")


@pytest.fixture
def hangup():
    """SIGHUP as a terminal's job has it, even if the tests run under nohup."""
    outer = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield signal.SIGHUP
    signal.signal(signal.SIGHUP, outer)


@posix
def test_a_closed_terminal_stops_the_work_and_its_second_signal_spares_the_saving(hangup):
    done = []

    def work():
        try:
            signal.raise_signal(hangup)
            done.append("went on")
        finally:
            signal.raise_signal(hangup)
            done.append("saved")

    assert (exit_status(work), done) == (130, ["saved"])
    assert signal.getsignal(hangup) == signal.SIG_DFL


@posix
def test_under_nohup_a_closed_terminal_stops_nothing(hangup):
    signal.signal(hangup, signal.SIG_IGN)
    assert exit_status(lambda: signal.raise_signal(hangup)) == 0


@pytest.mark.parametrize("connect", ["pipe", pytest.param("openpty", marks=posix)])
@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_the_work_outlives_the_reader_of_its_messages(monkeypatch, connect, name):
    reader, writer = getattr(os, connect)()
    done = []

    def work():
        os.close(reader)
        print("progress", file=getattr(sys, name), flush=True)
        done.append("all")

    with os.fdopen(writer, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, name, stream)
        assert (exit_status(work), done) == (0, ["all"])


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
