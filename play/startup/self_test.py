"""The app's self-test plays as the window does, on deals and options that the warm-up never met.

The test passes if that play needs no kernel beyond the warm-up's, and nothing has to be compiled.
"""

import sys
from itertools import islice
from typing import Any

from agents.coach import hint
from agents.luck import luck, timeline
from agents.review import reviewing
from okey_env import Games
from okey_env.engine.compiling.tracking import compilations, loaded_kernels
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.variant import GAME_NAMES, options_of
from okey_env.engine.runtime.agent import BUILT_IN
from okey_env.games import get_ruleset
from play.games import begin
from play.session.bots import Bots
from play.startup.warmup import STEPS, warm_up

_VERDICTS_TO_REVIEW = 4


def self_test() -> int:
    """Run the test, print what it found, and return the exit status."""
    with compilations() as compiled:
        missed = kernels_missed_by_warm_up()
    for name in compiled:
        print(f"Compiled: {name}", file=sys.stderr)
    for name in missed:
        print(f"Not in the warm-up: {name}", file=sys.stderr)
    print(f"{len(loaded_kernels())} kernels ran, and {len(compiled)} functions were compiled.")
    return 1 if compiled or missed else 0


def kernels_missed_by_warm_up() -> list[str]:
    """Return the kernels that playing a game needs, and that its warm-up has not loaded."""
    missed: list[str] = []
    for game_name in GAME_NAMES:
        for step in STEPS:
            warm_up(game_name, step)
        warmed_up = loaded_kernels()
        game_class = get_ruleset(game_name).game_class
        _play_and_review(game_class(1), ("normal", "hard", "expert"))
        _play_and_review(game_class(2, **_unusual_options(game_name)), ("random", "easy", "expert"))
        for kernel, signature in sorted(loaded_kernels() - warmed_up):
            missed.append(f"{kernel}{signature:.200}")
    return missed


def _unusual_options(game_name: str) -> dict[str, Any]:
    """Return a value other than the default for each of a game's options."""
    return {
        name: next(value for value in option.values if value != option.default)
        for name, option in options_of(game_name).items()
    }


def _play_and_review(game: AnyGame, opponents: tuple[str, ...]) -> None:
    """Play a hand in which seat 0 follows the hints, and do all that the window does after one."""
    bots = Bots()
    for spec in BUILT_IN:
        bots.choose(spec, game.view())
    while game.outcome is None:
        if game.seat == 0:
            begin(game, opponents).warm_up()
            game.play(hint(game.view()).move)
        else:
            game.play(bots.move(opponents[game.seat - 1], game))
    game = type(game).from_data(game.to_data())
    list(islice(reviewing(game), _VERDICTS_TO_REVIEW))
    timeline(game)
    luck(Games.of([game, game]))
