"""Random numbers that are the same on every machine and in every version, and the shuffle."""

import numpy as np

from okey_env.core.jit import Array, helper, inline, kernel
from okey_env.core.tiles import FACES, TILES

TRAINING_SEEDS = 10**15  # Deals that nobody chose have seeds below this.
NO_SEED = -1  # The seed of a deal that was given tile by tile.


@inline
def scramble(seed: int, index: int) -> int:
    """Output `index` of the SplitMix64 generator, less its lowest bit. Deals must never change."""
    bits = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@inline
def below(limit: int, seed: int, index: int) -> int:
    """A number from 0 to `limit` - 1, by the top 32 bits of one output."""
    return (scramble(seed, index) >> 31) * limit >> 32


@helper
def shuffle(deal: Array, seed: int) -> None:
    """Turn up an indicator, then shuffle the other tiles behind it (Fisher-Yates)."""
    stream = scramble(seed, 0)
    for index in range(TILES):
        deal[index] = index >> 1
    for index in range(TILES - 1):
        other = index + below(TILES - index if index else 2 * FACES, stream, index)
        deal[index], deal[other] = deal[other], deal[index]


@kernel
def spread_seeds(seed: int, seeds: Array) -> None:
    """Training seeds that have nothing to do with those of any other seed, however near."""
    stream = scramble(seed, 2)  # Output 0 shuffles this seed's own deal, and 1 its later episodes.
    for index in range(len(seeds)):
        seeds[index] = scramble(stream, index) % TRAINING_SEEDS


@kernel
def shuffle_deal(deal: Array, seed: int) -> None:
    shuffle(deal, seed)
