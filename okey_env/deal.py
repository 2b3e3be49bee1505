"""Classic deals, and the ranges of seeds that keep training apart from testing."""

from okey_env.rules.classic.deal import Deal
from okey_env.rules.deal import HIGHEST_SEED, SEED_RANGES, checked_seat, checked_seed

__all__ = ["HIGHEST_SEED", "SEED_RANGES", "Deal", "checked_seat", "checked_seed"]
