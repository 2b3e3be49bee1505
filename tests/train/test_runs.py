"""Tiny trainings, run as a researcher would run them."""

import io
import json
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import gymnasium as gym
import pytest
from shell_words import quoted

pytest.importorskip("torch")

import torch
from plain_players import views_of_hands
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from torch.utils.tensorboard import SummaryWriter

from agents.benchmark import benchmark
from agents.networks.agent import TrainedAgent
from agents.networks.paired import one_of_pair
from agents.trained import expert_path, load, read_weights
from okey_env.engine.rules.variant import Variant
from okey_env.util.files.formats import FormatError
from train import best_response, forecast, imitate, ppo, selfplay
from train.common import run as run_module
from train.common.config import Config, write_config
from train.common.evaluation import Evaluator, Score
from train.common.script import run_command
from train.common.start import read_start
from train.common.trainer_state import read_trainer
from train.networks.factory import make_actor

SAMPLES = Path(__file__).parents[1] / "samples"
TINY = "--tables 8 --rollout 4 --batch-size 32 --steps 64 --checkpoint-every 32 --eval-deals 2"


def tiny(folder, more=""):
    ppo.main([*TINY.split(), *shlex.split(more), "--out", str(folder)])


def steps_of(folder):
    return [int(path.stem[5:]) for path in sorted(folder.glob("checkpoints/step_*"))]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(folder, *flags):
    command = [sys.executable, "train/ppo.py", "--out", folder, *flags]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    )


def checkpoint_lines(process):
    return (line for line in process.stdout if line.startswith("step "))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="a child cannot be sent Ctrl-C there")
def test_a_run_survives_ctrl_c_and_a_kill_and_learns(tmp_path, charts):
    flags = "--preset quick --steps 65536 --checkpoint-every 8192 --tables 128 --batch-size 256"
    folder, agent = tmp_path / "koşu 1", tmp_path / "koşu 1" / "agent.safetensors"
    with start(folder, *flags.split(), "--eval-deals", "50") as first:
        checkpoints = checkpoint_lines(first)
        assert next(checkpoints).startswith("step 0: wins against hard")
        assert next(checkpoints).startswith("step 8,192: wins against hard")
        for flags in (["--resume"], ["--overwrite"]):
            with pytest.raises(OSError, match="another command is writing it"):
                ppo.main(["--out", str(folder), *flags])
        first.send_signal(signal.SIGINT)
        assert first.wait() == 130
        assert first.stderr.read().split()[:2] == ["Stopped.", "--resume"]
    with start(folder, "--resume") as second:
        assert not next(checkpoint_lines(second)).startswith(("step 0", "step 8,192"))
        second.kill()
    ppo.main(["--out", str(folder), "--resume"])

    assert steps_of(folder) == list(range(0, 65537, 8192))
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert list(folder.glob("tensorboard/events.*"))
    untrained = benchmark(TrainedAgent(make_actor("tile").weights().build()), "hard", deals=250)
    assert untrained.win_rate_ci[1] < 0.15 < benchmark(agent, "hard", deals=250).win_rate_ci[0]
    env = gym.make("okey_env:Okey-v0", opponents=agent, seat=3)
    assert env.reset(seed=0)[1]["action_mask"].sum() == 2


EARLIER = "an earlier checkpoint (step 32), and not the last checkpoint (step 64),"


@pytest.mark.parametrize(
    ("rates", "kept", "said"),
    [
        (
            [10, 30, 20],
            32,
            EARLIER,
        ),
        (
            [30, 30, 20],
            32,
            EARLIER,
        ),
        ([53.1, 53, 52.95], 64, "the last checkpoint (step 64)"),
        ([30, 20, 29], 64, "the last checkpoint (step 64)"),
        ([30, 20, 25], 0, "the start (step 0), and not the last checkpoint (step 64),"),
        # Each is within the noise of the one before it, but the last is not of the first.
        (
            [30, 28, 26],
            32,
            EARLIER,
        ),
    ],
)
def test_a_later_checkpoint_is_kept_unless_an_earlier_is_shown_to_be_better(
    tmp_path, monkeypatch, capsys, rates, kept, said
):
    scores = (Score("points", rate, rate - 1.9, rate + 1.9, is_share=False) for rate in rates)
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: next(scores))
    agent = tmp_path / "agent.safetensors"
    for more in ("", "--resume"):
        tiny(tmp_path, more)
        paths = tmp_path.glob("checkpoints/step_*")
        assert [int(p.stem[5:]) for p in paths if p.read_bytes() == agent.read_bytes()] == [kept]
        assert capsys.readouterr().out.splitlines()[-1] == f"Kept {said} as {agent}"


def test_one_seed_gives_one_agent(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        tiny(tmp_path / name, f"--seed {seed}")
    a, b, c = (sorted(tmp_path.glob(f"{name}/*/step_*"))[-1].read_bytes() for name in "abc")
    assert a == b != c


def test_self_play_seats_frozen_earlier_selves(tmp_path, monkeypatch):
    seated, views = [], views_of_hands(1)
    monkeypatch.setattr(ppo.OkeyVecEnv, "set_opponents", lambda _, agents: seated.append(agents))
    tiny(tmp_path, "--self-play 1 --pool 2 --steps 192")
    selves = [load(path).logits(views).tobytes() for path in sorted(tmp_path.glob("*/step_*"))]
    assert len(set(selves)) == len(seated) + 1 == 7
    ages = {
        now - selves.index(agent.logits(views).tobytes())
        for now, agents in enumerate(seated)
        for agent in agents
    }
    assert ages == {0, 1}


def test_the_stages_feed_each_other(tmp_path):
    common = ["--steps", "1000", "--checkpoint-every", "1000", "--out"]
    forecast.main(["--width", "8", *common, str(tmp_path / "forecast")])
    first, second = (tmp_path / name / "agent.safetensors" for name in ("forecast", "copy"))
    imitate.main(["--start", str(first), "--eval-deals", "2", *common, str(second.parent)])
    tiny(tmp_path / "ppo", f"--start {quoted(second)} --self-play 0.5 --reward points --critic own")
    before, after = (read_weights(p).tensors for p in (first, tmp_path / "ppo/agent.safetensors"))
    unchanged = {name for name in before if (before[name] == after[name]).all()}
    assert unchanged == {name for name in before if name.startswith("forecaster.")} != set()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["agent", "records"])
def test_imitation_learns(tmp_path, source):
    flags = ["--teacher", "normal"]
    if source == "records":
        benchmark("normal", "random", deals=50, split="training", records=tmp_path / "hands.jsonl")
        flags = ["--records", str(tmp_path / "hands.jsonl"), "--player", "normal"]
    imitate.main([*flags, "--steps", "40000", "--eval-deals", "2", "--out", str(tmp_path)])
    assert benchmark(tmp_path / "agent.safetensors", "hard", deals=250).win_rate_ci[0] > 0.15


def test_a_run_is_replaced_only_when_asked(tmp_path):
    tiny(tmp_path, "--network mlp --width 4")
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="pass --resume to continue"):
        tiny(tmp_path)
    with pytest.raises(ValueError, match="unknown agent 'hrad'"):
        tiny(tmp_path, "--overwrite --opponents hrad")
    with pytest.raises(ValueError, match="the run has --seed 0, which cannot change"):
        tiny(tmp_path, "--resume --seed 1")
    with pytest.raises(FormatError, match=r"not made by train\.imitate"):
        imitate.main(["--out", str(tmp_path), "--resume"])
    assert contents(tmp_path) == before
    tiny(tmp_path, "--overwrite --steps 32")
    assert (steps_of(tmp_path), (tmp_path / "notes.txt").read_text()) == ([0, 32], "mine")


def test_overwriting_deletes_only_what_the_run_wrote(tmp_path):
    tiny(tmp_path)
    [old_events] = tmp_path.glob("tensorboard/*")
    names = [
        "agent.onnx",
        "checkpoints/notes.txt",
        "checkpoints/best_1.safetensors",
        "checkpoints/step_0000000064.onnx",
        "checkpoints/step_0000000064 copy.safetensors",
        "checkpoints/kept/step_0000000064.safetensors",
        "tensorboard/events.out.tfevents.1.mine.2.0",
        "tensorboard/mine/plot.png",
    ]
    mine = {tmp_path / name: name.encode() for name in names}
    for path, content in mine.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    tiny(tmp_path, "--overwrite --steps 32")
    assert contents(tmp_path).items() >= mine.items()
    assert not old_events.exists()
    assert not (tmp_path / "checkpoints" / "step_0000000064.safetensors").exists()
    assert read_start(str(tmp_path), "classic").network == "tile"  # Not the stray agent.onnx.


def test_another_programs_files_are_never_replaced(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(ValueError, match="not part of a run"):
        tiny(tmp_path, "--overwrite")
    assert contents(tmp_path) == {tmp_path / "config.json": b"{}"}


@pytest.fixture
def old_run(tmp_path):
    return shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")


def test_a_version_1_run_resumes(old_run):
    ppo.main(["--out", str(old_run), "--resume", "--steps", "96"])
    assert steps_of(old_run) == [0, 32, 64, 96]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"opponents": ["os:abort"]}, "the run uses code, os:abort: give --opponents again"),
        ({"network": "os:abort", "width": 0}, "the run uses code, os:abort: give --network again"),
        ({"tables": "8"}, "--tables must be a whole number"),
        ({"colour": 1}, "unknown setting 'colour'"),
    ],
)
def test_an_edited_configuration_is_checked(old_run, setting, cause):
    config = json.loads((old_run / "config.json").read_text())
    config["args"] |= setting
    (old_run / "config.json").write_text(json.dumps(config))
    with pytest.raises(ValueError, match=cause):
        ppo.main(["--out", str(old_run), "--resume"])


@pytest.mark.parametrize("name", ["network", "start", "player", "records", "teacher", "opponents"])
@pytest.mark.parametrize("spec", ["sent:Thing", "sent.Thing"])
def test_nothing_that_a_stored_run_names_is_imported(tmp_path, monkeypatch, name, spec):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "sent.py").write_text("class Thing: pass", "ascii")
    value = [spec] if name in ("records", "opponents") else spec
    settings = {"records": ["absent"] * (name == "player"), name: value}
    write_config(tmp_path, Config("train.imitate", Variant(), settings))
    with pytest.raises((ValueError, OSError)):
        imitate.main(["--out", str(tmp_path), "--resume"])
    assert sys.modules.pop("sent", None) is None


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored[:-9], "it is damaged"),
        (
            lambda stored: stored[:50_000] + b"\xff" * 99 + stored[50_099:],
            "its numbers do not match",
        ),
    ],
)
def test_a_damaged_checkpoint_is_named(old_run, damage, cause):
    trainer = old_run / "checkpoints" / "trainer.safetensors"
    trainer.write_bytes(damage(trainer.read_bytes()))
    with pytest.raises(FormatError, match=f"trainer.safetensors: {cause}"):
        ppo.main(["--out", str(old_run), "--resume"])


def test_another_runs_checkpoint_is_refused(old_run):
    shutil.copy(SAMPLES / "weights-tile-v1.safetensors", old_run / "agent.safetensors")
    with pytest.raises(FormatError, match=r"cannot resume from .*: it holds another network"):
        ppo.main(["--out", str(old_run), "--resume"])


def test_a_run_that_cannot_go_on_says_why_and_keeps_its_agent(old_run, capsys):
    before = contents(old_run)
    ppo.main(["--out", str(old_run), "--resume"])
    assert "has done its 64 steps: raise --steps" in capsys.readouterr().out
    assert contents(old_run).items() >= before.items()
    shutil.rmtree(old_run / "checkpoints")
    with pytest.raises(ValueError, match=r"cannot resume without .*trainer\.safetensors"):
        ppo.main(["--out", str(old_run), "--resume", "--steps", "96"])
    assert (old_run / "agent.safetensors").read_bytes() == before[old_run / "agent.safetensors"]


def test_resuming_without_the_trainer_never_begins_again_over_checkpoints(old_run):
    (old_run / "agent.safetensors").unlink()
    (old_run / "checkpoints" / "trainer.safetensors").unlink()
    before = contents(old_run)
    with pytest.raises(ValueError, match="cannot resume without"):
        ppo.main(["--out", str(old_run), "--resume"])
    assert contents(old_run) == before


def test_a_stored_run_that_was_stopped_between_checkpoints_resumes(tmp_path):
    run = shutil.copytree(SAMPLES / "run-stopped-v2", tmp_path / "run")
    assert read_trainer(run / "checkpoints" / "trainer.safetensors").history.step == 16
    imitate.main(["--out", str(run), "--resume"])
    rows = map(json.loads, (run / "metrics.jsonl").read_text().splitlines())
    assert [row["step"] for row in rows] == [0, 8, 16, 24, 32]


def test_resuming_needs_neither_the_start_file_nor_old_checkpoints(tmp_path):
    first = shutil.copy(SAMPLES / "weights-tile-v1.safetensors", tmp_path / "first")
    tiny(tmp_path, f"--start {quoted(first)} --self-play 1")
    for path in (first, *tmp_path.glob("checkpoints/step_*")):
        path.unlink()
    ppo.main(["--out", str(tmp_path), "--resume", "--steps", "96"])
    assert steps_of(tmp_path) == [96]


@pytest.mark.parametrize("partners", [False, True])
def test_expert_can_be_trained_on(tmp_path, partners):
    tiny(tmp_path / "run", "--start expert" + " --partners" * partners)
    one_of_pair(read_weights(expert_path()), partners).save(tmp_path / "start")
    first = min(tmp_path.glob("run/checkpoints/step_*"))
    assert first.read_bytes() == (tmp_path / "start").read_bytes()


@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [
        (ppo, "--start expert --width 9", "give --start or --width, not both"),
        (ppo, "--tables 100 --rollout 10 --batch-size 333", "one decision of a rollout"),
        (ppo, "--start expert --observation tiles", "give --start or --observation, not both"),
        (ppo, "--observation tiles", "--observation must be analysis for tile, not tiles"),
        (ppo, "--network turn", "--network must be tile, .*not 'turn'"),
        (ppo, "--game 101 --network tile", "--network must be turn, grid, .*not 'tile'"),
        (
            ppo,
            f"--game 101 --start {quoted(expert_path())}",
            "trained for --game classic, not 101",
        ),
        (selfplay, "--tables 65536 --rollout 4096", "--tables times --rollout must be at most"),
        (selfplay, "--opponents hard", "give --pool-share too"),
        (selfplay, "--pool-share 1 --pool 0", "the pool is empty"),
        (selfplay, "--network mine:Network --width 3", "--width is for the built-in networks"),
        (imitate, "--game 101 --play-on", "a rule of classic Okey"),
        (imitate, "--player expert", "--player picks moves from --records"),
        (imitate, "--teacher hard --records hands", "give --records or --teacher, not both"),
    ],
)
def test_flags_that_cannot_work_together_are_refused(tmp_path, script, flags, cause):
    with pytest.raises(ValueError, match=cause):
        script.main([*shlex.split(flags), "--out", str(tmp_path)])


@pytest.mark.parametrize(
    "flags", ["--steps 0", "--self-play 2", "--learning-rate nan", "--tables 1", "--seed -1"]
)
def test_a_bad_number_is_refused_before_anything_is_written(tmp_path, flags):
    with pytest.raises(ValueError, match=f"{flags.split()[0]} must be a"):
        tiny(tmp_path / "run", flags)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("script", "flag"),
    [
        (ppo, "--eval-against"),
        (ppo, "--start"),
        (selfplay, "--teacher"),
        (imitate, "--records"),
        (forecast, "--opponents"),
        (best_response, "--against"),
    ],
)
@pytest.mark.parametrize("name", ["agent.safetensors", "checkpoints/step_0000000032.safetensors"])
def test_no_script_deletes_an_input(old_run, script, flag, name):
    before = contents(old_run)
    with pytest.raises(ValueError, match="an input of this command"):
        script.main(["--out", str(old_run), "--overwrite", flag, str(old_run / name)])
    assert contents(old_run) == before


def interrupting(monkeypatch, name, at_call):
    """Have Ctrl-C come just before one call of something that a checkpoint does."""
    calls, original = iter(range(1, 99)), getattr(run_module, name)

    def interrupted(*args):
        if next(calls) == at_call:
            raise KeyboardInterrupt
        original(*args)

    monkeypatch.setattr(run_module, name, interrupted)


def logged_steps(folder, tag):
    events = EventAccumulator(str(folder / "tensorboard")).Reload()
    return [event.step for event in events.Tensors(tag)]


@pytest.mark.parametrize("step", ["save_trainer", "write_atomically", "draw_curve"])
def test_ctrl_c_in_the_last_checkpoint_is_made_good(tmp_path, monkeypatch, capsys, step):
    monkeypatch.setattr(run_module, "draw_curve", lambda scores, path: path.write_text(str(scores)))
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: Score("wins", next(rates), 0, 1))
    rates = iter([0.1, 0.2, 0.3, 0.3])
    interrupting(monkeypatch, step, at_call=3)
    with pytest.raises(KeyboardInterrupt):
        tiny(tmp_path)
    stale = (tmp_path / "curve.png").read_bytes()
    assert "step 64" not in capsys.readouterr().out
    tiny(tmp_path, "--resume")
    assert "step 64: wins 30.00%" in capsys.readouterr().out
    assert (tmp_path / "curve.png").read_bytes() != stale
    last = max(tmp_path.glob("checkpoints/step_*"))
    assert (tmp_path / "agent.safetensors").read_bytes() == last.read_bytes()
    assert logged_steps(tmp_path, "validation/wins") == [0, 32, 64]


def test_tensorboard_forgets_the_steps_that_an_old_run_abandoned(old_run):
    with SummaryWriter(old_run / "tensorboard") as old:
        for step in (32, 64, 96, 128):
            old.add_scalar("time/fps", 1.0, step)
    ppo.main(["--out", str(old_run), "--resume", "--steps", "128"])
    assert logged_steps(old_run, "time/fps") == [32, 64, 96, 128]


@pytest.mark.parametrize("script", [ppo, selfplay, imitate, forecast, best_response])
def test_a_gpu_that_is_absent_is_a_clear_error(old_run, monkeypatch, script):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    before = contents(old_run)
    with pytest.raises(ValueError, match="--device cuda cannot be used: this torch"):
        script.main(["--out", str(old_run), "--overwrite", "--device", "cuda"])
    assert contents(old_run) == before


def test_gamma_reaches_maskable_ppo(tmp_path, monkeypatch):
    found = []
    monkeypatch.setattr(ppo.MaskablePPO, "learn", lambda model, *_, **__: found.append(model.gamma))
    tiny(tmp_path, "--gamma 0.97")
    assert found == [0.97]


@pytest.mark.parametrize(("script", "flags"), [(ppo, "--rollout 4"), (imitate, "")])
@pytest.mark.parametrize(
    ("choice", "network", "layer"),
    [("", "turn", "layers.0.weight"), ("--network grid", "grid", "by_kind.0.weight")],
)
def test_ppo_and_imitation_train_101_with_partners(tmp_path, script, flags, choice, network, layer):
    flags += f" {choice}"
    flags += " --game 101 --partners --width 4 --tables 8 --batch-size 32 --steps 64 --eval-deals 2"
    script.main([*shlex.split(flags), "--out", str(tmp_path)])
    first, last = (read_weights(path) for path in sorted(tmp_path.glob("checkpoints/step_*")))
    assert (last.game, last.network) == ("101", network)
    assert (first.tensors[layer] != last.tensors[layer]).any()


def test_a_folder_that_the_output_cannot_spell_does_not_fail_the_run(old_run, monkeypatch, capsys):
    folder, output = (
        old_run.rename(old_run.parent / "koşu"),
        io.TextIOWrapper(io.BytesIO(), "cp1252"),
    )
    monkeypatch.setattr(sys, "argv", ["ppo.py", "--resume", "--out", str(folder)])
    with redirect_stdout(output), pytest.raises(SystemExit) as stop:
        run_command(ppo.main)
    assert (stop.value.code, capsys.readouterr().err) == (0, "")
    assert b"Kept the start (step 0)" in output.buffer.getvalue()


def test_a_stored_self_play_run_of_101_resumes(tmp_path):
    run = shutil.copytree(SAMPLES / "run-selfplay-101-v1", tmp_path / "run")
    selfplay.main(["--out", str(run), "--resume", "--steps", "128"])
    assert steps_of(run) == [0, 64, 128]
