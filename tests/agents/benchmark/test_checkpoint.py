import importlib
import json
import shutil
import sys
from pathlib import Path

import benchmark_bots as bots
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.benchmark import benchmark, league
from agents.search import SearchAgent
from okey_env.files import FormatError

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
    monkeypatch.setattr("agents.benchmark.run.okey_version", lambda: "0.2.0")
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


@pytest.mark.parametrize(
    ("options", "version"),
    [({"partners": True}, 2), ({"chunk": 1}, 3), ({"game": "101", "swaps": "any"}, 3)],
)
def test_only_what_an_older_release_would_misread_is_version_3(tmp_path, options, version):
    resumed(tmp_path / "progress.json", deals=1, **options)
    assert json.loads((tmp_path / "progress.json").read_text())["version"] == version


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
        patch.setattr("agents.benchmark.run.okey_version", lambda: "0.2.0")
        patch.setattr("agents.benchmark.run.default_chunking", lambda *_: 250)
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
        patch.setattr("agents.benchmark.run.okey_version", lambda: "9.0")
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
