import importlib
import json
import os
import shutil
import sys
from pathlib import Path

import benchmark_bots as bots
import pytest
from full_disk import room_for
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.benchmark import benchmark, league
from agents.search import SearchAgent
from okey_env import Agent, make_agent
from okey_env.records import read_records
from okey_env.util.files.formats import FormatError

pytestmark = pytest.mark.filterwarnings("ignore:.*repeat another seating")

SAMPLE = Path(__file__).parents[2] / "samples" / "benchmark-progress-v1.json"
fuzz = settings(
    max_examples=200,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


@pytest.fixture
def saved(tmp_path):
    """The first 250 deals of normal against easy, as Okey 0.1.0 saved them."""
    return Path(shutil.copy(SAMPLE, tmp_path / "progress.json"))


@pytest.fixture(scope="module")
def expected():
    return benchmark("normal", "easy", deals=250)


def resumed(path, **options):
    return benchmark("normal", "easy", resume=path, **{"deals": 250, **options})


def test_the_version_1_sample_resumes_without_playing_its_deals_again(saved, monkeypatch):
    monkeypatch.setattr("agents.benchmark.runner.okey_version", lambda: "0.2.0")
    seen = []
    result = resumed(saved, deals=300, progress=lambda *counts: seen.append(counts))
    assert seen == [(1000, 1200), (1200, 1200)]
    assert result == benchmark("normal", "easy", deals=300)


def test_the_version_2_sample_resumes_with_its_partners_and_its_secret_seed(tmp_path):
    saved, seen = shutil.copy(SAMPLE.with_name("benchmark-progress-v2.json"), tmp_path), []
    options = {"deals": 300, "partners": True}
    result = resumed(saved, seed="secret", progress=lambda *counts: seen.append(counts), **options)
    assert seen == [(500, 600), (600, 600)]
    assert result == benchmark("normal", "easy", seed=result.seed, **options)


def test_the_version_3_sample_resumes_only_under_its_house_rules(tmp_path):
    saved, seen = shutil.copy(SAMPLE.with_name("benchmark-progress-v3.json"), tmp_path), []

    def play(**options):
        return league(["easy", "normal"], against="easy", game="101", chunk=5, deals=10, **options)

    with pytest.raises(FormatError, match=r"house_rules.*81"):
        play(resume=saved)
    assert play(opening=81, resume=saved, progress=lambda n, _: seen.append(n)) == play(opening=81)
    assert seen == [40, 80]


def test_the_sample_of_a_function_resumes_with_that_function(tmp_path, monkeypatch):
    saved = shutil.copy(SAMPLE.with_name("benchmark-progress-function-v3.json"), tmp_path)
    (tmp_path / "first_move.py").write_bytes(b"def bot(view):\n    return view.legal_actions[0]\n")
    monkeypatch.syspath_prepend(tmp_path)
    bot, seen = importlib.import_module("first_move").bot, []
    result = benchmark(bot, "easy", deals=3, resume=saved, progress=lambda n, _: seen.append(n))
    del sys.modules["first_move"]
    assert (seen, result) == ([8, 12], benchmark(bot, "easy", deals=3))


def test_an_older_file_is_saved_again_at_the_newest_version(saved):
    assert resumed(saved, deals=300) == resumed(saved, deals=300)
    assert json.loads(saved.read_text())["version"] == 3


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0"])
def test_the_progress_of_every_release_resumes_in_a_later_one(tmp_path, monkeypatch, release):
    monkeypatch.setattr("agents.benchmark.runner.okey_version", lambda: release)
    first = resumed(tmp_path / "progress.json", deals=1)
    monkeypatch.setattr("agents.benchmark.runner.okey_version", lambda: "9.0")
    assert resumed(tmp_path / "progress.json", deals=1) == first


def test_an_own_bot_is_saved_from_its_first_deal_and_its_run_may_grow(tmp_path):
    def play(deals, **options):
        return benchmark(bots.dice, "easy", deals=deals, **options)

    resume, seen = tmp_path / "progress.json", []
    with pytest.raises(KeyboardInterrupt):
        play(12, resume=resume, progress=bots.stop_after(1))
    assert play(14, resume=resume, progress=lambda n, _: seen.append(n // 4)) == play(14)
    assert seen == [*range(1, 11), 12, 14]


def test_an_own_bots_run_of_an_earlier_release_goes_on_in_its_old_chunks(tmp_path, monkeypatch):
    def play(**options):
        return benchmark("benchmark_bots:Gated", "easy", **options)

    with monkeypatch.context() as patch:
        patch.setattr("agents.benchmark.runner.okey_version", lambda: "0.2.0")
        patch.setattr("agents.benchmark.runner.default_chunking", lambda *_: 250)
        play(deals=250, resume=tmp_path / "progress.json")
    assert play(deals=300, resume=tmp_path / "progress.json") == play(deals=300, chunk=250)


def test_a_search_is_saved_every_few_deals(tmp_path):
    def play(**options):
        return benchmark(SearchAgent(base="hard", rollouts=0), "easy", deals=3, **options)

    with pytest.raises(KeyboardInterrupt):
        play(resume=tmp_path / "progress.json", progress=bots.stop_after(1))
    seen = []
    assert play(resume=tmp_path / "progress.json", progress=lambda n, _: seen.append(n)) == play()
    assert seen == [8, 12]


def test_another_releases_progress_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("agents.benchmark.runner.okey_version", lambda: "9.0")
        resumed(tmp_path / "progress.json", deals=1)
    with pytest.raises(FormatError, match=r"another run, with .okey. '9"):
        resumed(tmp_path / "progress.json", deals=1)


@pytest.mark.parametrize("stop", [20, 48])
def test_an_interrupted_league_ends_as_an_unbroken_one_records_and_all(tmp_path, stop):
    def play(name, **options):
        return league(["normal", "easy"], deals=7, chunk=5, records=tmp_path / name, **options)

    resume, seen = tmp_path / "progress.json", []
    resume.touch()
    with pytest.raises(KeyboardInterrupt):
        play("broken", resume=resume, progress=bots.stop_after(stop))
    with (tmp_path / "broken").open("a") as file:
        file.write('{"half a line, written as the power failed')
    results = play("broken", resume=resume, progress=lambda done, _: seen.append(done))
    assert seen[0] == stop
    assert results == play("whole") == play("broken", resume=resume)
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.fixture
def stopped_with_records(tmp_path):
    """A function that resumes a run which was stopped after its first deal, and its records."""

    def play(**options):
        files = {"records": tmp_path / "hands", "resume": tmp_path / "progress.json"}
        return benchmark("normal", "random", deals=3, chunk=1, **files, **options)

    with pytest.raises(KeyboardInterrupt):
        play(progress=bots.stop_after(4))
    return play, tmp_path / "hands"


def test_a_killed_runs_own_later_hands_are_played_again(stopped_with_records):
    play, records = stopped_with_records
    benchmark("normal", "random", deals=3, chunk=1, records=records, overwrite=True)
    whole = records.read_bytes()
    play()
    assert records.read_bytes() == whole


@pytest.mark.parametrize(("field", "deals"), [("random", 4), ("easy", 1)])
def test_hands_that_were_added_since_are_not_cut_off(stopped_with_records, tmp_path, field, deals):
    play, records = stopped_with_records
    benchmark("normal", field, deals=deals, chunk=1, records=tmp_path / "more")
    records.write_bytes(joined := records.read_bytes() + (tmp_path / "more").read_bytes())
    with pytest.raises(FormatError, match="ends with hands from elsewhere"):
        play()
    assert records.read_bytes() == joined
    play(overwrite=True)
    assert len(list(read_records(records))) == 12


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_full_disk_leaves_whole_records_and_a_run_that_resumes(stopped_with_records):
    play, records = stopped_with_records
    with room_for(int(2.4 * records.stat().st_size)), pytest.raises(OSError, match="hands"):
        play()
    assert 8 < len(list(read_records(records))) < 12
    assert play() == benchmark("normal", "random", deals=3, chunk=1)
    assert len(list(read_records(records))) == 12


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_progress_that_cannot_be_saved_does_not_cost_the_result(tmp_path, expected):
    with room_for(100), pytest.warns(UserWarning, match="not being saved.*progress.json") as said:
        assert resumed(tmp_path / "progress.json") == expected
    assert len(said) == 1


class Model(Agent):
    """Plays as a built-in agent, and holds something else besides."""

    def __init__(self, level, held):
        self.level, self.held = level, held

    def act(self, views, rng):
        return make_agent(self.level).act(views, rng)


def test_a_changed_agent_is_refused_even_if_it_cannot_be_pickled(tmp_path):
    def play(level):
        return benchmark(Model(level, sys.stdin), "easy", deals=1, resume=tmp_path / "progress")

    assert play("hard") == play("hard")
    with pytest.raises(FormatError, match="weights or code have changed"):
        play("random")


def test_an_agent_with_tensors_resumes_until_they_change(tmp_path):
    torch = pytest.importorskip("torch")
    first, same, changed = (Model("hard", torch.full([3], value)) for value in (1.0, 1.0, 2.0))
    options = {"deals": 1, "resume": tmp_path / "progress"}
    assert benchmark(first, "easy", **options) == benchmark(same, "easy", **options)
    with pytest.raises(FormatError, match="weights or code have changed"):
        benchmark(changed, "easy", **options)


def test_records_that_changed_are_not_continued(tmp_path):
    records, resume = tmp_path / "hands", tmp_path / "progress.json"
    resumed(resume, deals=2, records=records)
    records.write_text(records.read_text().replace("draw", "take", 1))
    with pytest.raises(FormatError, match="no longer holds the hands"):
        resumed(resume, deals=2, records=records)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": 1}, '"seed" 0, not 1'),
        ({"split": "validation"}, '"split"'),
        ({"partners": True}, '"partners" False, not True'),
        ({"game": "101"}, "'classic', not '101'"),
        ({"luck": True}, "same luck option"),
        ({"chunk": 5}, '"chunk" None, not 5'),
        ({"deals": 100}, "can only grow"),
        ({"records": "hands.jsonl"}, "same records option"),
    ],
)
def test_another_runs_progress_is_refused_and_kept(saved, options, cause, monkeypatch):
    monkeypatch.chdir(saved.parent)
    with pytest.raises(FormatError, match=cause):
        resumed(saved, **options)
    assert saved.read_bytes() == SAMPLE.read_bytes()


def test_changed_weights_are_refused(tmp_path):
    weights, resume = tmp_path / "agent.safetensors", tmp_path / "progress.json"
    benchmark(bots.write_weights(weights, 1), "easy", deals=1, resume=resume)
    with pytest.raises(FormatError, match="weights or code have changed"):
        benchmark(bots.write_weights(weights, 2), "easy", deals=1, resume=resume)


@pytest.mark.parametrize("by_name", [True, False])
def test_changed_code_is_refused(tmp_path, monkeypatch, by_name):
    monkeypatch.syspath_prepend(tmp_path)
    source, resume = tmp_path / "edited.py", tmp_path / "progress.json"
    source.write_text("def bot(view):\n    return view.legal_actions[0]\n")
    module = importlib.import_module("edited")
    try:
        spec = "edited:bot" if by_name else module.bot
        first = benchmark(spec, "easy", deals=1, resume=resume)
        assert benchmark(spec, "easy", deals=1, resume=resume) == first
        source.write_text("def bot(view):\n    return view.legal_actions[-1]\n")
        with pytest.raises(FormatError, match="weights or code have changed"):
            benchmark(spec, "easy", deals=1, resume=resume)
    finally:
        del sys.modules["edited"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editors_changes_do_not_matter(saved, expected, encoding):
    pretty = json.dumps(json.loads(saved.read_text()), indent=2, sort_keys=True)
    saved.write_text(f"\n{pretty}\n\n", encoding, newline="\r\n")
    assert resumed(saved) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 4', "newer than this Okey reads"),
        ("okey-benchmark-progress", "okey-hand", "expected a JSON object"),
        ('"draws": ', '"draws": 1', "checksum"),
        ('"}\n', "", "cut short"),
    ],
)
def test_damage_is_named(saved, old, new, cause):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(FormatError, match=f"progress.json.*{cause}"):
        resumed(saved)


@fuzz
@given(at=st.integers(0, 900), cut=st.integers(0, 30), patch=st.binary(max_size=4))
def test_damaged_bytes_give_the_right_result_or_our_error(saved, expected, at, cut, patch):
    content = SAMPLE.read_bytes()
    saved.write_bytes(content[:at] + patch + content[at + cut :])
    try:
        result = resumed(saved)
    except FormatError as error:
        result = str(error)
    assert result == expected or str(saved) in result
