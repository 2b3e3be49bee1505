"""A walk through every screen, in the states that put the most on it."""

from window_driver import FINISHES, MELDS, OWN_PILE, SCATTERED, dealt, draw_and_throw, slot

from okey_env import Game, Match
from play.screens.loading import LoadingScreen
from play.wording import Message


def tour(sit, home, **options):
    """Yields a name for each stop, and the driver whose window shows it."""
    player = sit(home, game=dealt(SCATTERED), **options)
    yield "opening", player
    player.lift(slot(3), (OWN_PILE[0] - 60, OWN_PILE[1] + 30))
    player.wait(1)
    yield "drag", player
    player.release(OWN_PILE)
    player.let_bots_play()
    yield "to_draw", player
    player.push("sort_melds", "draw", "hint")
    player.wait(1)
    yield "hint", player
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
    yield "lost", player
    for page in ("review", "all_tiles", "replay"):
        player.push(page)
        player.keys(*["right"] * 9 * (page == "replay"))
        player.wait(2)
        yield page, player
        player.keys("escape")
    player.keys("escape")
    yield "table_after", player
    player.push("new_game", "start_match")
    player.wait(2)
    player.app.notify(Message("damaged", name="save.json", reason="line 1: " + "x" * 60, kept=home))
    player.wait()
    yield "match_notice", player
    player.keys("escape")
    player.play_out()
    yield "scoreboard", player
    player.push("next_hand")
    player.play_out()
    player.push("all_tiles", "as_dealt")
    yield "as_dealt", player
    player.sit_at(Match(start=3, game=dealt(f"{MELDS} R8")))
    player.play_out()
    player.wait(1)
    yield "match_won", player
    player.close()
    for kind, tiles in FINISHES.items():
        player = sit(home, game=dealt(tiles), **options)
        player.push("sort_pairs" if "pairs" in kind else "sort_melds")
        player.wait(1)
        yield f"ready_{kind}", player
        player.play_out()
        yield f"won_{kind}", player
        player.close()
    player = sit(home, game=Game(1), opponents=("window_driver:draw_and_throw",) * 3, **options)
    player.play_out(draw_and_throw)
    yield "drawn", player
    player.keys("escape", "v")
    yield "full_piles", player
    (home / "records" / "20260101-120000-000000-0000.json").write_text('{"format": "okey-ha')
    player.keys("escape", "f3")
    player.wait()
    yield "statistics", player
    player = sit(home, watch=True, seed=2**63 - 1, **options)
    for _ in range(30):
        player.wait(1)
    yield "watch", player
    player.app.show(LoadingScreen(player.app, lambda: None))
    player.now += 8
    yield "loading", player
