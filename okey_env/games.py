"""The games that Okey plays, by name. This is the one module that knows both of them."""

from typing import Any

from okey_env.classic.ruleset import CLASSIC
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.rules.variant import Variant
from okey_env.engine.rules.view import BaseView
from okey_env.engine.runtime.games import BaseGames, SeedLike
from okey_env.okey101.ruleset import OKEY_101

RULESETS = {ruleset.name: ruleset for ruleset in (CLASSIC, OKEY_101)}


def get_ruleset(game: object) -> Ruleset:
    """Return the ruleset of "classic" or "101". The number 101 will do for its name."""
    return RULESETS[Variant.of(game).game]


class Games(BaseGames):
    """Many hands of either game at once. `Games(1024, seed=0)` deals them afresh."""

    rulesets = RULESETS


def sample_game(view: BaseView, rng: SeedLike = None) -> Any:
    """Return one game in which `game.view(view.seat) == view`. See `Games.sample`."""
    return Games.sample(view, 1, rng)[0]
