"""The unit of work: a fixed run of deals, each played from every side of the table.

A chunk's result depends on nothing but the chunk and the two agents, wherever it is played.
"""

import hashlib
import random
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from time import perf_counter_ns
from typing import Literal, NamedTuple

import numpy as np

from agents.benchmark.entrants import Entrant
from agents.benchmark.sides import seats_of, side_count
from agents.benchmark.tally import Hands, Tally, Totals, deal_totals, tally_hands
from okey_env import Agent, AgentError, Games, Views
from okey_env.constants import SEATS, Array
from okey_env.deal import SEED_RANGES, checked_seed
from okey_env.errors import brief, checked_integer
from okey_env.records import LONGEST_NAME, record_line
from okey_env.rules.variant import Variant

CHUNK_DEALS = 250  # Changing this changes every result.
SEARCH_CHUNK_DEALS = 2  # 250 would take an hour, with nothing to share out, show or save meanwhile.
# For a bot that may be slow: (deals done, the size from there on). A size never goes by the clock,
# since an agent's random choices depend on it. Every multiple of 250 deals ends a chunk.
_GROWING_SIZES = ((0, 1), (10, 2), (50, 5), (100, 10), (250, 25), (1000, 50), (2500, CHUNK_DEALS))
LARGEST_CHUNK = 10_000
MOST_DEALS = 10**9
_SEED_STRIDE = MOST_DEALS + 7  # Prime, so seeds that wrap round a range land somewhere new.

_ONE_CUSTOM_BATCH_AT_A_TIME = threading.RLock()

Chunking = int | Literal["growing"]  # The deals in each chunk.


class Chunk(NamedTuple):
    challenger: Entrant
    field: Entrant
    variant: Variant
    seeds: range
    recorded: bool = False
    with_luck: bool = False


class ChunkResult(NamedTuple):
    tally: Tally
    totals: Totals
    records: bytes  # A line a hand, deal by deal. Empty unless the chunk was to be recorded.
    repeats: int  # How many of those lines are the same hand as an earlier one.


class FailedHandError(AgentError):
    """An agent's failure, with what a record of the hand needs besides the game."""

    players: tuple[str, ...] = ()


def deal_seeds(deals: int, seed: int, split: str) -> range:
    """The seeds of a run's deals, as `Game` takes them."""
    if split not in SEED_RANGES:
        raise ValueError(f"the split must be one of {', '.join(SEED_RANGES)}, not {brief(split)}")
    count = checked_integer("the number of deals", deals, 1, MOST_DEALS)
    whole = SEED_RANGES[split]
    first = whole.start + checked_seed(seed) * _SEED_STRIDE % (len(whole) - MOST_DEALS)
    return range(first, first + count)


def default_chunking(entrants: Iterable[Entrant], may_grow: bool) -> Chunking:
    listed = list(entrants)
    if any(entrant.searches for entrant in listed):
        return SEARCH_CHUNK_DEALS
    return "growing" if may_grow and any(each.unknown_speed for each in listed) else CHUNK_DEALS


def chunk_size(chunking: Chunking, done: int) -> int:
    """That of the chunk which follows so many deals."""
    if isinstance(chunking, int):
        return chunking
    return max(size for start, size in _GROWING_SIZES if start <= done)


def cut(seeds: range, done: int, chunking: Chunking) -> Iterator[range]:
    while done < len(seeds):
        start, done = done, done + chunk_size(chunking, done)
        yield seeds[start:done]


def play_chunk(chunk: Chunk) -> ChunkResult:
    challenger, field, variant, seeds, recorded, with_luck = chunk
    timed = {"challenger": _Timed(challenger), "field": _Timed(field)}
    # A batch for each seating: within one batch, an agent would see the other racks of its deal.
    seatings = [Games.dealt(seeds, **variant.keywords) for _ in range(side_count(variant))]
    for side, games in enumerate(seatings):
        seated = [timed[role] for role in _roles(variant, side)]
        # Hashed, so that an agent cannot work back from its generator to the deal.
        seed = int.from_bytes(hashlib.sha256(f"agents {seeds.start} {side}".encode()).digest())
        try:
            with _global_generators(seed) if challenger.custom or field.custom else nullcontext():
                games.play_out(seated, np.random.default_rng(seed))
        except AgentError as error:
            raise _located(error, chunk, side) from error.__cause__
    hands = Hands.of(seatings, with_luck)
    tally, totals = tally_hands(hands, variant), deal_totals(hands, variant)
    for role, agent in timed.items():
        tally[f"{role}_decisions"], tally[f"{role}_nanoseconds"] = agent.decisions, agent.elapsed
    if not recorded:
        return ChunkResult(tally, totals, b"", 0)
    lines = [
        record_line(games[row], _players(chunk, side))
        for row in range(len(seeds))
        for side, games in enumerate(seatings)
    ]
    distinct = {table.tobytes() for games in seatings for table in games.packed}
    return ChunkResult(tally, totals, "".join(lines).encode(), len(lines) - len(distinct))


def _roles(variant: Variant, side: int) -> list[str]:
    return ["challenger" if seat in seats_of(variant, side) else "field" for seat in range(SEATS)]


def _players(chunk: Chunk, side: int) -> tuple[str, ...]:
    return tuple(getattr(chunk, role).name[:LONGEST_NAME] for role in _roles(chunk.variant, side))


class _Timed(Agent):
    def __init__(self, entrant: Entrant) -> None:
        self.agent, self.name = entrant.make(), entrant.name
        self.decisions = self.elapsed = 0
        self._warm = False

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        started = perf_counter_ns()
        actions = self.agent.act(views, rng)
        if self._warm:  # The first call may compile or load something.
            self.elapsed += perf_counter_ns() - started
            self.decisions += len(views)
        self._warm = True
        return actions


@contextmanager
def _global_generators(seed: int) -> Iterator[None]:
    """Seed `random` and `numpy.random`, which are all that a plain function has, then restore."""
    with _ONE_CUSTOM_BATCH_AT_A_TIME:
        outer, outer_numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(random.getrandbits(32))  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(outer)
            np.random.set_state(outer_numpy)  # noqa: NPY002


def _located(error: AgentError, chunk: Chunk, side: int) -> FailedHandError:
    """The same failure, saying where it was: in the agent's code, and in the run."""
    lines = [str(error)]
    if error.__cause__:
        frame = traceback.extract_tb(error.__cause__.__traceback__)[-1]
        lines.append(f"It was raised at {frame.filename}, line {frame.lineno}.")
    if error.game:
        seats = " and ".join(f"seat {seat}" for seat in seats_of(chunk.variant, side))
        lines.append(f"The deal is Game(seed={error.game.seed}), with the challenger at {seats}.")
    failure = FailedHandError("\n".join(lines), error.agent, error.game)
    failure.players = _players(chunk, side)
    return failure
