import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import benchmark_bots as bots
import pytest

from agents.benchmark import benchmark
from agents.benchmark.command import command
from agents.trained import expert_path

MISSING = Path("missing/out.png")
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def run(capsys):
    def run(line):
        try:
            status = command(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def start(tmp_path):
    """Starts the real command, in a process group of its own as a shell would."""
    started = []

    def start(line, python=(), **variables):
        process = subprocess.Popen(
            [sys.executable, *python, "-m", "agents.benchmark", *line.split()],
            env=bots.environment(TMPDIR=str(tmp_path), **variables),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()


def test_help_has_examples(run):
    status, out, _ = run("--help")
    assert status == 0
    assert "examples:\n  python -m agents.benchmark hard normal" in out


def test_every_output_is_written_and_nothing_else(run):
    status, out, err = run(
        "hard easy --deals 60 --seed 3 --json a.json --csv a.csv --chart a.PNG --records a.jsonl"
    )
    assert (status, err) == (0, "")
    assert "Verdict: hard is stronger than easy." in out
    [entry] = json.loads(Path("a.json").read_text())["results"]
    assert entry["win_rate"] == benchmark("hard", "easy", deals=60, seed=3).win_rate
    assert (entry["split"], entry["seed"]) == ("test", 3)
    assert len(Path("a.csv").read_text().splitlines()) == 2
    assert len(Path("a.jsonl").read_text().splitlines()) == 240
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")
    assert len(list(Path().iterdir())) == 4
    again = "hard easy --deals 1 --json a.json --csv a.csv --chart a.PNG --records a.jsonl"
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, err = run(again)
    assert (status, "a.jsonl exists: pass --overwrite" in err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert run(f"{again} --overwrite")[0] == 0
    assert len(Path("a.jsonl").read_text().splitlines()) == 4
    assert set(Path().iterdir()) == set(before)
    assert "a.jsonl is not a benchmark's JSON" in run("hard easy --json a.jsonl")[2]


@pytest.mark.parametrize("flag", ["--json a.json", "--csv a.csv", "--chart a.png"])
def test_a_repeated_command_keeps_a_copy_of_each_earlier_result(run, flag):
    name, contents = flag.split()[1], []
    for deals in (3, 2, 1):
        status, _, err = run(f"hard easy --deals {deals} {flag}")
        contents.append(Path(name).read_bytes())
    copies = [Path(name.replace(".", f".old-{number}.")) for number in (1, 2)]
    assert (status, f"the earlier {name} is kept as {copies[1]}" in err) == (0, True)
    assert [copy.read_bytes() for copy in copies] == contents[:2]
    assert len(set(contents)) == 3


def test_weights_tell_their_game(run):
    shutil.copy(expert_path("101"), "w.safetensors")
    _, out, _ = run("w.safetensors easy --deals 1 --rule opening=81")
    assert "deals of 101 with opening=81" in out
    assert "trained for --game 101" in run("w.safetensors easy --game classic")[2]


def test_house_rules_reach_every_output(run):
    rules = "--game 101 --rising --rule opening=81 --rule feeding_fine=true"
    _, out, _ = run(f"hard easy --deals 1 {rules} --json a.json --csv a.csv --records a.jsonl")
    assert "deals of rising 101 with opening=81, feeding_fine=true from" in out
    data, hand = json.loads(Path("a.json").read_text()), Path("a.jsonl").read_text().split("\n")[0]
    for holder in (data["results"][0], json.loads(hand)):
        assert holder["house_rules"] == {"opening": 81, "feeding_fine": True}
    assert data["version"] == 2
    assert '"house_rules_opening"' in Path("a.csv").read_text()


def test_agents_are_ranked_against_one_field(run):
    status, out, _ = run("easy hard random --against easy --deals 30 --json a.json")
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in out.strip().splitlines()[-3:]
    ]
    assert (status, "verdicts are over easy" in out) == (0, True)
    assert [(row[0], row[-1]) for row in rows] == [
        ("hard", "stronger"),
        ("easy", ""),
        ("random", "weaker"),
    ]
    best = json.loads(Path("a.json").read_text())["results"][0]
    assert rows[0][2].startswith(f"{100 * best['lead']:+.2f} ")
    assert run("hard --against easy --deals 1")[0] == 0


@pytest.mark.parametrize(
    ("agents", "pairings"), [("", 20), ("easy normal hard", 6), ("easy --league hard", 2)]
)
def test_leagues(run, agents, pairings):
    status, out, _ = run(f"{agents} --deals 2 --json -")
    assert status == 0
    assert len({(r["challenger"], r["field"]) for r in json.loads(out)["results"]}) == pairings


def test_an_agents_prints_stay_out_of_the_results(run):
    _, out, err = run("benchmark_bots:chatty easy --deals 1 --json -")
    assert json.loads(out)["results"][0]["games"] == 4
    assert "thinking" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hard", "name a field"),
        ("hard genius", "unknown agent 'genius': use random, easy, normal, hard, expert"),
        ("nowhere:bot hard", "No module named 'nowhere'"),
        ("hard easy --deals many", "--deals"),
        ("hard easy --deals 0", "number of deals"),
        ("hard easy --seed lucky", "a whole number, or secret"),
        ("hard easy --chunk 0", "deals in a chunk"),
        ("hard easy --against normal --league", "not both"),
        ("--opponents hard normal easy", "name a challenger"),
        ("hard --opponents normal easy", "give one opponent or three, not 2"),
        ("hard --opponents easy --against easy", "without --league or --against"),
        ("hard --opponents easy easy genius", "unknown agent 'genius'"),
        ("hard easy --against genius", "unknown agent 'genius'"),
        ("hard easy --rule opening=81", "classic Okey has no option 'opening'"),
        ("hard easy --game 101 --rule openning=81", "'openning'"),
        ("hard easy --game 101 --rule opening=5", "opening"),
        ("hard easy --workers -1", "number of workers"),
        ("hard easy --chart league.txt", ".png"),
        ("hard easy --json - --csv -", "only one"),
        ("hard easy --json same --records ./same", "named twice"),
        ("hard easy --json .", "cannot use .: Is a directory"),
        ("hard easy --csv=", "cannot use"),
        *(
            (f"hard easy --{option} missing/out.png", f"cannot use {MISSING}: No such file")
            for option in ("json", "csv", "chart", "records", "resume")
        ),
    ],
)
def test_a_bad_argument_is_explained_before_any_hand(run, monkeypatch, line, cause):
    monkeypatch.setattr("agents.benchmark.workers.play_chunk", lambda _: pytest.fail("it played"))
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert cause in err
    assert not list(Path().iterdir())


def test_weights_are_never_written_over(run):
    content = bots.write_weights(Path("w.safetensors"), 1).read_bytes()
    assert run("w.safetensors easy --json w.safetensors")[0] == 2
    assert Path("w.safetensors").read_bytes() == content


def test_a_bots_source_is_never_written_over(run):
    Path("precious.py").write_text(source := "bot = lambda view: view.legal_actions[0]\n")
    for option in ("json", "csv", "records", "resume"):
        status, _, err = run(f"precious:bot easy --deals 1 --{option} precious.py")
        assert (status, "precious.py" in err) == (2, True)
    assert Path("precious.py").read_text() == source


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("option", ["json", "records"])
def test_a_full_disk_is_named_and_costs_no_other_output(run, option):
    status, _, err = run(f"hard random --deals 1 --{option} /dev/full --csv a.csv")
    assert (status, "cannot use /dev/full: No space left" in err) == (2, True)
    assert Path("a.csv").exists() == (option == "json")


def test_repeated_records_get_one_plain_warning(run):
    status, _, err = run("expert expert --deals 2 --records hands")
    assert (status, len(err.splitlines())) == (0, 1)
    assert "warning: 6 hands in hands repeat" in err


def test_a_failing_agent_leaves_its_hand_and_the_progress(run):
    status, out, err = run("easy benchmark_bots:Cheating --deals 20")
    assert (status, out) == (1, "")
    assert "agent benchmark_bots:Cheating played an illegal move" in err
    progress, record = sorted(Path().iterdir())
    assert f"{record}\n" in err
    assert re.search(f"add --resume .*{progress}", err)


def test_a_users_own_agents_file_is_named(run, tmp_path):
    Path("agents.py").write_text("def bot(view):\n    return view.legal_actions[0]\n")
    status, _, err = run("agents:bot easy")
    assert status == 2
    assert f"{tmp_path / 'agents.py'} has the name of Okey's own" in err


def test_own_bot_and_expert_run_in_the_c_locale_without_torch(start):
    Path("mine.py").write_text(
        "import sys\n"
        "def bot(view):\n"
        "    assert not {'torch', 'distributed', 'matplotlib'} & set(sys.modules)\n"
        "    return view.legal_actions[0]\n"
    )
    Path("agents.py").touch()  # With -P it hides nothing.
    bots.write_weights(Path("çift.safetensors"), 1)
    line = "mine:bot expert çift.safetensors --deals 2"
    process = start(line, python=["-P"], LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    out, err = process.communicate(timeout=300)
    assert (process.returncode, err) == (0, "")
    assert re.search(r"\| mine:bot +\| expert +\| +0\.0 (\+-|±) ", out)
    assert "Weights of expert: SHA-256" in out


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGHUP"])
def test_a_stop_is_quiet_and_says_how_to_go_on(start, run, tmp_path, how):
    process = start("random easy --deals 1000000 --workers 2")
    bots.wait_for(lambda: list(tmp_path.glob("okey-benchmark-*")))
    os.killpg(process.pid, getattr(signal, how))
    out, err = process.communicate(timeout=60)  # The pipes close only once the workers are gone.
    assert (process.returncode, out, len(err.splitlines())) == (130, "", 2), err
    resume = re.search("add --resume (.*)", err)[1]
    deals = json.loads(Path(resume).read_text())["tallies"][0]["deals"] + 10
    _, out, _ = run(f"random easy --deals {deals} --resume {resume} --json -")
    assert (
        json.loads(out)["results"][0]["points"] == benchmark("random", "easy", deals=deals).points
    )


@posix
def test_after_a_closed_terminal_the_same_command_points_to_the_progress(run, tmp_path):
    line = "random easy --deals 1000000 --records hands"
    with bots.in_a_terminal("agents.benchmark", line, TMPDIR=str(tmp_path)) as process:
        bots.wait_for(lambda: list(tmp_path.glob("okey-benchmark-*")))
    assert process.returncode == 130
    [progress] = tmp_path.glob("okey-benchmark-*")
    deals = json.loads(progress.read_text())["tallies"][0]["deals"]
    assert len(Path("hands").read_bytes().splitlines()) >= 4 * deals > 0
    status, _, err = run(line)
    assert (status, f"add --resume {progress}" in err) == (2, True)


def test_results_that_nobody_read_are_kept_until_the_command_has_run_again(run, monkeypatch):
    line = "hard random --deals 2"
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed_pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed_pipe)
        assert run(line)[0] == 0
    [progress] = Path().iterdir()
    assert run(f"{line} --resume {progress} --json -")[0] == 0
    assert progress.name in run(line)[2]
    assert not list(Path().iterdir())


@posix
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_the_command(start, tmp_path, how):
    process = start("benchmark_bots:stall easy --deals 1 --workers 2")
    bots.wait_for(lambda: list(tmp_path.glob("stalled-*")))
    process.send_signal(getattr(signal, how))
    _, err = process.communicate(timeout=60)
    assert "Traceback" not in err
    assert process.returncode == (130 if how == "SIGTERM" else -signal.SIGKILL)


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, out, err = run("easy easy --deals 5")
    assert status == 0
    assert "20 of 20 hands" in err
    assert "\x1b" not in out
