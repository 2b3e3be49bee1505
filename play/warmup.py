"""Calling beforehand whatever the window will call, so that it is compiled and loaded.

The steps are also all that the app carries, and a test fails if the window needs a kernel that none
reaches. Keep them short, since every start runs them.

As a program, it warms up the games that it is given. With none, it is a child of `compiling`: each
line of its input names a game and a step, and it answers when that is done.
"""

import sys
from collections.abc import Callable
from functools import partial

from agents.beliefs import sample_worlds
from agents.coach import hint
from agents.luck import timeline
from okey_env import Games
from okey_env.constants import SEATS
from okey_env.observation import observe
from okey_env.rules.game import AnyGame
from okey_env.rules.rulesets import get_ruleset
from play.games import begin
from play.session.bots import STAND_IN, Bots

_MOVES = 3  # A discard, a draw, and the next seat's move.


def _deal(game: AnyGame) -> None:
    game.play(game.legal_actions[0])
    game.from_data(game.to_data())


def _worlds(game: AnyGame) -> None:
    worlds = Games.sample(game.view(), 2, 0)
    worlds.play_out("random", 0)
    worlds.payoffs()


def _table(game: AnyGame) -> None:
    """All that the event loop itself calls."""
    bots = Bots()
    begin(game, (STAND_IN,) * 3).warm_up()
    while game.outcome is None:  # Each kind of move, and the scoring, is compiled on first use.
        game.play(move := bots.move(STAND_IN, game))
        if move == "take":
            begin(game, (STAND_IN,) * 3, game.seat).warm_up()
    begin(game, (STAND_IN,) * 3).warm_up()


def _bot(level: str, game: AnyGame) -> None:
    bots = Bots()
    for _ in range(_MOVES):
        game.play(bots.choose(level, game.view()))


def _luck(game: AnyGame) -> None:
    hands = Games.of([game])
    hands.play_out("random", 0)
    timeline(hands[0])


def _hints(game: AnyGame) -> None:
    for _ in range(_MOVES):
        game.play(hint(game.view()).move)


def _beliefs(game: AnyGame) -> None:
    for _ in range(2 * SEATS):
        game.play(game.legal_actions[0])
    sample_worlds(game.view(), 2, 0).play_out("hard", 0)


def _networks(game: AnyGame) -> None:
    """For an opponent from a weights file."""
    observe(game.view(), "analysis")


# Children take them in this order, in which neighbours share few kernels and the longest is first.
STEPS: dict[str, Callable[[AnyGame], None]] = {
    "expert": partial(_bot, "expert"),
    "deal": _deal,
    "worlds": _worlds,
    "hard": partial(_bot, "hard"),
    "beliefs": _beliefs,
    "table": _table,
    "networks": _networks,
    "luck": _luck,
    "hints": _hints,
}


def warm_up(game_name: str, step: str) -> None:
    STEPS[step](get_ruleset(game_name).game_class(0))


def _main(*game_names: str) -> None:
    for game_name in game_names:
        for step in STEPS:
            warm_up(game_name, step)
    for line in () if game_names else sys.stdin:
        warm_up(*line.split())
        print(flush=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
