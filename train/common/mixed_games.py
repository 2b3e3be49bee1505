"""Deals hands under a random mixture of a game's options, for a model that must suit them all."""

from typing import Any

import numpy as np

from okey_env import Games
from okey_env.engine.rules.packed import joined
from okey_env.engine.rules.variant import Option, Variant, options_of
from okey_env.games import get_ruleset

PLAIN_SHARE = 0.3  # The share of variants that have every option at its default.
# In the other variants, these are the chances that an option is changed.
SWITCH_SHARE = 0.5
HOUSE_RULE_SHARE = 0.2
HANDS_PER_VARIANT = 16


def mixed_games(
    game_name: str, count: int, rng: np.random.Generator, plain_share: float = PLAIN_SHARE
) -> Games:
    """Return fresh training deals, of which every few have a random variant of their own."""
    parts = []
    for first in range(0, count, HANDS_PER_VARIANT):
        variant = random_variant(game_name, rng, plain_share)
        size = min(HANDS_PER_VARIANT, count - first)
        parts.append(Games(size, int(rng.integers(2**62)), **variant.keywords).packed)
    return Games.around(get_ruleset(game_name), joined(parts, parts[0].dtype))


def random_variant(
    game_name: str, rng: np.random.Generator, plain_share: float = PLAIN_SHARE
) -> Variant:
    if rng.random() < plain_share:
        return Variant(game_name)
    changed = {}
    for name, option in options_of(game_name).items():
        chance = HOUSE_RULE_SHARE if option.is_house_rule else SWITCH_SHARE
        if rng.random() < chance:
            changed[name] = _other_value(option, rng)
    return Variant(game_name, **changed)


def _other_value(option: Option, rng: np.random.Generator) -> Any:
    """Return a random value of an option, other than its default."""
    others = [value for value in option.values if value != option.default]
    if not isinstance(option.values, range):
        return others[rng.integers(len(others))]
    # Far higher scores would add more noise than they teach.
    highest = max(4, 2 * option.default)
    # People's rules seldom stray far from the default, so the nearer of two numbers is taken.
    drawn = rng.choice([value for value in others if value <= highest], 2)
    return int(min(drawn, key=lambda value: abs(value - option.default)))
