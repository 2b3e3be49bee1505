"""`benchmark` and `league`: cut pairings into chunks, have them played, and sum them up."""

import os
import secrets
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count, permutations
from pathlib import Path
from typing import Any, Literal

from agents.benchmark.checkpoint import saved_seed
from agents.benchmark.chunks import Chunk, FailedHandError, chunk_deals, cut, deal_seeds
from agents.benchmark.cluster import dask_cluster
from agents.benchmark.entrants import Entrant, Pairing, enter
from agents.benchmark.ledger import Ledger
from agents.benchmark.result import Result, okey_version, summarise
from agents.benchmark.variant import Variant
from agents.benchmark.workers import MOST_WORKERS, processes
from agents.commands import claim
from okey_env import AgentError
from okey_env.deal import SEED_RANGES, checked_seed
from okey_env.errors import checked_integer
from okey_env.files import PathLike
from okey_env.records import record_line
from okey_env.runtime.agent import LEVELS, AgentSpec

DEALS = 2500
LEAGUE_DEALS = 250  # Few enough for the built-in league to take under a minute on one core.
MOST_AGENTS = 32
SECRET = "secret"

Progress = Callable[[int, int], object]
Seed = int | Literal["secret"]


class RepeatedHandsWarning(UserWarning):
    """A file of records holds a hand more than once."""


def benchmark(
    challenger: AgentSpec,
    field: AgentSpec,
    *,
    deals: int = DEALS,
    seed: Seed = 0,
    split: str = "test",
    workers: int = 1,
    cluster: str | None = None,
    resume: PathLike | None = None,
    records: PathLike | None = None,
    progress: Progress | None = None,
    game: str = "classic",
    partners: bool = False,
    rising: bool = False,
) -> Result:
    """Play one challenger against three of the field, each deal from all four seats.

    Args:
        seed: Picks the deals and the agents' luck. Where they are played changes nothing.
            With "secret" the system draws one, so that no agent can know the deals beforehand.
        split: The range that the deals come from: "training", "validation" or "test".
        workers: Processes on this machine.
        cluster: The address of a Dask scheduler, in place of `workers`.
        resume: A file that keeps the progress. If it exists, the run goes on from there.
        records: A file to stream every hand to.
        progress: Called with the hands played and the hands in all, after each chunk.
        game: "classic", where the verdict goes by wins, or "101", where it goes by points.
        partners: The challenger holds both seats of a side, and plays each deal from both sides.
        rising: Okey 101's option of that name.

    Raises:
        AgentError: An agent failed. The message names the deal and a saved record of the hand.
        WorkerError: The workers could not be reached, could not load an agent, or died.
        ValueError, OSError: An argument or a file is at fault.
    """
    variant = Variant.checked(game, partners, rising)
    run = _Run(variant, deals, seed, split, workers, cluster, resume, records, progress)
    return run.play([challenger, field], both_ways=False)[0]


def league(
    agents: Iterable[AgentSpec] = LEVELS,
    *,
    deals: int = LEAGUE_DEALS,
    seed: Seed = 0,
    split: str = "test",
    workers: int = 1,
    cluster: str | None = None,
    resume: PathLike | None = None,
    records: PathLike | None = None,
    progress: Progress | None = None,
    game: str = "classic",
    partners: bool = False,
    rising: bool = False,
) -> list[Result]:
    """`benchmark` each agent against each other one, all on the same deals."""
    specs = [agents] if isinstance(agents, str) else list(agents)
    checked_integer("the number of agents in a league", len(specs), 2, MOST_AGENTS)
    variant = Variant.checked(game, partners, rising)
    run = _Run(variant, deals, seed, split, workers, cluster, resume, records, progress)
    return run.play(specs, both_ways=True)


@dataclass
class _Run:
    variant: Variant
    deals: int
    given_seed: Seed
    split: str
    workers: int
    cluster: str | None
    resume: PathLike | None
    records: PathLike | None
    progress: Progress | None

    def __post_init__(self) -> None:
        secret = isinstance(self.given_seed, str) and self.given_seed == SECRET
        self.seed = checked_seed(self._secret_seed() if secret else self.given_seed)
        self.seeds = deal_seeds(self.deals, self.seed, self.split)
        self.deals = len(self.seeds)
        self.workers = checked_integer("the number of workers", self.workers, 1, MOST_WORKERS)
        if self.cluster is not None and self.workers != 1:
            raise ValueError("give a number of workers or a cluster, not both")

    def _secret_seed(self) -> int:
        saved = saved_seed(self.resume) if self.resume and Path(self.resume).is_file() else None
        return saved if type(saved) is int else secrets.randbelow(len(SEED_RANGES["test"]))

    def play(self, specs: Sequence[AgentSpec], both_ways: bool) -> list[Result]:
        with claim([self.resume, self.records], specs):
            return self._play(specs, both_ways)

    def _play(self, specs: Sequence[AgentSpec], both_ways: bool) -> list[Result]:
        entrants = [enter(spec, self.variant.game) for spec in specs]
        if both_ways:
            pairings = list(permutations(_told_apart(entrants), 2))
        else:
            pairings = [(entrants[0], entrants[1])]
        identity = {} if self.resume is None else self._identity(entrants, both_ways)
        sizes = list(map(chunk_deals, pairings))
        ledger = Ledger(identity, sizes, self.deals, self.resume, self.records)
        try:
            with closing(ledger):
                self._finish(pairings, ledger)
        except FailedHandError as error:
            raise _with_record(error) from error.__cause__
        self._warn_of_repeats(ledger.repeats, both_ways)
        return [
            summarise(*pairing, self.variant, tally, self.split, self.seed, self.seeds.start)
            for pairing, tally in zip(pairings, ledger.reached.tallies, strict=True)
        ]

    def _warn_of_repeats(self, repeats: int, both_ways: bool) -> None:
        if repeats:
            cause = f"{repeats:,} hands in {self.records} repeat another seating of their deal"
        elif both_ways and self.variant.partners and self.records is not None:
            cause = f"hands in {self.records} may repeat, as both directions seat the same agents"
        else:
            return
        advice = "For distinct hands, use python -m agents.record"
        warnings.warn(f"{cause}. {advice}", RepeatedHandsWarning, stacklevel=5)

    def _identity(self, entrants: Sequence[Entrant], both_ways: bool) -> dict[str, Any]:
        return {
            "okey": okey_version(),
            **self.variant._asdict(),
            "agents": [entrant.name for entrant in entrants],
            "fingerprints": [entrant.fingerprint() for entrant in entrants],
            "league": both_ways,
            "split": self.split,
            "seed": self.seed,
            # Without records, a run may be resumed with more deals.
            "recorded_deals": None if self.records is None else self.deals,
        }

    def _finish(self, pairings: Sequence[Pairing], ledger: Ledger) -> None:
        done = [tally["deals"] for tally in ledger.reached.tallies]

        def parts() -> Iterator[tuple[int, range]]:
            for index, pairing in enumerate(pairings):
                for seeds in cut(self.seeds[done[index] :], chunk_deals(pairing)):
                    yield index, seeds

        recorded = self.records is not None
        chunks = (Chunk(*pairings[i], self.variant, seeds, recorded) for i, seeds in parts())

        def report() -> None:
            if self.progress:
                sides = self.variant.sides
                self.progress(sides * ledger.deals_done, sides * self.deals * len(pairings))

        workers = processes(self.workers) if self.cluster is None else dask_cluster(self.cluster)
        with workers as play:
            report()
            for played, (owner, _) in zip(play(chunks), parts(), strict=True):
                ledger.add(owner, played)
                report()


def _told_apart(entrants: Iterable[Entrant]) -> Iterator[Entrant]:
    """A league's table needs a different name for each, and every lambda has the same."""
    taken = set()
    for entrant in entrants:
        numbered = (f"{entrant.name} #{number}" for number in count(2))
        name = next(name for name in chain([entrant.name], numbered) if name not in taken)
        taken.add(name)
        yield replace(entrant, name=name)


def _with_record(error: FailedHandError) -> AgentError:
    """Saved here and not by the worker, which may be on another machine."""
    message = str(error)
    if error.game:
        try:
            handle, path = tempfile.mkstemp(".json", f"okey-deal-{error.game.seed}-")
            with os.fdopen(handle, "w", encoding="ascii") as file:
                file.write(record_line(error.game, error.players))
            message += f"\nThe hand up to that move is saved in {path}"
        except OSError as failure:
            message += f"\nThe hand could not be saved: {failure}"
    return AgentError(message, error.agent, error.game)
