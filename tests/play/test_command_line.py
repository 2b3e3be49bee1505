import os
import re
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from okey_env import Game
from okey_env.engine.rules.variant import Variant
from okey_env.records import record_line
from play.__main__ import main
from play.table.tableau import Tableau

ROOT = Path(__file__).parents[2]


def run(*arguments, folder, **variables):
    """With no display, in the C locale."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {"LC_ALL": "C", "OKEY_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "play", *arguments]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 300}
    return subprocess.run(command, cwd=folder, env=environment | variables, **options)


def test_help_has_examples(tmp_path):
    result = run("--help", folder=tmp_path)
    assert result.returncode == 0
    assert "examples:\n  python -m play" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_message_mentions_screenshot(tmp_path):
    result = run(folder=tmp_path)
    assert result.returncode == 1
    assert "--screenshot" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_screenshot_needs_no_display(tmp_path):
    result = run("--seed", "7", "--lang", "TR", "--screenshot", "ıstaka ş.png", folder=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    [picture] = tmp_path.iterdir()
    with picture.open("rb") as file:
        assert pygame.image.load(file).size == (1280, 800)


def test_a_file_that_hides_the_agents_package_is_named(tmp_path):
    (tmp_path / "agents.py").write_text("raise SystemExit('this must not be run')")
    result = run("--screenshot", "table.png", folder=tmp_path)
    assert result.returncode == 2
    assert f"{tmp_path / 'agents.py'} hides" in result.stderr


@pytest.mark.parametrize("flag", ["--replay", "--opponents"])
def test_a_screenshot_never_overwrites_an_input(tmp_path, capsys, flag):
    Game(1).save(picture := tmp_path / "table.png")
    before = picture.read_bytes()
    assert main([flag, str(picture), "--screenshot", str(picture)]) == 2
    assert "an input of this command" in capsys.readouterr().err
    assert picture.read_bytes() == before


@pytest.mark.parametrize("mode", [[], ["--seed", "7"], ["--watch"]])
def test_the_rules_reach_the_table(tmp_path, monkeypatch, mode):
    views, sprites = [], Tableau.sprites
    monkeypatch.setattr(Tableau, "sprites", lambda it: views.append(it.view) or sprites(it))
    flags = [
        "--game",
        "101",
        "--partners",
        "--rising",
        "--rule",
        "opening=81",
        "--opponents",
        "easy",
        *mode,
    ]
    assert main([*flags, "--screenshot", str(tmp_path / "table.png")]) == 0
    assert views[-1].variant == Variant("101", partners=True, rising=True, opening=81)


def test_a_mistyped_tile_in_a_record_is_refused_in_the_users_language(sit, tmp_path, capsys):
    good, path = record_line(Game(1)), tmp_path / "hands.jsonl"
    bad = good.replace(Game(1).deal.stock[0], "R14")
    path.write_text(bad)
    assert (
        main(["--replay", str(path), "--lang", "tr", "--screenshot", str(tmp_path / "a.png")]) == 2
    )
    assert re.search("1. satır: dağıtımda.*R14", capsys.readouterr().err)
    path.write_text(good + bad)
    assert re.search("2. satır: dağıtımda.*R14", sit(replay=path, language="tr").text())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seed -1", "whole number"),
        ("--seed 1.5", "whole number"),
        (f"--seed {2**63}", "whole number"),
        ("--game 102", "invalid choice"),
        ("--rising", "add --game 101"),
        ("--replay junk.txt --partners", "drop --partners"),
        ("--rule opening=81", "no option 'opening': add --game 101"),
        ("--game 101 --rule opening=50", "from 51 to 201"),
        ("--game 101 --rule baraj=81", "unknown house rule 'baraj'"),
        ("--replay junk.txt --rule swaps=any", "drop --rule"),
        ("--lang de", "invalid choice"),
        ("--opponents easy hard", "one spec or 3"),
        ("--opponents grandmaster", "unknown agent 'grandmaster'"),
        ("--opponents nowhere:bot", "cannot load nowhere:bot"),
        ("--opponents junk.txt", "junk.txt"),
        ("--watch --replay junk.txt", "not allowed with"),
        ("--replay junk.txt --seed 1", "drop --seed"),
        ("--replay junk.txt", "junk.txt, line 1"),
        ("--replay missing.json", "missing.json"),
        ("--screenshot table.gif", "ends in .png"),
        ("--screenshot missing/table.png", "missing"),
    ],
)
def test_a_bad_argument_is_named(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "junk.txt").write_text("junk")
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(["--screenshot", "table.png", *arguments.split()]))
    assert stopped.value.code == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "table.png").exists()
