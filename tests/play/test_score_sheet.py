"""The score sheet, and the end of a match."""

import re
from math import prod

import pytest
from window_driver import FINISHES, MELDS, dealt

from okey_env import Game, Match, make_agent, okey101
from okey_env.util.words import LANGUAGES
from play.assets.wording import Words
from play.games import GAMES, begin

NAMES = ["You", "Uncle", "Auntie", "Captain"]
WORDS = {language: Words(language) for language in LANGUAGES}


def score_lines(session, names, words):
    return GAMES[session.game_name].scoring.lines(session, names, words)


def worked_out(reasons):
    """The sum that a reader of the explanation would do."""
    factors = re.findall(r"-?\d+", reasons[0].replace("−", "-"))
    return prod(map(int, factors)) + sum(map(int, re.findall(r"\+\d+", " ".join(reasons))))


@pytest.mark.parametrize("options", [{}, {"partners": True, "unopened": 303, "feeding_fine": True}])
def test_every_explanation_of_101_adds_up_to_its_score(options):
    games, seen = okey101.Games(200, seed=0, **options), set()
    games.play_out(["hard", "normal", "easy", "random"], 0)
    for number in range(len(games)):
        game, seat = games[number], number % 4
        for language in LANGUAGES:
            [line] = score_lines(begin(game, ("normal",) * 3, seat), NAMES, WORDS[language])
            scores = [game.outcome.scores[(seat + chair) % 4] for chair in range(4)]
            assert list(map(worked_out, line.reasons)) == line.changes == scores
            assert 2 ** sum(note.startswith("×2") for note in line.notes) == line.factor
        seen |= {game.outcome.ending, game.outcome.factor, *game.outcome.opened}
        seen |= {"penalty"} if game.outcome.fined else set()
        seen |= {"fed"} if any(game.outcome.feeding_fines) else set()
    assert ("fed" in seen) == bool(options)
    assert seen >= {"finish", "stock", 1, 2, None, "melds", "pairs", "penalty"}


def test_the_sheet_opens_in_mid_hand_and_explains_each_hand(sit):
    player = sit()
    player.sit_at(Match(coloured_okey=True, show_indicator=False, game=dealt(FINISHES["okey"])))
    player.play_out()
    player.keys("return", "y")
    lines = player.text().splitlines()
    assert {"×4", "−8", "×2 for throwing the okey last", "×2 for a red or black indicator"} <= {
        *lines
    }
    assert {"Being played", "Counting down from 20"} <= {*lines}
    player.keys("down")
    assert "Hand 2" in player.text()
    player.click((300, 250))
    assert "Hand 1" in player.text()


def test_a_shown_indicator_costs_only_the_opponents_on_the_sheet():
    game = Game(deal=dealt(f"{MELDS} R8").deal, partners=True)
    game.play("declare")
    session = begin(Match(game=game, partners=True), ("normal",) * 3)
    [line] = score_lines(session, NAMES, WORDS["en"])
    assert line.changes == [0, -3, 0, -3]
    assert line.reasons[1:3] == [["Lost the hand: −2", "Indicator (You): −1"], ["Partner finished"]]


def test_a_long_match_scrolls(sit):
    match, bot = Match(seed=1, start=99), make_agent("normal")
    for _ in range(13):
        while match.game.outcome is None:
            match.game.play(bot.choose(match.game.view()))
        match.next_hand()
    player = sit()
    player.sit_at(match)
    player.keys("y")
    assert {"4", "14"} <= {*player.text().splitlines()} - {"3"}
    player.keys(*["up"] * 20)
    assert "Hand 1" in player.text().splitlines()
    assert "14" not in player.text().splitlines()


@pytest.mark.parametrize(
    ("tiles", "seat", "partners", "title"),
    [
        (FINISHES["melds"], 0, False, "You win the match!"),
        (FINISHES["melds"], 0, True, "You and your partner win the match!"),
        (MELDS, 1, False, "Uncle wins the match"),
        (MELDS, 1, True, "Uncle and Captain win the match"),
    ],
)
def test_a_match_ends_on_the_podium_and_offers_another(sit, tiles, seat, partners, title):
    player, game = sit(), Game(deal=dealt(tiles, seat).deal, partners=partners)
    player.sit_at(Match(start=2, show_indicator=False, game=game, partners=partners))
    player.play_out()
    player.keys("return")
    assert title in player.text()
    player.push("sheet")
    assert "Lost the hand: −2" in player.text()
    player.push("podium", "new_match")
    assert (player.session.match.over, player.game.partners) == (False, partners)


def test_partners_stand_side_by_side_over_one_total(sit):
    match, bot = okey101.Match(3, hands=4, partners=True), make_agent("normal", "101")
    for _ in range(2):
        while match.game.outcome is None:
            match.game.play(bot.choose(match.game.view(), 0))
        match.next_hand()
    player = sit(flags="--game 101")
    player.sit_at(match)
    player.keys("y")
    edge, foot = player.pixel((800, 680))
    paper = sorted((x for x in player.labels() if x.rect.x < edge), key=lambda x: x.rect.x)
    assert [x.text for x in paper if x.text in NAMES] == ["You", "Auntie", "Uncle", "Captain"]
    totals = [x.text.replace("−", "-") for x in paper if x.rect.y > foot]
    assert totals == ["Team total", *map(str, match.scores[:2])]
