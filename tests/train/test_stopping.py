"""However a training ends, its finished updates are kept."""

import errno
import json
import os
import signal
import subprocess
import sys

import pytest

pytest.importorskip("torch")

from okey_env import AgentError
from okey_env.util.commands.process import exit_status
from train import imitate, ppo, selfplay
from train.common.logs import Logs
from train.common.run import DivergedError, Run
from train.common.trainer_state import read_trainer

# Each has five updates of 64 steps, and no checkpoint between the first and the last.
TINY = {selfplay: "--rollout 8", ppo: "--rollout 8", imitate: ""}
FULL_DISK = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def flags(folder, script=selfplay):
    words = f"--tables 8 --batch-size 64 --steps 320 --eval-deals 2 {TINY[script]}".split()
    return [*words, "--out", str(folder)]


def after_step(monkeypatch, step, event):
    """Have something happen once, when the update that reaches a step is over."""
    advance = Run.advance

    def advance_and_then(run, *args):
        made_checkpoint = advance(run, *args)
        if run.step == step:
            event()
        return made_checkpoint

    monkeypatch.setattr(Run, "advance", advance_and_then)


def raising(error):
    def fail(*_):
        raise error

    return fail


def saved_step(folder):
    return read_trainer(folder / "checkpoints" / "trainer.safetensors").history.step


def assert_resumes_to_the_end(folder, script=selfplay):
    script.main(["--out", str(folder), "--resume"])
    rows = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    assert [row["step"] for row in rows] == [0, 64, 128, 192, 256, 320]


@pytest.mark.parametrize("script", TINY)
@pytest.mark.parametrize("stop", STOPS)
def test_a_signal_keeps_every_finished_update(tmp_path, monkeypatch, capsys, script, stop):
    after_step(monkeypatch, 128, lambda: signal.raise_signal(stop))
    outer = signal.signal(stop, signal.default_int_handler)  # The tests may run under nohup.
    try:
        assert exit_status(lambda: script.main(flags(tmp_path, script))) == 130
    finally:
        signal.signal(stop, outer)
    assert "--resume continues from step 128." in capsys.readouterr().err
    assert saved_step(tmp_path) == 128
    assert_resumes_to_the_end(tmp_path, script)


@pytest.mark.parametrize("error", [BrokenPipeError(), MemoryError(), AgentError("a bot failed")])
def test_a_failure_keeps_every_finished_update(tmp_path, monkeypatch, error):
    after_step(monkeypatch, 128, raising(error))
    with pytest.raises(type(error)):
        selfplay.main(flags(tmp_path))
    assert saved_step(tmp_path) == 128


def test_weights_that_diverged_do_not_replace_the_last_save(tmp_path, monkeypatch):
    after_step(monkeypatch, 128, raising(DivergedError()))
    with pytest.raises(DivergedError):
        selfplay.main(flags(tmp_path))
    assert saved_step(tmp_path) == 0


def test_a_full_disk_keeps_the_last_timed_save(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:

        def fill_the_disk():
            with (tmp_path / "metrics.jsonl").open("a") as file:
                file.write('{"step": 19')
            patch.setattr(Logs, "write", raising(FULL_DISK))
            patch.setattr(os, "fsync", raising(FULL_DISK))

        patch.setattr("train.common.run.SECONDS_BETWEEN_SAVES", 0)
        after_step(patch, 128, fill_the_disk)
        with pytest.raises(OSError, match=FULL_DISK.strerror):
            selfplay.main(flags(tmp_path))
    assert saved_step(tmp_path) == 128
    assert_resumes_to_the_end(tmp_path)


def test_a_stopped_run_gives_its_agent_when_resumed_with_fewer_steps(tmp_path, monkeypatch):
    after_step(monkeypatch, 128, raising(KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        selfplay.main(flags(tmp_path))
    selfplay.main(["--out", str(tmp_path), "--resume", "--steps", "1"])
    first, last = (path.read_bytes() for path in sorted(tmp_path.glob("checkpoints/step_*")))
    assert (tmp_path / "agent.safetensors").read_bytes() == last != first


@pytest.mark.slow
def test_a_run_whose_output_nobody_reads_goes_on_to_its_end(tmp_path):
    command = [sys.executable, "-m", "train.selfplay", *flags(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, saved_step(tmp_path)) == (0, 320)
