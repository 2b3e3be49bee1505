"""The unit of work: a fixed run of deals, each played in every seating.

A chunk's result depends on nothing but the chunk and its agents, wherever it is played.
"""

import hashlib
import random
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from time import perf_counter_ns
from typing import Literal, NamedTuple

import numpy as np

from agents.benchmark.entrants import Entrant
from agents.benchmark.pairing import Pairing
from agents.benchmark.tally import Hands, Tally, Totals, deal_totals, tally_hands
from okey_env import Agent, AgentError, Games, Views
from okey_env.deal import SEED_RANGES, checked_seed
from okey_env.records import MAX_NAME_CHARS, record_line
from okey_env.util.arrays import Array
from okey_env.util.errors import checked_integer, short_repr

CHUNK_DEALS = 250  # Changing this changes every result.
SEARCH_CHUNK_DEALS = 2  # 250 would take an hour, with nothing to share out, show or save meanwhile.
# For a bot that may be slow, this maps the deals done to the size of the chunks from there on.
# A size never goes by the clock, since an agent's random choices depend on the size. Every multiple
# of 250 deals ends a chunk.
_GROWING_SIZES = {0: 1, 10: 2, 50: 5, 100: 10, 250: 25, 1000: 50, 2500: CHUNK_DEALS}
MAX_CHUNK_SIZE = 10_000
MAX_DEALS = 10**9
_SEED_STRIDE = MAX_DEALS + 7  # A prime, so that seeds which wrap round a range land somewhere new.

_GLOBAL_GENERATORS_LOCK = threading.RLock()  # A Dask worker may play chunks on several threads.

Chunking = int | Literal["growing"]  # The deals in each chunk.


class Chunk(NamedTuple):
    pairing: Pairing
    seeds: range
    with_records: bool
    with_luck: bool


class ChunkResult(NamedTuple):
    tally: Tally
    totals: Totals
    records: bytes  # A line for each hand, deal by deal. It is empty unless records were asked for.
    repeats: int  # How many of those lines are the same hand as an earlier line.


class FailedHandError(AgentError):
    """An agent's failure, with the players' names that a record of the hand needs."""

    players: tuple[str, ...] = ()


def deal_seeds(deals: int, seed: int, split: str) -> range:
    """Return the seeds of a run's deals, as `Game` takes them.

    Runs with different seeds start so far apart that even the longest runs share no deal.
    """
    if split not in SEED_RANGES:
        raise ValueError(
            f"the split must be one of {', '.join(SEED_RANGES)}, not {short_repr(split)}"
        )
    count = checked_integer("the number of deals", deals, 1, MAX_DEALS)
    split_seeds = SEED_RANGES[split]
    offset = (checked_seed(seed) * _SEED_STRIDE) % (len(split_seeds) - MAX_DEALS)
    return split_seeds[offset : offset + count]


def default_chunking(entrants: Sequence[Entrant], may_grow: bool) -> Chunking:
    """Return chunks small enough that the slowest of these agents shows progress soon."""
    if any(entrant.searches for entrant in entrants):
        return SEARCH_CHUNK_DEALS
    if may_grow and any(entrant.unknown_speed for entrant in entrants):
        return "growing"
    return CHUNK_DEALS


def chunk_size(chunking: Chunking, deals_done: int) -> int:
    """Return the size of the chunk that follows so many deals."""
    if isinstance(chunking, int):
        return chunking
    return max(size for start, size in _GROWING_SIZES.items() if start <= deals_done)


def cut_into_chunks(seeds: range, chunking: Chunking, deals_done: int = 0) -> Iterator[range]:
    """Yield the seeds of each chunk that is still to be played."""
    start = deals_done
    while start < len(seeds):
        end = start + chunk_size(chunking, start)
        yield seeds[start:end]
        start = end


def play_chunk(chunk: Chunk) -> ChunkResult:
    pairing = chunk.pairing
    agents = [_TimedAgent(entrant) for entrant in pairing.entrants]
    # Each seating is a batch of its own, or an agent would see the other racks of its deal.
    seatings = [_play_seating(chunk, seating, agents) for seating in range(pairing.seatings)]
    hands = Hands.of(seatings, chunk.with_luck)
    tally = tally_hands(hands, pairing)
    challenger, *field = agents
    tally.update(_tally_times("challenger", [challenger]))
    tally.update(_tally_times("field", field))
    totals = deal_totals(hands, pairing)
    if not chunk.with_records:
        return ChunkResult(tally, totals, records=b"", repeats=0)
    lines = [
        record_line(games[row], player_names(pairing, seating))
        for row in range(len(chunk.seeds))
        for seating, games in enumerate(seatings)
    ]
    distinct = {state.tobytes() for games in seatings for state in games.packed}
    return ChunkResult(tally, totals, "".join(lines).encode(), len(lines) - len(distinct))


def player_names(pairing: Pairing, seating: int) -> tuple[str, ...]:
    """Return the names by seat, as a record holds them."""
    names = [entrant.name[:MAX_NAME_CHARS] for entrant in pairing.entrants]
    return tuple(names[index] for index in pairing.entrant_indices(seating))


def _play_seating(chunk: Chunk, seating: int, agents: Sequence[Agent]) -> Games:
    """Play a chunk's deals to their end in one seating. `agents` are the pairing's entrants."""
    pairing = chunk.pairing
    games = Games.dealt(chunk.seeds, **pairing.variant.keywords)
    seated = [agents[index] for index in pairing.entrant_indices(seating)]
    # The seed is hashed, so that an agent cannot work back from its generator to the deal.
    seed = int.from_bytes(hashlib.sha256(f"agents {chunk.seeds.start} {seating}".encode()).digest())
    has_custom_agent = any(entrant.is_custom for entrant in pairing.entrants)
    try:
        with seeded_global_generators(seed) if has_custom_agent else nullcontext():
            games.play_out(seated, np.random.default_rng(seed))
    except AgentError as error:
        raise _with_place(error, pairing, seating) from error.__cause__
    return games


class _TimedAgent(Agent):
    """Plays as an entrant does, and counts its decisions and the time that they take."""

    def __init__(self, entrant: Entrant) -> None:
        self.name = entrant.name
        self.decisions = 0
        self.nanoseconds = 0
        self._agent = entrant.make()
        self._has_acted = False

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        started = perf_counter_ns()
        actions = self._agent.act(views, rng)
        if self._has_acted:  # The first call may compile or load something, so it is not counted.
            self.nanoseconds += perf_counter_ns() - started
            self.decisions += len(views)
        self._has_acted = True
        return actions


def _tally_times(role: str, agents: Iterable[_TimedAgent]) -> Tally:
    tally = Tally()
    for agent in agents:
        tally[f"{role}_decisions"] += agent.decisions
        tally[f"{role}_nanoseconds"] += agent.nanoseconds
    return tally


@contextmanager
def seeded_global_generators(seed: int) -> Iterator[None]:
    """Seed `random` and `numpy.random` for the block, since a plain function gets no generator."""
    with _GLOBAL_GENERATORS_LOCK:
        python_state = random.getstate()
        numpy_state = np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(random.getrandbits(32))  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


def _with_place(error: AgentError, pairing: Pairing, seating: int) -> FailedHandError:
    """Return the same failure, saying where it was in the agent's code and in the run."""
    lines = [str(error)]
    if error.__cause__:
        frame = traceback.extract_tb(error.__cause__.__traceback__)[-1]
        lines.append(f"It was raised at {frame.filename}, line {frame.lineno}.")
    if error.game:
        seats = " and ".join(f"seat {seat}" for seat in pairing.challenger_seats(seating))
        lines.append(f"The deal is Game(seed={error.game.seed}), with the challenger at {seats}.")
    failure = FailedHandError("\n".join(lines), error.agent, error.game)
    failure.players = player_names(pairing, seating)
    return failure
