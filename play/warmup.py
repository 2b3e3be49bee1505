"""Calling beforehand whatever the window will call, so that it is compiled and loaded.

As a program, it is the child process that `compiling` starts for one part of one game.
"""

import os
import sys
import threading
from itertools import islice

from agents.coach import hint
from agents.luck import timeline
from agents.review import reviewing
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import LEVELS
from play.games import begin
from play.session.bots import STAND_IN, Bots


def warm_up(game_name: str, part: str) -> None:
    {"table": _table, "opponents": _opponents, "review": _review}[part](game_name)


def _table(game_name: str) -> None:
    """All that the event loop itself calls."""
    game, bots = get_ruleset(game_name).game_class(0), Bots()
    begin(game, (STAND_IN,) * 3).warm_up()
    while game.outcome is None:  # Each kind of move, and the scoring, is compiled on first use.
        game.play(move := bots.move(STAND_IN, game))
        if move == "take":
            begin(game, (STAND_IN,) * 3, game.seat).warm_up()
    begin(game, (STAND_IN,) * 3).warm_up()


def _opponents(game_name: str) -> None:
    game, bots = get_ruleset(game_name).game_class(0), Bots()
    while game.outcome is None:
        view = game.view()
        if view.seat == 0:
            hint(view)
            for level in LEVELS:
                bots.choose(level, view)
        game.play(bots.choose("hard", view))


def _review(game_name: str) -> None:
    game = get_ruleset(game_name).game_class(1)
    while game.outcome is None and len(game.transcript) < 20:
        game.play(game.legal_actions[0])  # Bad enough for the coach to play it out.
    list(islice(reviewing(game), 2))
    while game.outcome is None:
        game.play(game.legal_actions[0])
    timeline(game)


def _stop_with_the_window() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main(game_name: str, part: str) -> None:
    if sys.platform != "win32":  # There, waiting on standard input can block loading a library.
        threading.Thread(target=_stop_with_the_window, daemon=True).start()
        os.nice(5 * (part == "review"))  # Nobody is waiting for that yet.
    warm_up(game_name, part)


if __name__ == "__main__":
    _main(*sys.argv[1:])
