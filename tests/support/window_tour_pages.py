"""A walk through the pages and dialogs, in the states that put the most on it."""

from datetime import timedelta
from unittest.mock import patch

from window_driver import MELDS, SCATTERED, dealt, draw_and_throw

from okey_env import Game, Games, Match, make_agent, okey101
from okey_env.engine.rules.variant import Variant
from okey_env.records import Record, write_records
from play.modes import daily
from play.session.compiling import Compiler, Progress
from play.ui.screens.loading import LoadingScreen
from play.ui.screens.welcome import WelcomeScreen


def tour(sit, home, **options):
    """Yields a name for each stop, and the driver whose window shows it."""
    player = sit(home, game=dealt(SCATTERED), **options)
    for page in ("new_game", "settings"):
        player.push(page)
        yield page, player
        player.keys("escape")
    player.push("settings", "name:1")
    yield "naming", player
    player.push("back", "how_to_play")
    for tab in ("help_rules", "help_controls", "help_points"):
        player.push(tab)
        yield tab, player
    player.keys("escape")
    for _ in range(4):
        player.to_second_turn()
    player.keys("v")
    yield "piles", player
    player.keys("escape")
    player.play_out(draw_and_throw)
    player.push("study")
    for page in ("review", "all_tiles", "luck"):
        player.push(page)
        player.wait(2)
        yield page, player
    player.sit_at(Match(seed=1))
    player.play_out()
    player.push("next_hand")
    player.play_out()
    player.push("study", "all_tiles", "as_dealt")
    yield "as_dealt", player
    player.keys("escape", "escape", "y")
    yield "score_sheet", player
    player.keys("escape", "n", "return")
    yield "replace", player
    player.app.change_settings(names=("Abdurrahman", "", "Şükrü Usta", "WWWWWWWW"))
    player.sit_at(Match(start=3, game=dealt(f"{MELDS} R8")))
    player.play_out()
    player.keys("return")
    player.wait(1)
    yield "match_won", player
    player.push("sheet")
    yield "last_sheet", player
    player.app.change_settings(names=("",) * 4)
    yield from _tour_of_101(player)
    player.close()
    player = sit(home, game=Game(1), opponents=("window_driver:draw_and_throw",) * 3, **options)
    player.play_out(draw_and_throw)
    player.keys("escape", "v")
    yield "full_piles", player
    (home / "records" / "20260101-120000-000000-0000.json").write_text('{"format": "okey-ha')
    player.keys("escape", "f3")
    player.wait()
    yield "statistics", player
    player.push("skill")
    yield "skill_few", player
    games = Games(30, seed=0)
    games.play_out(["hard", "normal", "normal", "normal"], 0)
    for number in range(len(games)):
        record = Record(games[number], ("human", *[("easy", "hard")[number % 2]] * 3))
        write_records(home / "records" / f"{number}.json", [record])
    player.push("back", "skill")
    yield "skill", player
    player.push("back")
    player.wait()
    player.push("study_past", "earlier")
    yield "past_hand", player
    player.push("back", "back")
    for game_name in ("classic", "101"):
        player.push("new_game", f"game:{game_name}", "daily")
        player.play_out()
        player.push("daily_compare")
        yield f"daily_{game_name}", player
        player.push("back", "close")
    yield from _tour_of_a_late_deal(player)
    player.app.show(WelcomeScreen(player.app, print))
    yield "welcome", player
    compiler = Compiler()
    compiler.progress = Progress(Variant(), ["deal", "table"], 9)
    player.app.show(LoadingScreen(player.app, lambda: None, print, compiler))
    yield "loading", player


def _tour_of_a_late_deal(player):
    today = daily.today()
    with patch.object(daily, "today", return_value=today + timedelta(1)):
        player.push("new_game", "game:classic", "daily")
        player.throw(player.session.hand[0])
    with patch.object(daily, "today", return_value=today + timedelta(2)):
        player.push("new_game", "daily")
        yield "daily_unfinished", player
        player.push("keep_playing")
        player.play_out()
        player.push("daily_compare")
        yield "daily_late", player


def _tour_of_101(player):
    match, bot = okey101.Match(3, hands=4, partners=True, rising=True), make_agent("easy", "101")
    while not match.over:
        game = match.game if match.game.outcome is None else match.next_hand()
        while game.outcome is None:
            game.play(bot.choose(game.view(), 0))
    player.sit_at(match)
    player.wait(2)
    yield "result_partners", player
    player.push("study")
    for page in ("all_tiles", "review", "luck"):
        player.push(page)
        yield f"{page}_101", player
    player.keys("escape", "return")
    player.wait(3)
    yield "podium_101", player
    player.push("sheet")
    for hand in range(4):
        yield f"sheet_101_{hand}", player
        player.keys("up")
    player.keys("escape", "escape", "f1")
    for tab in player.app.screen.tabs:
        player.push(tab)
        yield f"{tab}_of_101", player
    player.keys("escape", "n")
    player.push("partners:partners")
    yield "new_game_101", player
    player.push("house_rules")
    yield "usual_rules", player
    player.push("opening:-10", "unopened:+100", "feeding_fine:True", "swaps:any", "add_limit:+1")
    yield "house_rules", player
    player.push("back")
    yield "new_game_house_rules", player
    player.push("start_match")
    player.play_out()
    player.keys("y")
    yield "sheet_house_rules", player
    player.keys("escape", "escape", "f1")
    for tab in ("help_opening", "help_points", "this_table"):
        player.push(tab)
        yield f"{tab}_house_rules", player
    player.keys("escape", "f3")
    player.push("game_101", "rules", "rules")
    yield "statistics_101", player
