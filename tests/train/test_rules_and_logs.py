"""What every trainer does alike: it takes every rule, starts from any run, and logs."""

import json
import shlex
import shutil
from codecs import BOM_UTF8
from pathlib import Path

import numpy as np
import pytest
from shell_words import quoted

pytest.importorskip("torch")

from rich.console import Console

from okey_env import Games
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.episodes import Episodes
from okey_env.records import write_records
from train import best_response, compare, forecast, imitate, ppo, seeds, selfplay
from train.common import demonstrations, evaluation
from train.common.config import read_config
from train.common.progress import Progress
from train.common.recent_hands import RecentHands

SAMPLES = Path(__file__).parents[1] / "samples"
HOUSE = Variant("101", partners=True, rising=True, opening=81, feeding_fine=True)
TINY = {
    selfplay: "--rollout 8",
    ppo: "--rollout 8",
    imitate: "",
    best_response: "--rollout 8 --test-deals 2",
    compare: "",
}


def tiny(script, folder, more=""):
    flags = f"--tables 8 --batch-size 32 --steps 32 --eval-deals 2 {TINY[script]} {more}"
    script.main([*shlex.split(flags), "--out", str(folder)])


def rows_of(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("script", TINY)
def test_a_run_trains_and_is_judged_under_its_rules_and_keeps_them(tmp_path, monkeypatch, script):
    played, judged, begin, judge = set(), [], Episodes.__init__, evaluation.benchmark

    def seen(*args, **rules):
        judged.append(Variant.of(**{k: rules[k] for k in rules if k not in ("deals", "split")}))
        return judge(*args, **rules)

    monkeypatch.setattr(Episodes, "__init__", lambda *a: played.add(a[-1].variant) or begin(*a))
    for module in (evaluation, best_response):
        monkeypatch.setattr(module, "benchmark", seen)
    tiny(
        script,
        tmp_path,
        " ".join(HOUSE.flags()) + " --network mlp --width 4" * (script is not compare),
    )
    resume = ["--out", str(tmp_path), "--resume", "--steps", str(rows_of(tmp_path)[-1]["step"] + 1)]
    with pytest.raises(ValueError, match="the run has --rule opening=81, which cannot change"):
        script.main([*resume, "--rule", "opening=101"])
    script.main([*resume, "--rule", "opening=81"])
    assert len(judged) >= 3
    assert set(judged) == played | {read_config(tmp_path).variant} == {HOUSE}
    assert json.loads((tmp_path / "config.json").read_text())["version"] == 2


@pytest.mark.parametrize("script", [*TINY, forecast])
def test_a_rule_that_does_not_exist_or_fit_is_refused_by_name(script):
    with pytest.raises(ValueError, match="opening"):
        script.Args.parse(["--out", "unused", "--rule", "opening=5"])
    if script is not compare:
        with pytest.raises(ValueError, match="rising"):
            script.Args.parse(["--out", "unused", "--rising"])


def test_a_stored_run_with_house_rules_resumes_and_is_no_repeat_of_one_without(tmp_path):
    run = shutil.copytree(SAMPLES / "run-house-rules-v2", tmp_path / "run")
    selfplay.main(["--out", str(run), "--resume", "--steps", "128"])
    assert (read_config(run).variant, rows_of(run)[-1]["step"]) == (HOUSE, 128)
    with pytest.raises(ValueError, match=r"differ in their rules: .*opening=81"):
        seeds.main([str(run), str(SAMPLES / "run-selfplay-101-v1")])


@pytest.mark.parametrize("script", [selfplay, ppo])
def test_each_update_has_one_line_with_ppos_metrics_also_after_a_kill(tmp_path, script):
    tiny(script, tmp_path, "--steps 128 --shaping 0.1 --learning-rate 0.01")
    assert json.loads((tmp_path / "config.json").read_text())["version"] == 2
    with (tmp_path / "metrics.jsonl").open("a") as file:
        file.write('{"step": 192}\n{"step": 2')
    script.main(["--out", str(tmp_path), "--resume", "--steps", "192"])
    first, *rows = rows_of(tmp_path)
    assert [row["step"] for row in (first, *rows)] == [0, 64, 128, 192]
    assert ["validation" in row for row in (first, *rows)] == [True, False, True, True]
    for row in rows:
        assert 0 < row["approx_kl"] < 0.1
        assert 0 <= row["clip_fraction"] < 1
        assert row["explained_variance"] is None or row["explained_variance"] <= 1
        assert row["steps_per_second"] > 0


@pytest.mark.parametrize("script", [selfplay, ppo, imitate, best_response])
def test_the_101_expert_is_a_start_and_its_policy_resumes_but_is_no_value(tmp_path, script):
    teacher = "--teacher search --tables 2 --batch-size 2 --steps 4" if script is imitate else ""
    tiny(script, tmp_path / "run", f"--game 101 --start expert {teacher}")
    steps = rows_of(tmp_path / "run")[-1]["step"]
    script.main(["--out", str(tmp_path / "run"), "--resume", "--steps", str(steps + 1)])
    assert rows_of(tmp_path / "run")[-1]["step"] > steps
    with pytest.raises(ValueError, match="it was trained as a policy"):
        tiny(compare, tmp_path / "values", f"--start {quoted(tmp_path / 'run')}")


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        (ppo, "--start expert --opponents random"),
        (best_response, "--start expert --against random"),
        (imitate, "--opponents random"),
    ],
)
def test_the_logs_tell_how_the_learners_hands_went(tmp_path, script, flags):
    """`random` all but never finishes, and a win pays 1."""
    tiny(script, tmp_path, f"{flags} --steps 999")
    first_update, last = rows_of(tmp_path)[1], rows_of(tmp_path)[-1]
    assert first_update["finish_rate"] in (None, 1)
    assert last["finish_rate"] > 0.7
    assert last["episode_return"] == pytest.approx(last["finish_rate"], abs=0.02)


def test_recent_hands_sum_each_hands_rewards_and_forget_the_oldest(monkeypatch):
    monkeypatch.setattr("train.common.recent_hands.HANDS_KEPT", 2)
    hands, means = RecentHands(), []
    for rewards, dones in [([1, 2], [1, 0]), ([4, 8], [0, 1]), ([16, 32], [1, 0])]:
        hands.add_step(np.array(rewards), np.array(dones, bool), np.array([True, False]))
        means.append(tuple(hands.metrics().values()))
    assert means == [(1, 1), (5.5, 0.5), (15, 0.5)]


def test_the_time_left_counts_checkpoints_and_forgets_a_slow_first_update(monkeypatch, capsys):
    monkeypatch.setattr("train.common.progress.SECONDS_TO_FIRST_LINE", 0)
    progress = Progress(Console(force_terminal=False), total_steps=1000, checkpoint_interval=100)
    progress.count_checkpoint(seconds=3)
    progress.count_update(step=10, steps=10, seconds=60)
    progress.count_update(step=20, steps=10, seconds=1.5)
    assert capsys.readouterr().out == "1% of 1,000 steps; about 1.7 hours left\n"
    assert progress.time_left() == "about 3.0 minutes left"  # 147 s of updates and 30 s of scoring.


@pytest.mark.parametrize("script", [selfplay, imitate])
def test_a_run_folder_starts_another_from_its_best_checkpoint(tmp_path, script):
    tiny(script, tmp_path, f"--start {quoted(SAMPLES / 'run-v1')}")
    best = (SAMPLES / "run-v1" / "agent.safetensors").read_bytes()
    assert (tmp_path / "checkpoints" / "step_0000000000.safetensors").read_bytes() == best


@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [
        (
            compare,
            quoted(SAMPLES / "run-selfplay-101-v1"),
            "grid, which train/selfplay.py trains",
        ),
        (selfplay, f"{quoted(SAMPLES / 'run-v1')} --network grid", "its network is tile, not grid"),
        (ppo, f"{quoted(SAMPLES / 'run-v1')} --game 101", "trained for --game classic, not 101"),
        (ppo, quoted(SAMPLES), "there is no run in"),
    ],
)
def test_a_start_that_does_not_fit_is_refused_with_the_cause(tmp_path, script, flags, cause):
    with pytest.raises(ValueError, match=f"cannot start from .*{cause}"):
        tiny(script, tmp_path / "run", f"--start {flags}")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("game", ["classic", "101"])
def test_too_many_recorded_moves_are_refused_before_any_is_replayed(tmp_path, monkeypatch, game):
    games, paths = Games(2, seed=0, game=game), [tmp_path / "hands.jsonl"]
    games.play_out("hard")
    write_records(*paths, games)
    moves = sum(len(each.transcript) for each in games)
    monkeypatch.setattr(demonstrations, "MAX_RECORDED_MOVES", moves)
    *_, masks, actions = next(
        demonstrations.RecordedMoves(paths, "", game).minibatches(50, 0, "tiles")
    )
    assert masks[range(50), actions].all()
    monkeypatch.setattr(demonstrations, "MAX_RECORDED_MOVES", moves - 1)
    monkeypatch.delattr(demonstrations, "decisions")
    with pytest.raises(ValueError, match=f"more than the {moves - 1} moves"):
        demonstrations.RecordedMoves(paths, "", game)


@pytest.mark.parametrize(
    ("damage", "left"),
    [
        (b"\n", b""),
        (b"  \r\n", b""),
        *((line, line) for line in (b'{"step": 3\n', b"# note\n", b"\0\xff\n", b"[1]\n")),
        *((line, line) for line in (b'{"loss": 1}\n', b'{"step": "7"}\n')),
        (b'{"step": 99999}\n', b""),
    ],
)
def test_a_blank_or_damaged_line_of_the_metrics_costs_no_other_line(tmp_path, damage, left):
    run = shutil.copytree(SAMPLES / "run-house-rules-v2", tmp_path / "run")
    first, second = (run / "metrics.jsonl").read_bytes().splitlines(keepends=True)
    # An editor may also add a byte-order mark, and drop the last line break.
    (run / "metrics.jsonl").write_bytes(BOM_UTF8 + first + damage + second.rstrip())
    selfplay.main(["--out", str(run), "--resume", "--steps", "128"])
    *old, new = (run / "metrics.jsonl").read_bytes().splitlines(keepends=True)
    assert b"".join(old) == BOM_UTF8 + first + left + second
    assert json.loads(new)["step"] == 128


def test_a_first_release_run_of_compare_is_read_as_101(tmp_path):
    config = {"format": "okey-run", "version": 1, "script": "train.compare", "args": {"seed": 3}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    args = compare.Args.parse(["--out", str(tmp_path), "--resume"])
    assert (args.variant, args.seed) == (Variant("101"), 3)
