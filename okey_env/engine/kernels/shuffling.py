"""Random numbers that are the same on every machine and in every version, and the shuffle."""

import numpy as np

from okey_env.deal import TRAINING_SEEDS
from okey_env.engine.jit import helper, inline, kernel
from okey_env.engine.tiles import FACES, TILES
from okey_env.util.arrays import Array

NO_SEED = -1  # The seed of a deal that was given tile by tile.


@inline
def scramble(seed: int, index: int) -> int:
    """Return output number `index` of the SplitMix64 generator, as 63 random bits.

    The deal of every seed depends on this function, so it must never change.
    """
    bits = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = bits ^ (bits >> np.uint64(31))
    return np.int64(bits >> np.uint64(1))  # type: ignore[return-value]


@inline
def below(limit: int, seed: int, index: int) -> int:
    """Return a random number from 0 to `limit` - 1, by scaling 32 bits of one output."""
    random_bits = scramble(seed, index) >> 31
    return (random_bits * limit) >> 32


@helper
def shuffle(deal: Array, seed: int) -> None:
    """Turn up an indicator, then shuffle the other tiles behind it (Fisher-Yates)."""
    stream = scramble(seed, 0)
    for index in range(TILES):
        deal[index] = index // 2
    for index in range(TILES - 1):
        # The two okeys come last at first, and neither can be the indicator.
        choices = 2 * FACES if index == 0 else TILES - index
        other = index + below(choices, stream, index)
        deal[index], deal[other] = deal[other], deal[index]


@kernel
def spread_seeds(seed: int, seeds: Array) -> None:
    """Fill `seeds` with training seeds that are unrelated to those of any other `seed`."""
    stream = scramble(seed, 2)  # Output 0 shuffles this seed's own deal, and 1 its later episodes.
    for index in range(len(seeds)):
        seeds[index] = scramble(stream, index) % TRAINING_SEEDS


@kernel
def shuffle_deal(deal: Array, seed: int) -> None:
    """Let Python call `shuffle`."""
    shuffle(deal, seed)
