"""The options that every environment takes, checked in one place."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from okey_env.core.episode import ANY_SEAT
from okey_env.core.table import SEATS
from okey_env.deal import Deal
from okey_env.errors import as_integer, brief
from okey_env.observation import width_of


@dataclass(frozen=True)
class Options:
    seat: int
    width: int
    by_points: bool
    shaping: float
    strict: bool


def checked_options(
    seat: int | str, observation: str, reward: str, shaping: float, strict: bool
) -> Options:
    if seat != "random" and as_integer(seat) not in range(SEATS):
        raise ValueError(f"seat must be 0, 1, 2, 3 or 'random', not {brief(seat)}")
    if reward not in ("win", "points"):
        raise ValueError(f"reward must be 'win' or 'points', not {brief(reward)}")
    if not isinstance(shaping, Real) or not math.isfinite(shaping) or shaping < 0:
        raise ValueError(f"shaping must be a number that is 0 or more, not {brief(shaping)}")
    if strict not in (True, False):
        raise ValueError(f"strict must be True or False, not {brief(strict)}")
    return Options(
        seat=ANY_SEAT if seat == "random" else int(seat),
        width=width_of(observation),
        by_points=reward == "points",
        shaping=float(shaping),
        strict=bool(strict),
    )


def deals_to_play(options: Mapping[str, Any] | None, tables: int) -> list[Deal | None]:
    """Each table's deal from `reset`'s options, which give one for all or one for each."""
    if unknown := [key for key in options or () if key != "deal"]:
        raise ValueError(f"unknown reset option {brief(unknown[0])}: the only one is 'deal'")
    given = (options or {}).get("deal")
    deals = list(given) if isinstance(given, list | tuple) else [given] * tables
    if len(deals) != tables or not all(deal is None or isinstance(deal, Deal) for deal in deals):
        raise ValueError(f"'deal' must be a Deal or a list of {tables}, not {brief(given)}")
    return deals
