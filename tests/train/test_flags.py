"""The scripts as commands: their flags, and their errors of one line."""

import re
import shlex
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from okey_env.engine.rules.variant import Variant
from okey_env.util.commands.process import exit_status

ROOT = Path(__file__).parents[2]
TRAINERS = ["selfplay", "ppo", "imitate", "forecast", "best_response", "compare"]
SCRIPTS = [*TRAINERS, "seeds", "export", "baselines"]
needs_the_extra = pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")

WITHOUT_TORCH = """
import runpy, sys

sys.modules["torch"] = None
for script in sys.argv[1:]:
    try:
        runpy.run_path(f"train/{script}.py", run_name="__main__")
    except SystemExit as stop:
        print(stop.code)
"""


def parse(script, line):
    return import_module(f"train.{script}").Args.parse(shlex.split(line))


def test_without_the_extra_each_script_says_in_one_line_what_to_install():
    command = [sys.executable, "-c", WITHOUT_TORCH, *SCRIPTS]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.stdout.split() == ["2"] * len(SCRIPTS)
    assert len(done.stderr.splitlines()) == len(SCRIPTS)
    for line in done.stderr.splitlines():
        assert re.match(
            r"error: training needs (torch|tyro)\. .*-m pip install -e .*\[train]", line
        )


@needs_the_extra
@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [
        *((script, "101 b --no-such-flag", "--no-such-flag") for script in SCRIPTS),
        ("selfplay", "--out x --steps", "Missing value for argument '--steps'"),
        ("selfplay", "--out x --steps many", "--steps: could not convert"),
        ("selfplay", "--out x --steps 2.5", "--steps: 2.5 is not a whole number"),
        ("selfplay", "--out x --steps inf", "--steps: inf is not a whole number"),
        ("selfplay", "--out x --steps 0", "--steps must be a whole number from 1 to"),
        ("selfplay", "--out x --device tpu", "invalid choice 'tpu' for argument '--device'"),
        ("selfplay", "--out x --game 101 --rule opening=5", "opening"),
        ("selfplay", "--steps 5", "give --out FOLDER"),
        ("imitate", "--out x --records", "--records needs at least one value"),
        ("forecast", "--out x --game 101", "invalid choice '101' for argument '--game'"),
        ("best_response", "--out x --pool 3", "--pool"),
        ("export", "model.zip", "WEIGHTS"),
        ("baselines", "chess --out x", "invalid choice 'chess'"),
        ("seeds", "run", "give at least two runs"),
    ],
)
def test_a_bad_flag_is_one_line_that_names_it(tmp_path, monkeypatch, capsys, script, flags, cause):
    main = import_module(f"train.{script}").main
    monkeypatch.chdir(tmp_path)
    assert exit_status(lambda: main(flags.split())) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("error: ")
    assert cause in line
    assert not list(tmp_path.iterdir())


@needs_the_extra
def test_given_flags_override_a_games_defaults_even_with_the_fields_own_value():
    args = parse(
        "selfplay",
        "--out x --steps 2e6 --preset quick --game 101 --tables=1024 --partners"
        " --rule opening=81 --rule=swaps=any",
    )
    assert (args.steps, args.tables, args.eval_deals) == (2_000_000, 1024, 400)
    assert (args.network, args.reward) == ("turn", "points")
    assert args.variant == Variant("101", partners=True, opening=81, swaps="any")


@needs_the_extra
@pytest.mark.parametrize("script", ["selfplay", "ppo", "best_response"])
def test_a_warm_start_learns_more_gently_and_the_help_says_so(script, capsys):
    lines = ("", "--start expert", "--start expert --game 101")
    cold, warm, warm_101 = (parse(script, f"--out x {line}").learning_rate for line in lines)
    assert cold > warm > warm_101
    with pytest.raises(SystemExit):
        parse(script, "--help")
    said = " ".join(capsys.readouterr().out.split())
    assert f"With --game 101 --start, the defaults are --learning-rate {warm_101}" in said


@needs_the_extra
@pytest.mark.parametrize("script", TRAINERS)
def test_by_default_a_run_has_ten_checkpoints_after_its_start(script):
    for line in ("--out x", "--out x --steps 50000"):
        args = parse(script, line)
        assert args.steps == 10 * args.checkpoint_interval


@needs_the_extra
@pytest.mark.parametrize("sample", ["run-selfplay-101-v1", "run-house-rules-v2"])
def test_todays_defaults_change_nothing_in_a_stored_run(sample):
    folder = ROOT / "tests/samples" / sample
    args = parse("selfplay", f"--out {shlex.quote(str(folder))} --game 101 --preset quick --resume")
    assert (args.network, args.learning_rate, args.gae_lambda) == ("grid", 0.001, 0.9)
    assert (args.steps, args.checkpoint_interval) == (64, 1_000_000)


@needs_the_extra
def test_resuming_takes_the_stored_flags_and_refuses_a_default_that_differs():
    resume = f"--out {shlex.quote(str(ROOT / 'tests/samples/run-house-rules-v2'))} --resume"
    args = parse("selfplay", f"{resume} --steps 1e3 --tables 8 --partners")
    assert (args.steps, args.width, args.variant.opening) == (1000, 2, 81)
    for flags, had in [("--tables 1024", "--tables 8"), ("--game classic", "--game 101")]:
        with pytest.raises(ValueError, match=f"the run has {had}, which cannot change"):
            parse("selfplay", f"{resume} {flags}")


@needs_the_extra
def test_every_training_command_in_the_manual_and_the_help_is_understood():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("train/*.py")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    commands = re.findall(rf"python train/({'|'.join(TRAINERS)})\.py ([^`\n]*--out [^`\n]*)", text)
    new_runs = [(script, flags) for script, flags in commands if "--resume" not in flags]
    assert len(new_runs) > 30
    for script, flags in new_runs:
        assert parse(script, flags).out.startswith("runs/")
