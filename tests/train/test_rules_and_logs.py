"""What every trainer does alike: it takes every rule, starts from any run, and logs."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from shell_words import quoted

pytest.importorskip("torch")

from okey_env import Games
from okey_env.records import write_records
from okey_env.rules.variant import Variant
from okey_env.runtime.episodes import Episodes
from train import best_response, compare, forecast, imitate, ppo, seeds, selfplay
from train.args.config import read_config
from train.runs import demonstrations, evaluation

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
    assert json.loads((tmp_path / "config.json").read_text())["version"] == 1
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


@pytest.mark.parametrize("script", [selfplay, imitate])
def test_a_run_folder_starts_another_from_its_best_checkpoint(tmp_path, script):
    tiny(script, tmp_path, f"--start {quoted(SAMPLES / 'run-v1')}")
    best = (SAMPLES / "run-v1" / "agent.safetensors").read_bytes()
    assert (tmp_path / "checkpoints" / "step_0000000000.safetensors").read_bytes() == best


@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [
        *((s, "expert --game 101", "only train/compare.py") for s in TINY if s is not compare),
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
    monkeypatch.setattr(demonstrations, "MOST_RECORDED_MOVES", moves)
    _, masks, actions = next(
        demonstrations.RecordedMoves(paths, "", game).minibatches(50, 0, "tiles")
    )
    assert masks[range(50), actions].all()
    monkeypatch.setattr(demonstrations, "MOST_RECORDED_MOVES", moves - 1)
    monkeypatch.delattr(demonstrations, "decisions")
    with pytest.raises(ValueError, match=f"more than the {moves - 1} moves"):
        demonstrations.RecordedMoves(paths, "", game)
