"""The challenger plays a deal once from each side: a seat, or two that face each other."""

from okey_env.constants import SEATS
from okey_env.rules.variant import Variant


def side_count(variant: Variant) -> int:
    return SEATS // 2 if variant.partners else SEATS


def opponent_count(variant: Variant) -> int:
    return SEATS - SEATS // side_count(variant)


def seats_of(variant: Variant, side: int) -> range:
    return range(side, SEATS, side_count(variant))
