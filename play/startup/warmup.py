"""The warm-up calls whatever the window will call, so that its code is compiled and loaded early.

The kernels that the steps reach are all that the app carries, and a test fails if the window needs
another. Keep the steps short, since every start runs them.

As a program, this module warms up the games that it is given. Given none, it serves `Compiler` as a
child: each line of its input names a game and a step, and it prints a line when that step is done.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial

from agents.beliefs import sample_worlds
from agents.coach import hint
from agents.luck import timeline
from okey_env import Games
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.observation import observe
from play.games import begin
from play.session.bots import STAND_IN, Bots

_OPENING_MOVES = 3  # These are a discard, a draw, and the next seat's discard.


def _play_and_reload(game: AnyGame) -> None:
    game.play(game.legal_actions[0])
    game.from_data(game.to_data())


def _play_out_samples(game: AnyGame) -> None:
    worlds = Games.sample(game.view(), 2, 0)
    worlds.play_out("random", 0)
    worlds.payoffs()


def _play_at_the_table(game: AnyGame) -> None:
    """Call all that the event loop itself calls. Only a whole hand reaches every kernel."""
    bots = Bots()
    opponents = (STAND_IN, STAND_IN, STAND_IN)
    begin(game, opponents).warm_up()
    while game.outcome is None:
        move = bots.move(STAND_IN, game)
        game.play(move)
        if move == "take":
            begin(game, opponents, game.seat).warm_up()
    begin(game, opponents).warm_up()


def _let_bot_move(level: str, game: AnyGame) -> None:
    bots = Bots()
    for _ in range(_OPENING_MOVES):
        game.play(bots.choose(level, game.view()))


def _judge_luck(game: AnyGame) -> None:
    hands = Games.of([game])
    hands.play_out("random", 0)
    timeline(hands[0])


def _follow_hints(game: AnyGame) -> None:
    for _ in range(_OPENING_MOVES):
        game.play(hint(game.view()).move)


def _sample_beliefs(game: AnyGame) -> None:
    for _ in range(2 * SEATS):  # Beliefs need a move of every player to go by.
        game.play(game.legal_actions[0])
    sample_worlds(game.view(), 2, 0).play_out("hard", 0)


def _observe_for_network(game: AnyGame) -> None:
    """Make the observation that an opponent from a weights file needs."""
    observe(game.view(), "analysis")


# Children take the steps in this order. The longest is first, and neighbours share few kernels.
STEPS: dict[str, Callable[[AnyGame], None]] = {
    "expert": partial(_let_bot_move, "expert"),
    "deal": _play_and_reload,
    "worlds": _play_out_samples,
    "hard": partial(_let_bot_move, "hard"),
    "beliefs": _sample_beliefs,
    "table": _play_at_the_table,
    "networks": _observe_for_network,
    "luck": _judge_luck,
    "hints": _follow_hints,
}


def warm_up(game_name: str, step: str) -> None:
    """Run one of the `STEPS` on a new hand of a game."""
    STEPS[step](get_ruleset(game_name).game_class(0))


def _serve_compiler() -> None:
    for line in sys.stdin:
        game_name, step = line.split()
        warm_up(game_name, step)
        print(flush=True)


def _main(game_names: Sequence[str]) -> None:
    if not game_names:
        _serve_compiler()
    for game_name in game_names:
        for step in STEPS:
            warm_up(game_name, step)


if __name__ == "__main__":
    _main(sys.argv[1:])
