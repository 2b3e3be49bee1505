"""A walk through the pages and dialogs, in the states that put the most on it."""

from window_driver import MELDS, SCATTERED, dealt, draw_and_throw

from okey_env import Game, Match
from play.screens.loading import LoadingScreen


def tour(sit, home, **options):
    """Yields a name for each stop, and the driver whose window shows it."""
    player = sit(home, game=dealt(SCATTERED), **options)
    for page in ("new_game", "settings"):
        player.push(page)
        yield page, player
        player.keys("escape")
    player.push("how_to_play")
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
    for page in ("review", "all_tiles"):
        player.push(page)
        player.wait(2)
        yield page, player
        player.keys("escape")
    player.sit_at(Match(seed=1))
    player.play_out()
    player.push("next_hand")
    player.play_out()
    player.push("all_tiles", "as_dealt")
    yield "as_dealt", player
    player.sit_at(Match(start=3, game=dealt(f"{MELDS} R8")))
    player.play_out()
    player.wait(1)
    yield "match_won", player
    player.close()
    player = sit(home, game=Game(1), opponents=("window_driver:draw_and_throw",) * 3, **options)
    player.play_out(draw_and_throw)
    player.keys("escape", "v")
    yield "full_piles", player
    (home / "records" / "20260101-120000-000000-0000.json").write_text('{"format": "okey-ha')
    player.keys("escape", "f3")
    player.wait()
    yield "statistics", player
    player.app.show(LoadingScreen(player.app, lambda: None))
    player.now += 8
    yield "loading", player
