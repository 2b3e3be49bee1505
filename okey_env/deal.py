"""The seeds that number the deals, and the ranges that keep training apart from testing."""

from okey_env.util.errors import checked_integer

MAX_SEED = 2**63 - 1
TRAINING_SEEDS = 10**15  # A deal that the caller did not choose has a seed below this.

# The ranges do not overlap, so no agent is judged on a deal that it was trained or chosen on.
SEED_RANGES = {
    name: range(index * TRAINING_SEEDS, (index + 1) * TRAINING_SEEDS)
    for index, name in enumerate(("training", "validation", "test"))
}


def checked_seed(seed: object) -> int:
    """Return the seed as an int, or raise `ValueError` if no deal has it."""
    return checked_integer("the seed", seed, 0, MAX_SEED)
