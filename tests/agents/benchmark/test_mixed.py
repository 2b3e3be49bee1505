"""Mixed tables: three different agents follow the challenger."""

import csv
import io
import json

import benchmark_bots as bots
import numpy as np
import pytest

from agents.benchmark import benchmark, league
from agents.benchmark.chart import figure
from agents.benchmark.command import command
from agents.luck import luck
from okey_env import Agent, Games, make_agent
from okey_env.records import read_records
from okey_env.util.files.formats import FormatError

pytestmark = pytest.mark.filterwarnings("ignore:.*For distinct hands")

OTHERS = ["normal", "easy", "random"]


@pytest.mark.parametrize("partners", [False, True])
@pytest.mark.parametrize("game", ["classic", "101"])
def test_every_figure_agrees_with_a_recount(tmp_path, game, partners):
    options = {"game": game, "partners": partners, "deals": 30, "luck": True}
    result = benchmark("hard", OTHERS, records=tmp_path / "hands", **options)
    hands, players = zip(*read_records(tmp_path / "hands"), strict=True)
    assert list(players) == 30 * [tuple(np.roll(["hard", *OTHERS], seat)) for seat in range(4)]

    def by_deal(payoffs):
        return payoffs[np.array(players) == "hard"].reshape(30, 4)

    games, share = Games.of(hands), 1 / 2 if partners else 1 / 4
    won, decided = by_deal(games.payoffs("win")) > 0, by_deal(games.payoffs("win")) != 0
    assert (result.games, result.wins) == (120, won.sum())
    assert result.seat_win_rates == pytest.approx(won.mean(0))
    assert result.fair_share == pytest.approx(share * decided.mean())
    assert result.points == pytest.approx(by_deal(games.payoffs("points")).mean())
    edges = (won - share * decided).mean(1)
    margin = 2.045 * ((edges.var(ddof=1) + 2 * 0.25**2 / 29) / 30) ** 0.5
    expected = edges.mean() - margin, min(1 - share, edges.mean() + margin)
    assert result.edge_ci == pytest.approx(expected, abs=0.001 * margin)
    scale = 101 if game == "101" else 1 - share
    skill = by_deal(games.payoffs() - luck(games)).mean()
    assert result.luck_adjusted == pytest.approx(scale * skill, abs=0.001)


def test_each_agent_plays_the_seat_that_has_its_name():
    class Seated(Agent):
        def __init__(self):
            self.seats = []

        def act(self, views, rng):
            if self.seats[-1:] != [views.seat[0]]:
                self.seats.append(views.seat[0])
            return make_agent("easy").act(views, rng)

    challenger, *others = agents = [Seated() for _ in range(4)]
    benchmark(challenger, others, deals=1, partners=True)
    assert [agent.seats for agent in agents] == [list(np.roll(range(4), -n)) for n in range(4)]


@pytest.mark.parametrize("field", [["easy"], ("easy", "easy", "easy")])
def test_three_alike_are_the_plain_field_unless_one_is_a_partner(field):
    assert benchmark("hard", field, deals=5) == benchmark("hard", "easy", deals=5)
    assert benchmark("hard", field, deals=5, partners=True).opponents == ("easy",) * 3


def test_workers_and_a_stop_change_nothing(tmp_path):
    others = [bots.write_weights(tmp_path / "w.safetensors", 1), "benchmark_bots:dice", "easy"]

    def play(name, field=others, **options):
        return benchmark(make_agent("hard"), field, deals=4, records=tmp_path / name, **options)

    resume = tmp_path / "progress.json"
    with pytest.raises(KeyboardInterrupt):
        play("broken", resume=resume, progress=bots.stop_after(8))
    with pytest.raises(FormatError, match="another run"):
        play("broken", others[::-1], resume=resume)
    result = play("broken", resume=resume, workers=2)
    assert result == play("whole")
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()
    assert [sha256 is None for sha256 in result.opponents_weights_sha256] == [False, True, True]


def test_challengers_are_ranked_at_one_mixed_table():
    first, second = results = league(["easy", "hard"], against=OTHERS, deals=20)
    assert second.lead == pytest.approx(second.edge - first.edge)
    assert second.edge_ci == benchmark("hard", OTHERS, deals=20).edge_ci
    [label] = figure(results).axes[0].get_xticklabels()
    assert label.get_text() == "normal, easy, random"


@pytest.mark.parametrize(
    ("flags", "phrases"),
    [
        ("hard", ["hard against normal, easy and random", "than the average of normal, easy and"]),
        (
            "hard --partners",
            [
                "hard, with easy as its partner, against normal and random",
                "from all four seats (200 hands)",
                "hard with easy is stronger than normal with random.",
                "Wins at seat 3",
            ],
        ),
        ("easy hard", ["Each challenger against normal, easy and random", "are over easy"]),
    ],
)
def test_the_command_says_who_sat_where(tmp_path, monkeypatch, capsys, flags, phrases):
    monkeypatch.chdir(tmp_path)
    line = f"{flags} --opponents {' '.join(OTHERS)} --deals 50 --json a.json --csv a.csv"
    assert command(line.split()) == 0
    out = capsys.readouterr().out
    assert [phrase for phrase in phrases if phrase not in out] == []
    data = json.loads((tmp_path / "a.json").read_text())
    assert (data["version"], data["results"][0]["opponents"]) == (3, OTHERS)
    row = next(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert (row["field"], row["opponents_1"]) == ("normal, easy, random", "easy")
