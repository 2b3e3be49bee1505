"""Luck: in one hand, and in the statistics."""

import re
from datetime import date
from random import Random

import numpy as np
import pytest
from window_driver import FINISHES, dealt, draw_and_throw

from agents.coach import hint
from agents.luck import result_and_luck
from okey_env import Games
from okey_env.engine.rules.variant import Variant
from okey_env.records import Record, write_records
from play.games import GAMES, begin
from play.modes import daily
from play.modes.luck_story import LuckStory
from play.session.bots import Bots
from play.storage import results_index
from play.storage.luck import HandLuck, estimate, estimates_by_period, luck_of_hand
from play.storage.results import Result
from play.ui.screens.skill import SkillPage


def played(game_name, count, **options):
    games = Games(count, seed=0, game=game_name, **options)
    games.play_out("normal", 0)
    return [games[number] for number in range(count)]


def luck_of(game, seat):
    return result_and_luck(game, scores=True)[1][seat]


def luck_page(sit, game, seat=0, **options):
    player = sit(flags=f"--game {game.game_name}", **options)
    host = player.table.host
    player.app.return_to_table(lambda: host.set_session(begin(game, ("normal",) * 3, seat)))
    player.wait(2)
    player.push("study", "luck")
    return player


@pytest.mark.parametrize("partners", [False, True])
@pytest.mark.parametrize("game_name", ["classic", "101"])
def test_a_story_agrees_with_its_graph_the_hand_and_the_statistics(game_name, partners):
    for seat, game in enumerate(played(game_name, 2, partners=partners)):
        story, counted = LuckStory(game, seat), luck_of_hand(game, seat)
        scale = GAMES[game_name].pages.luck_scale
        assert story.own_line[-1] == scale * counted.result
        assert story.luck == pytest.approx(scale * counted.luck, abs=0.01)
        if game_name == "101":
            side = game.outcome.scores[seat % 2 :: 2] if partners else [game.outcome.scores[seat]]
            assert story.own_line[-1] == sum(side)
        steps = np.diff(story.own_line) * (-1 if game_name == "101" else 1)  # Gains are positive.
        told = [steps[moment.point - 1] for moment in story.moments]
        assert steps.min() in told
        assert steps.max() in told or steps.max() < 5  # A smaller gain may be noise.
        for moment in story.moments:
            if moment.effect == "finished":
                assert moment.seat == game.outcome.winner
            if moment.effect == "opened":
                assert game.outcome.opened[moment.seat]


@pytest.mark.parametrize(("game_name", "seat"), [("classic", 0), ("101", 3)])
def test_the_page_gives_each_moment_as_two_points_of_the_graph(sit, game_name, seat):
    player = luck_page(sit, played(game_name, 1)[0], seat)
    story = player.app.screen.content.story
    text = player.text().replace("−", "-")
    shown = re.findall(r"from (-?\d+)%? to (-?\d+)", text)
    steps = [story.own_line[moment.point - 1 : moment.point + 1] for moment in story.moments]
    assert [list(map(int, pair)) for pair in shown] == [step for step in steps if len({*step}) == 2]
    assert len(shown) >= 2  # The deal and the worst step are always told.


def test_a_hand_lost_by_following_every_hint_is_nobodys_fault(sit):
    game, bots = daily.new_session(date(2026, 12, 31), "101").position.game_with_pending, Bots()
    while game.outcome is None:
        view = game.view()
        game.play(bots.choose("hard", view) if view.seat else hint(view).move)
    text = luck_page(sit, game, language="tr").text()
    assert "Bu elde yapacak bir şey yoktu" in text
    assert f"Yazboza yazılan: {game.outcome.scores[0]}" in text


def test_a_hand_thrown_away_is_left_to_the_review(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out(draw_and_throw)
    player.push("study", "luck")
    assert "The Review tab has a word on your moves." in player.lines()
    assert "nothing to be done" not in player.text()


def test_a_hand_with_no_draw_has_only_its_deal(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out()
    player.push("study", "luck")
    assert "The tiles were on your side." in player.text()
    assert "drew" not in player.text()


def test_every_stored_hand_is_judged_once(sit, tmp_path, monkeypatch):
    (tmp_path / "records").mkdir()
    games, judged, judge = played("101", 12), [], results_index.luck_of_hand
    for number, game in enumerate(games):
        record = Record(game, ("easy", "human", "easy", "easy"))
        write_records(tmp_path / "records" / f"{number}.json", [record])
    monkeypatch.setattr(
        results_index, "luck_of_hand", lambda *hand: judged.append(hand) or judge(*hand)
    )
    scores = [game.outcome.scores[1] for game in games]
    adjusted = sum(score - luck_of(game, 1) for score, game in zip(scores, games, strict=True)) / 12
    player = sit(tmp_path, flags="--game 101")
    player.push("statistics")
    for _ in range(2):
        player.push("skill")
        found = player.app.screen.rows["easy"]
        assert (found.hands, len(judged)) == (12, 12)
        assert (found.plain, found.adjusted) == pytest.approx(
            (sum(scores) / 12, adjusted), abs=0.01
        )
        assert f"{round(adjusted)} ± {round(found.margin)}" in player.text().replace("−", "-")
        player.push("back")
        player.wait()


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    chance = Random(0)

    def hand():
        luck = chance.gauss(0, 100)
        return HandLuck(5 + luck + chance.gauss(0, 60), luck)

    found = [estimate([hand() for _ in range(10)]) for _ in range(1000)]
    assert 930 <= sum(abs(each.adjusted - 5) <= each.margin for each in found) <= 970
    assert estimate([hand() for _ in range(9)]).margin is None
    assert [period.hands for period in estimates_by_period([hand() for _ in range(35)])] == [
        11,
        12,
        12,
    ]


@pytest.mark.parametrize(
    ("hands", "figure"),
    [
        ([(1, 0.2)], "not yet"),
        ([(1, -0.6), (1, 0.4)] * 5, "not yet"),  # The mean would be 110%.
        ([(0, 0.3), (0, -0.1)] * 5, "not yet"),
        ([(1, -0.4), (1, 0.6)] * 5, "52–100%"),
        ([(0, -0.3), (0, 0.2)] * 5, "0–24%"),
        ([(1, 0.4), (0, -0.2)] * 5, "40% ± 15"),
        ([(1, -0.6), (1, 0.4)] * 15, "not yet"),
    ],
)
def test_a_share_of_wins_without_luck_is_possible_or_is_not_given(sit, hands, figure):
    results = [Result(Variant(), "easy", True, "melds", 0, luck=HandLuck(*hand)) for hand in hands]
    player = sit()
    player.app.open(SkillPage(player.app, results, "classic", partners=False))
    assert figure in player.lines()
    shares = [int(share.replace("−", "-")) for share in re.findall(r"−?\d+(?=%)", player.text())]
    assert 0 <= min(shares) <= max(shares) <= 100
