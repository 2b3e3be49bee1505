import csv
import io
import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt
from matplotlib.colors import to_hex

from agents.benchmark import league
from agents.benchmark.chart import chart, figure
from agents.benchmark.export import as_csv, as_json
from agents.benchmark.report import show

NAMES = ["[bold]x[/red]", ":smile: $a^{$", 'çift, "ağ"', "日本"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(scope="module")
def results():
    return league(["hard", "easy"], deals=60)


def shown(results, file=None):
    file = file or io.StringIO()
    show(results, file)
    return file.getvalue()


def renamed(results, name):
    return [replace(results[0], challenger=name), replace(results[1], field=name)]


def test_a_pairing_shows_every_figure(results):
    result = results[0]
    text = " ".join(shown([result]).split())
    low, high = result.win_rate_ci
    for part in (
        "60 test deals from all four seats (240 hands), seed 0",
        f"Win rate {result.win_rate:.2%} {low:.2%} to {high:.2%}",
        f"Fair share {result.fair_share:.2%}",
        f"Points a hand {result.points:+.3f} {result.points_ci[0]:+.3f}",
        f"Draw rate {result.draw_rate:.2%}",
        f"Wins at seat 3 {result.seat_win_rates[3]:.2%}",
        f"Turns to win {result.turns_to_win:.1f}",
        f"Finishes: {result.finishes['ordinary']} ordinary",
        "Time a decision",
        "Verdict: hard is stronger than easy.",
    ):
        assert part in text


def test_an_open_question_says_what_would_settle_it(results):
    unsure = replace(results[0], verdict="not distinguishable", deals_to_settle=12_000)
    assert "not distinguishable from easy.\nIf this edge is real, about 12,000" in shown([unsure])
    assert "not distinguishable (try 12,000 deals)" in shown([unsure, results[1]])


def test_rounding_never_shows_an_interval_of_no_width(results):
    narrow = {"win_rate": 0.5, "win_rate_ci": (0.49999, 0.50001)}
    narrow |= {"points_a_hand": 1.0, "points_a_hand_ci": (0.9999, 1.0001)}
    both = [replace(result, **narrow) for result in results]
    assert re.search(r"50\.0 ± 0\.1 .* \+1\.00 ± 0\.01 ", shown(both))
    assert not re.search(r" (\S+) to \1\s", shown(both[:1]))
    assert figure(both).axes[0].texts[1].get_text() == "± 0.1"


def test_only_a_terminal_gets_colour(results, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in shown(results, Terminal())
    rows = [line.split("|") for line in shown(results).splitlines() if line.startswith("|")]
    assert [cell.strip() for cell in rows[3][1:3] + rows[3][-2:-1]] == ["easy", "hard", "weaker"]
    assert "\x1b" not in shown(results)


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_everywhere(results, name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    both = renamed(results, name)
    for some in (both, both[:1]):
        assert name in shown(some)
        assert name in re.sub(r"\x1b\[[\d;]*m", "", shown(some, Terminal()))
    assert next(csv.DictReader(io.StringIO(as_csv(both))))["challenger"] == name
    assert json.loads(as_json(both))["results"][0]["challenger"] == name
    assert name in chart(both, "svg").decode()


@pytest.mark.parametrize(
    "name",
    [
        "a|b",
        "a\\|b",
        "*a*",
        "__main__:bot",
        "my_bot:a_b",
        "<img src=x>",
        "[a](b)",
        "`a` ``b",
        "&lt;",
        "~~a~~",
        "runs\\_a\\b",
        "a\\",
    ],
)
def test_a_name_is_one_cell_of_plain_text_in_markdown(results, name):
    both = [replace(result, field_weights_sha256="0" * 64) for result in renamed(results, name)]
    tokens = MarkdownIt("js-default", {"html": True}).parse(shown(both))
    cells = [inline.children for opening, inline in pairwise(tokens) if opening.type == "td_open"]
    assert [len(cell) for cell in cells] == [1] * 12
    assert [cell[0].content for cell in cells[:2] + cells[6:8]] == [name, "easy", "easy", name]
    assert f"Weights of {name}:" in "".join(part.content for part in tokens[-2].children)


def test_long_names_that_end_alike_are_told_apart_in_the_chart(results):
    names = [f"{run}/checkpoints/step_0000001000.safetensors" for run in ("first", "second")]
    both = [
        replace(r, challenger=a, field=b)
        for r, (a, b) in zip(results, [names, names[::-1]], strict=True)
    ]
    assert [label.get_text() for label in figure(both).axes[0].get_yticklabels()] == names


def test_partners_have_two_sides_in_the_report_and_the_csv():
    results = league(["hard", "easy"], deals=2, partners=True)
    assert "Two of hard, as partners, against two of easy" in shown(results[:1])
    assert "from both sides (4 hands)" in shown(results)
    row = next(csv.DictReader(io.StringIO(as_csv(results))))
    assert float(row["seat_win_rates_1"]) <= float(row["seat_win_rate_cis_1_high"])


def test_101s_table_and_chart_show_points():
    results = league(["hard", "easy"], deals=20, game="101", rising=True)
    points = f"{results[0].points_a_hand:+.1f}"
    assert re.search(rf"\| hard +\| easy +\| +{re.escape(points)} ", shown(results))
    assert "deals of rising 101" in shown(results)
    assert "easy, by points." in shown(results[:1])
    assert figure(results).axes[0].texts[0].get_text() == points
    entry = json.loads(as_json(results))["results"][0]
    assert entry["points_a_hand_ci"][0] < entry["points_a_hand"] == results[0].points_a_hand


def test_what_no_option_asked_for_is_left_out(results):
    entry = json.loads(as_json(results))["results"][0]
    assert list(entry)[-1] == "points_a_hand_ci"
    assert "luck" not in shown(results) + shown(results[:1])


def test_luck_stands_beside_the_plain_result():
    results = league(["hard", "easy"], deals=3, luck=True)
    adjusted = results[0].luck_adjusted
    assert re.search(rf"Edge over it.*\n  without luck +\{adjusted:+.2%}", shown(results[:1]))
    assert f" {100 * adjusted:+.2f} " in shown(results)
    assert json.loads(as_json(results))["results"][0]["luck_adjusted"] == adjusted
    row = next(csv.DictReader(io.StringIO(as_csv(results))))
    assert float(row["luck_adjusted_ci_low"]) == results[0].luck_adjusted_ci[0]


def test_the_chart_of_a_ranking_has_one_column():
    results = league(["hard", "easy"], against="easy", deals=2, game="101", opening=81)
    [axes] = figure(results).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["easy"]
    assert "opening=81" in axes.get_legend().get_title().get_text()


def test_control_codes_in_a_name_are_spelled_out(results):
    both = renamed(results, "a\x1b[2J\r\n\udcff")
    for text in (shown(both), shown(both[:1]), as_csv(both)):
        assert r"a\x1b[2J\r\n\udcff" in text


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_spreadsheet_will_not_run_a_name(results, name):
    first, second = csv.DictReader(io.StringIO(as_csv(renamed(results, name))))
    assert first["challenger"] == second["field"] == "'" + name
    assert float(second["points"]) == results[1].points < 0


def test_json_and_csv_carry_the_same_figures(results):
    data = json.loads(as_json(results))
    assert (data["format"], data["version"]) == ("okey-benchmark", 1)
    rows = csv.DictReader(io.StringIO(as_csv(results)))
    for result, entry, row in zip(results, data["results"], rows, strict=True):
        interval = [float(row[f"win_rate_ci_{end}"]) for end in ("low", "high")]
        assert interval == entry["win_rate_ci"] == list(result.win_rate_ci)
        assert int(row["first_deal"]) == entry["first_deal"] == result.first_deal
        assert int(row["games"]) == entry["games"] == 240
        assert row["versions_okey"] == entry["versions"]["okey"] != "unknown"


def test_the_chart_puts_challengers_in_rows(results):
    [axes] = figure(results).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["hard", "easy"]
    cells = {text.get_position(): text.get_text() for text in axes.texts}
    assert cells[1, 0] == f"{results[0].win_rate:.1%}"
    assert cells[0, 1] == f"{results[1].win_rate:.1%}"
    assert len({to_hex(patch.get_facecolor()) for patch in axes.patches}) == 2
