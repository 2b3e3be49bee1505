"""A walk through the table, its result and replays, in the states that put the most on it."""

from window_driver import FINISHES, OWN_PILE, SCATTERED, dealt, draw_and_throw, slot

from okey_env import Game, Match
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
    player.play_out(draw_and_throw)
    yield "lost", player
    for page in ("replay",):
        player.push(page)
        player.keys(*["right"] * 9 * (page == "replay"))
        player.wait(2)
        yield page, player
        player.keys("escape")
    player.keys("escape")
    yield "table_after", player
    player.sit_at(Match(seed=1))
    player.wait(2)
    player.app.notify(Message("damaged", name="save.json", reason="line 1: " + "x" * 60, kept=home))
    player.wait()
    yield "match_notice", player
    player.keys("escape")
    player.play_out()
    yield "scoreboard", player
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
    player = sit(home, watch=True, seed=2**63 - 1, **options)
    for _ in range(30):
        player.wait(1)
    yield "watch", player
