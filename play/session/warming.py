"""Calling beforehand whatever the window will call, so that it is compiled and loaded.

As a program, it is the child process that `compiling` starts for one part of one game.
"""

import os
import sys
import threading

from agents.coach import hint
from agents.review import review
from okey_env import View, is_meld, okey101
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import LEVELS
from play.session.bots import STAND_IN, Bots
from play.session.sitting import Sitting
from play.table.arranging import finished_groups


def warm_up(rules: str, bots: Bots) -> None:
    """All that the event loop itself calls. Fit for a thread."""
    bots.compiler.wait_for(rules, "table")
    game = get_ruleset(rules).game_class(0)
    sitting = Sitting.begin(game, (STAND_IN,) * 3)
    for way in ("pairs", "melds"):
        sitting.sort(way)
        finished_groups(sitting.rack, sitting.view)
    sitting.spread().sprites()
    while game.outcome is None:  # Each kind of move, and the scoring, is compiled on first use.
        game.play(bots.move(STAND_IN, game))
    view = game.view(0)
    if isinstance(view, View):
        is_meld(view.hand[:3], indicator=view.indicator)
    else:
        _ = view.fits(view.okey), view.costly, view.minimum


def _opponents(rules: str) -> None:
    bots = Bots()
    for level in LEVELS:
        game = get_ruleset(rules).game_class(0)
        while game.outcome is None:
            if level == "hard":
                hint(game.view())
            game.play(bots.move(level, game))


def _review(rules: str) -> None:
    if sys.platform != "win32":
        os.nice(5)  # Nobody is waiting for it yet.
    game = get_ruleset(rules).game_class(1)
    while game.outcome is None and len(game.transcript) < 20:
        game.play(game.legal_actions[0])  # Bad enough for the coach to play it out.
    review(game)
    if isinstance(view := game.view(), okey101.View):
        view.text_of(okey101.ACTIONS - 1)  # For a review of table moves.


def _stop_with_the_window() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main(rules: str, part: str) -> None:
    if sys.platform != "win32":  # There, waiting on standard input can block loading a library.
        threading.Thread(target=_stop_with_the_window, daemon=True).start()
    if part == "table":
        warm_up(rules, Bots())
    else:
        {"opponents": _opponents, "review": _review}[part](rules)


if __name__ == "__main__":
    _main(*sys.argv[1:])
