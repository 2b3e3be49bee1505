"""Hands under a mixture of a game's options, for what has to serve every table."""

from typing import Any

import numpy as np

from okey_env import Games
from okey_env.rules.packed import joined
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Option, Variant, options_of

PLAIN_SHARE = 0.3  # Of the hands, with every option at its default.
SWITCH_SHARE, HOUSE_RULE_SHARE = 0.5, 0.2  # How often each is changed in the others.
_ALIKE = 16  # Hands that share a variant.


def random_variant(game_name: str, rng: np.random.Generator) -> Variant:
    options = {} if rng.random() < PLAIN_SHARE else options_of(game_name)
    changed = {
        name: _other_value(option, rng)
        for name, option in options.items()
        if rng.random() < (HOUSE_RULE_SHARE if option.is_house_rule else SWITCH_SHARE)
    }
    return Variant(game_name, **changed)


def _other_value(option: Option, rng: np.random.Generator) -> Any:
    """A number is the nearer of two drawn, as real tables seldom stray far from the default."""
    others = [value for value in option.values if value != option.default]
    if not isinstance(option.values, range):
        return others[rng.integers(len(others))]
    # Far higher scores would add more noise than they teach.
    drawn = rng.choice([value for value in others if value <= max(4, 2 * option.default)], 2)
    return int(min(drawn, key=lambda value: abs(value - option.default)))


def mixed_games(game_name: str, count: int, rng: np.random.Generator) -> Games:
    """Fresh training deals."""
    parts = [
        Games(min(_ALIKE, count - start), int(rng.integers(2**62)), **variant.keywords)
        for start in range(0, count, _ALIKE)
        for variant in [random_variant(game_name, rng)]
    ]
    tables = joined([part.packed for part in parts], parts[0].packed.dtype)
    return Games.around(get_ruleset(game_name), tables)
