"""The settings that every environment takes, checked in one place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from okey_env.engine.kernels.episodes import ANY_SEAT, EVERY_SEAT
from okey_env.engine.rules.deal import BaseDeal
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.rules.variant import Variant
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import as_integer, checked_integer, short_repr

MAX_SHAPING = 1e6  # Far above any use, and far below what overflows a float32 reward.
MAX_STEPS = 2**62

Dealer = Callable[[np.random.Generator], BaseDeal]


@dataclass(frozen=True)
class EnvConfig:
    """An environment's checked settings, in the form that the kernels take."""

    ruleset: Ruleset
    variant: Variant
    seat: int  # The learner's, or ANY_SEAT, or EVERY_SEAT.
    width: int  # Of an observation.
    actions: int
    by_points: bool
    shaping: float
    strict: bool
    dealer: Dealer | None
    max_steps: int

    def new_outputs(self, count: int) -> tuple[Array, Array]:
        """Return observations and masks to fill. They are new each time: callers keep them."""
        return np.empty((count, self.width), np.float32), np.empty((count, self.actions), np.int8)


def checked_seat_option(seat: int | str) -> int:
    """Return the option `seat` as a number, which for "random" is ANY_SEAT."""
    if isinstance(seat, str) and seat == "random":
        return ANY_SEAT
    if as_integer(seat) not in range(SEATS):
        raise ValueError(f"seat must be 0, 1, 2, 3 or 'random', not {short_repr(seat)}")
    return int(seat)


def checked_config(
    ruleset: Ruleset,
    options: Mapping[str, Any],
    *,
    observation: str,
    reward: str | None,
    shaping: float,
    strict: bool,
    deals: Dealer | None,
    seat: int = EVERY_SEAT,
    max_episode_steps: int | None = None,
) -> EnvConfig:
    """Check an environment's arguments. `options` are those of the game's `Variant`."""
    variant = Variant.of(ruleset.name, **options)
    if not isinstance(shaping, Real) or not 0 <= shaping <= MAX_SHAPING:
        raise ValueError(
            f"shaping must be a finite number from 0 to {MAX_SHAPING:,.0f}, "
            f"not {short_repr(shaping)}"
        )
    if not isinstance(strict, int | np.bool_) or strict not in (True, False):
        raise ValueError(f"strict must be True or False, not {short_repr(strict)}")
    if deals is not None and not callable(deals):
        raise ValueError(
            f"deals must be a function from a generator to a Deal, not {short_repr(deals)}"
        )
    steps = MAX_STEPS if max_episode_steps is None else max_episode_steps
    return EnvConfig(
        ruleset=ruleset,
        variant=variant,
        seat=seat,
        width=ruleset.width_of(observation),
        actions=ruleset.actions,
        by_points=ruleset.by_points(reward),
        shaping=float(shaping),
        strict=bool(strict),
        dealer=deals,
        max_steps=checked_integer("max_episode_steps", steps, 1, MAX_STEPS),
    )


def deals_to_play(
    ruleset: Ruleset,
    options: Mapping[str, Any] | None,
    count: int,
    known: tuple[str, ...] | None = ("deal", "seat"),
) -> list[BaseDeal | None]:
    """Return each environment's deal from `reset`'s options, which give one for all or one each.

    An option that is not among the `known` is refused, unless `known` is None.
    """
    if options is None:
        return [None] * count
    if not isinstance(options, Mapping):
        raise ValueError(
            f"options must be a dict such as {{'deal': deal}}, not {short_repr(options)}"
        )
    for key in options:
        if known and key not in known:
            raise ValueError(
                f"unknown reset option {short_repr(key)}: use {' or '.join(map(repr, known))}"
            )
    given = options.get("deal")
    deals = list(given) if isinstance(given, list | tuple) else [given] * count
    are_deals = all(deal is None or isinstance(deal, ruleset.deal_class) for deal in deals)
    if len(deals) != count or not are_deals:
        raise ValueError(
            f"'deal' must be a Deal or a list of {count}, of {ruleset.name} Okey, "
            f"not {short_repr(given)}"
        )
    return deals


def seats_to_take(config: EnvConfig, options: Mapping[str, Any] | None, count: int) -> Array | None:
    """Return each learner's seat from `reset`'s options, or None if they name no seat."""
    given = options.get("seat") if options else None
    if given is None:
        return None
    given = given.tolist() if isinstance(given, np.ndarray) else given
    seats = given if isinstance(given, list | tuple) else [given] * count
    if len(seats) != count:
        raise ValueError(f"'seat' must be one seat or a list of {count}, not {short_repr(given)}")
    return np.array([config.seat if seat is None else checked_seat_option(seat) for seat in seats])
