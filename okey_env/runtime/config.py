"""The settings that every environment takes, checked in one place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from okey_env.core.episodes import ANY_SEAT, EVERY_SEAT
from okey_env.core.jit import Array
from okey_env.core.turns import SEATS
from okey_env.errors import as_integer, brief, checked_integer
from okey_env.rules.deal import BaseDeal
from okey_env.rules.rulesets import Ruleset, get_ruleset
from okey_env.rules.variant import Variant

MOST_SHAPING = 1e6  # Far above any use, and far below what overflows a float32 reward.
MOST_STEPS = 2**62

Dealer = Callable[[np.random.Generator], BaseDeal]


class _Default(str):
    """Reads as classic Okey's default, and is told apart from the same word given on purpose."""


GAMES_OWN_REWARD = _Default("win")


@dataclass(frozen=True)
class EnvConfig:
    ruleset: Ruleset
    variant: Variant
    seat: int
    width: int
    actions: int
    by_points: bool
    shaping: float
    strict: bool
    dealer: Dealer | None
    most_steps: int

    def blanks(self, tables: int) -> tuple[Array, Array]:
        """Observations and masks to fill. They are new each time, since callers keep them."""
        return np.empty((tables, self.width), np.float32), np.empty((tables, self.actions), np.int8)


def checked_seat_option(seat: int | str) -> int:
    if isinstance(seat, str) and seat == "random":
        return ANY_SEAT
    if as_integer(seat) not in range(SEATS):
        raise ValueError(f"seat must be 0, 1, 2, 3 or 'random', not {brief(seat)}")
    return int(seat)


def checked_config(
    variant: Variant,
    observation: str,
    reward: str,
    shaping: float,
    strict: bool,
    deals: Dealer | None,
    seat: int = EVERY_SEAT,
    max_episode_steps: int | None = None,
) -> EnvConfig:
    ruleset = get_ruleset(variant.game)
    if not isinstance(shaping, Real) or not 0 <= shaping <= MOST_SHAPING:
        raise ValueError(
            f"shaping must be a finite number from 0 to {MOST_SHAPING:,.0f}, not {brief(shaping)}"
        )
    if not isinstance(strict, int | np.bool_) or strict not in (True, False):
        raise ValueError(f"strict must be True or False, not {brief(strict)}")
    if deals is not None and not callable(deals):
        raise ValueError(f"deals must be a function from a generator to a Deal, not {brief(deals)}")
    steps = MOST_STEPS if max_episode_steps is None else max_episode_steps
    return EnvConfig(
        ruleset=ruleset,
        variant=variant,
        seat=seat,
        width=ruleset.width_of(observation),
        actions=ruleset.actions,
        by_points=ruleset.by_points(ruleset.reward if reward is GAMES_OWN_REWARD else reward),
        shaping=float(shaping),
        strict=bool(strict),
        dealer=deals,
        most_steps=checked_integer("max_episode_steps", steps, 1, MOST_STEPS),
    )


def deals_to_play(
    ruleset: Ruleset,
    options: Mapping[str, Any] | None,
    tables: int,
    known: tuple[str, ...] | None = ("deal", "seat"),
) -> list[BaseDeal | None]:
    """Each table's deal from `reset`'s options, which give one for all or one for each."""
    if options is None:
        return [None] * tables
    if not isinstance(options, Mapping):
        raise ValueError(f"options must be a dict such as {{'deal': deal}}, not {brief(options)}")
    if known and (unknown := [key for key in options if key not in known]):
        raise ValueError(
            f"unknown reset option {brief(unknown[0])}: use {' or '.join(map(repr, known))}"
        )
    given = options.get("deal")
    deals = list(given) if isinstance(given, list | tuple) else [given] * tables
    if len(deals) != tables or not all(
        d is None or isinstance(d, ruleset.deal_class) for d in deals
    ):
        raise ValueError(
            f"'deal' must be a Deal or a list of {tables}, of {ruleset.name} Okey, "
            f"not {brief(given)}"
        )
    return deals


def seats_to_take(
    config: EnvConfig, options: Mapping[str, Any] | None, tables: int
) -> Array | None:
    """Each learner's seat from `reset`'s options, which give one for all or one for each."""
    given = options.get("seat") if options else None
    if given is None:
        return None
    given = given.tolist() if isinstance(given, np.ndarray) else given
    seats = given if isinstance(given, list | tuple) else [given] * tables
    if len(seats) != tables:
        raise ValueError(f"'seat' must be one seat or a list of {tables}, not {brief(given)}")
    return np.array([config.seat if seat is None else checked_seat_option(seat) for seat in seats])
