"""A walk through the table, its result and replays, in the states that put the most on it."""

from window_101 import most_melds, most_pairs, second_turn
from window_driver import FINISHES, OWN_PILE, SCATTERED, dealt, draw_and_throw, slot

from okey_env import Game, Match, okey101
from okey_env.util.words import Message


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
    player.push("study", "replay")
    player.keys(*["right"] * 9)
    player.wait(2)
    yield "replay", player
    player.keys("escape", "escape", "escape")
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
        player.click(player.at(tiles.split()[-1]), times=2)
        yield f"question_{kind}", player
        player.keys("escape")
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
    player.close()
    yield from _tour_101(sit(home, seed=1, flags="--game 101", **options))
    for game_name in ("classic", "101"):
        player = sit(flags=f"--game {game_name}", newcomer=True)
        yield f"offer_{game_name}", player
        player.push("lesson")
        while not player.session.over:
            player.wait(1)
            yield player.table.tutor.step.line, player
            player.follow_the_lesson()
        yield f"lesson_done_{game_name}", player


def _tour_101(player):
    player.app.change_settings(names=("Abdurrahman", "Muharrem", "Gülsüm Hanım", "Zeynep"))
    yield "opening_101", player
    rules = {"rising": True, "partners": True}
    player.sit_at(okey101.Match(game=second_turn(**rules), **rules))
    player.push("sort_melds", "draw", "sort_melds", "hint")
    player.wait(1)
    yield "hint_101", player
    player.push("open_melds")
    player.lift(player.at("B5"), (520, 300))
    player.wait(1)
    yield "adding", player
    player.release(player.layout.piles[0].centre)
    yield "penalty_question", player
    player.push("throw_anyway")
    player.wait(0.5)
    yield "penalty", player
    player.play_out()
    player.wait(3)
    yield "result_101", player
    player.push("study", "replay", "last", *["previous"] * 9)
    player.wait(1)
    yield "replay_101", player
    for game in (most_pairs, most_melds):
        player.sit_at(okey101.Match(game=game()))
        player.now += 0.5
        yield game.__name__, player
