"""Plays as the window does, on deals and options that the warm-up never met.

It passes if that needs no kernel beyond the warm-up's, and if none of those has to be compiled.
"""

import sys
from itertools import islice

from agents.coach import hint
from agents.luck import luck, timeline
from agents.review import reviewing
from okey_env import Games
from okey_env.compiled import compilations, loaded_kernels
from okey_env.rules.game import AnyGame
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import GAME_NAMES, options_of
from okey_env.runtime.agent import BUILT_IN, LEVELS
from play.games import begin
from play.session.bots import Bots
from play.warmup import STEPS, warm_up


def _play(game: AnyGame, opponents: tuple[str, ...]) -> None:
    """Seat 0 follows the hints."""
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
    list(islice(reviewing(game), 4))
    timeline(game)
    luck(Games.of([game, game]))


def beyond_the_warm_up() -> list[str]:
    """The kernels that play needs and that the warm-up of that game has not loaded."""
    found: list[str] = []
    for name in GAME_NAMES:
        for step in STEPS:
            warm_up(name, step)
        warm = loaded_kernels()
        unusual = {
            option: next(value for value in about.values if value != about.default)
            for option, about in options_of(name).items()
        }
        game_class = get_ruleset(name).game_class
        _play(game_class(1), LEVELS[-3:])
        _play(game_class(2, **unusual), (*LEVELS[:2], LEVELS[-1]))
        found += sorted(f"{kernel}{types:.200}" for kernel, types in loaded_kernels() - warm)
    return found


def self_test() -> int:
    with compilations() as compiled:
        late = beyond_the_warm_up()
    for title, names in (("Compiled", compiled), ("Not in the warm-up", late)):
        for name in names:
            print(f"{title}: {name}", file=sys.stderr)
    print(f"{len(loaded_kernels())} kernels ran, and {len(compiled)} functions were compiled.")
    return int(bool(compiled or late))
