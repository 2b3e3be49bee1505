"""The options that every environment takes, checked in one place."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from okey_env.core.classic.table import SEATS
from okey_env.core.episode import ANY_SEAT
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
    any_seat = isinstance(seat, str) and seat == "random"
    if not any_seat and as_integer(seat) not in range(SEATS):
        raise ValueError(f"seat must be 0, 1, 2, 3 or 'random', not {brief(seat)}")
    if not isinstance(reward, str) or reward not in ("win", "points"):
        raise ValueError(f"reward must be 'win' or 'points', not {brief(reward)}")
    if not isinstance(shaping, Real) or not 0 <= shaping <= sys.float_info.max:
        raise ValueError(f"shaping must be a finite number, 0 or more, not {brief(shaping)}")
    if not isinstance(strict, int | np.bool_) or strict not in (True, False):
        raise ValueError(f"strict must be True or False, not {brief(strict)}")
    return Options(
        seat=ANY_SEAT if any_seat else int(seat),
        width=width_of(observation),
        by_points=reward == "points",
        shaping=float(shaping),
        strict=bool(strict),
    )


def deals_to_play(
    options: Mapping[str, Any] | None, tables: int, ignore_unknown: bool = False
) -> list[Deal | None]:
    """Each table's deal from `reset`'s options, which give one for all or one for each."""
    if options is None:
        return [None] * tables
    if not isinstance(options, Mapping):
        raise ValueError(f"options must be a dict such as {{'deal': deal}}, not {brief(options)}")
    unknown = [key for key in options if key != "deal"]
    if unknown and not ignore_unknown:
        raise ValueError(f"unknown reset option {brief(unknown[0])}: the only one is 'deal'")
    given = options.get("deal")
    deals = list(given) if isinstance(given, list | tuple) else [given] * tables
    if len(deals) != tables or not all(deal is None or isinstance(deal, Deal) for deal in deals):
        raise ValueError(f"'deal' must be a Deal or a list of {tables}, not {brief(given)}")
    return deals
