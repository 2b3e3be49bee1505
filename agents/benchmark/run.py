"""`benchmark` and `league`: cut pairings into chunks, have them played, and sum them up."""

import hashlib
import os
import secrets
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count, permutations
from typing import Any, Literal

from agents.benchmark.checkpoint import saved_run, variant_members
from agents.benchmark.chunks import (
    LARGEST_CHUNK,
    Chunk,
    Chunking,
    FailedHandError,
    cut,
    deal_seeds,
    default_chunking,
)
from agents.benchmark.cluster import dask_cluster
from agents.benchmark.entrants import Entrant, Pairing, load_entrant
from agents.benchmark.progress import Progress
from agents.benchmark.result import Result, okey_version, summarise
from agents.benchmark.sides import side_count
from agents.benchmark.tally import tally_lead
from agents.benchmark.workers import MOST_WORKERS, processes
from agents.commands import check_outputs, claim
from agents.commands.kinds import RECORDS
from okey_env import AgentError
from okey_env.deal import SEED_RANGES, checked_seed
from okey_env.errors import checked_integer
from okey_env.files import PathLike
from okey_env.records import record_line
from okey_env.rules.game import checked_switch
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import LEVELS, AgentSpec

DEALS = 2500
LEAGUE_DEALS = 250  # Few enough for the built-in league to take under a minute on one core.
MOST_AGENTS = 32
SECRET = "secret"

ProgressCallback = Callable[[int, int], object]
Seed = int | Literal["secret"]
_Mode = Literal["pairing", "league", "against"]  # Outside a league, the last agent is the field.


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
    progress: ProgressCallback | None = None,
    game: str = "classic",
    partners: bool = False,
    rising: bool = False,
    luck: bool = False,
    chunk: int | None = None,
    **house_rules: Any,
) -> Result:
    """Play one challenger against three of the field, each deal from all four seats.

    Args:
        seed: Seeds the deals and the agents. Where they are played changes nothing.
            With "secret" the system draws one, so that no agent can know the deals beforehand.
        split: The range that the deals come from: "training", "validation" or "test".
        workers: Processes on this machine.
        cluster: The address of a Dask scheduler, in place of `workers`.
        resume: A file that keeps the progress. If it exists, the run goes on from there.
        records: A file to stream every hand to.
        progress: Called with the hands played and the hands in all, after each chunk.
        game: "classic", where the verdict goes by wins, or "101", where it goes by points.
        partners: The challenger holds both seats of a side, and plays each deal from both sides.
        rising, house_rules: Okey 101's options, as `Game` takes them.
        luck: Also estimate the game's measure with each hand's luck taken out.
        chunk: The deals in a unit of work. Each unit seeds the agents' random choices anew.

    Raises:
        AgentError: An agent failed. The message names the deal and a saved record of the hand.
        WorkerError: The workers could not be reached, could not load an agent, or died.
        ValueError, OSError: An argument or a file is at fault.
    """
    variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
    run = _Run(
        variant, deals, seed, split, workers, cluster, resume, records, progress, luck, chunk
    )
    return run.play([challenger, field], "pairing")[0]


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
    progress: ProgressCallback | None = None,
    game: str = "classic",
    partners: bool = False,
    rising: bool = False,
    luck: bool = False,
    chunk: int | None = None,
    against: AgentSpec | None = None,
    **house_rules: Any,
) -> list[Result]:
    """`benchmark` each agent against each other one, all on the same deals.

    With `against`, each plays only that field. The results then come in the agents' order, each
    with its paired lead over the first.
    """
    specs = [agents] if isinstance(agents, str | os.PathLike) else list(agents)
    fewest = 2 if against is None else 1
    checked_integer("the number of agents in a league", len(specs), fewest, MOST_AGENTS)
    variant = Variant.of(game, partners=partners, rising=rising, **house_rules)
    run = _Run(
        variant, deals, seed, split, workers, cluster, resume, records, progress, luck, chunk
    )
    return run.play(specs, "league") if against is None else run.play([*specs, against], "against")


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
    callback: ProgressCallback | None
    with_luck: bool
    chunk: int | None

    def __post_init__(self) -> None:
        self.with_luck = checked_switch("luck", self.with_luck)
        if self.chunk is not None:
            self.chunk = checked_integer("the deals in a chunk", self.chunk, 1, LARGEST_CHUNK)
        secret = isinstance(self.given_seed, str) and self.given_seed == SECRET
        self.seed = checked_seed(self._secret_seed() if secret else self.given_seed)
        self.seeds = deal_seeds(self.deals, self.seed, self.split)
        self.deals = len(self.seeds)
        self.workers = checked_integer("the number of workers", self.workers, 1, MOST_WORKERS)
        if self.cluster is not None and self.workers != 1:
            raise ValueError("give a number of workers or a cluster, not both")

    def _secret_seed(self) -> int:
        saved = saved_run(self.resume).get("seed")
        return saved if type(saved) is int else secrets.randbelow(len(SEED_RANGES["test"]))

    def play(self, specs: Sequence[AgentSpec], mode: _Mode) -> list[Result]:
        check_outputs([self.resume, self.records], specs)
        # A file to resume from is read first, and refused if it is anything else.
        with claim([self.resume]), claim([self.records], kind=RECORDS):
            return self._play([load_entrant(spec, self.variant.game) for spec in specs], mode)

    def _play(self, entrants: Sequence[Entrant], mode: _Mode) -> list[Result]:
        if mode == "league":
            pairings = list(permutations(_uniquely_named(entrants), 2))
        else:
            pairings = [(each, entrants[-1]) for each in _uniquely_named(entrants[:-1])]
        chunkings = self._chunkings([entrants] * len(pairings) if mode == "against" else pairings)
        run = {} if self.resume is None else self._description(entrants, mode, chunkings)
        progress = Progress(run, chunkings, self.deals, self.resume, self.records)
        try:
            with closing(progress):
                self._finish(pairings, chunkings, progress, paired=mode == "against")
        except FailedHandError as error:
            raise _with_record(error) from error.__cause__
        self._warn_of_repeats(progress.repeats, mode)
        first = pairings[0][0].name if mode == "against" else None
        return [
            summarise(*pairing, self.variant, tally, self.split, self.seed, self.seeds.start, first)
            for pairing, tally in zip(pairings, progress.reached.tallies, strict=True)
        ]

    def _chunkings(self, tables: Iterable[Iterable[Entrant]]) -> list[Chunking]:
        saved = saved_run(self.resume)
        may_grow = not saved or "chunk" in saved  # Runs of 0.2 and before go on as they began.
        return [self.chunk or default_chunking(entrants, may_grow) for entrants in tables]

    def _warn_of_repeats(self, repeats: int, mode: _Mode) -> None:
        if repeats:
            cause = f"{repeats:,} hands in {self.records} repeat another seating of their deal"
        elif self.records is not None and mode == "league" and self.variant.partners:
            cause = f"hands in {self.records} may repeat, as both directions seat the same agents"
        elif self.records is not None and mode == "against":
            cause = f"hands in {self.records} may repeat, as every challenger plays the same deals"
        else:
            return
        advice = "For distinct hands, use python -m agents.record"
        warnings.warn(f"{cause}. {advice}", RepeatedHandsWarning, stacklevel=5)

    def _description(
        self, entrants: Sequence[Entrant], mode: _Mode, chunkings: Sequence[Chunking]
    ) -> dict[str, Any]:
        """All that the results depend on, so that no other run's progress is taken for its own."""
        return {
            "okey": okey_version(),
            **variant_members(self.variant),
            "agents": [entrant.name for entrant in entrants],
            "fingerprints": [entrant.fingerprint() for entrant in entrants],
            "league": mode == "league",
            "against": entrants[-1].name if mode == "against" else None,
            "split": self.split,
            "seed": self.seed,
            "luck": _value_sha256(self.variant.game) if self.with_luck else None,
            "chunk": self.chunk or ("growing" if "growing" in chunkings else None),
            # Without records, a run may be resumed with more deals.
            "recorded_deals": None if self.records is None else self.deals,
        }

    def _finish(
        self,
        pairings: Sequence[Pairing],
        chunkings: Sequence[Chunking],
        progress: Progress,
        paired: bool,
    ) -> None:
        """Paired challengers advance together, since a lead needs both results of each deal."""
        done = [tally["deals"] for tally in progress.reached.tallies]
        every = range(len(pairings))
        groups = [every] if paired else [every[index : index + 1] for index in every]

        def steps() -> Iterator[tuple[range, range]]:
            for group in groups:
                for seeds in cut(self.seeds, done[group[0]], chunkings[group[0]]):
                    yield group, seeds

        chunks = (
            Chunk(*pairings[index], self.variant, seeds, self.records is not None, self.with_luck)
            for group, seeds in steps()
            for index in group
        )

        def report() -> None:
            if self.callback:
                sides = side_count(self.variant)
                self.callback(sides * progress.deals_done, sides * self.deals * len(pairings))

        workers = processes(self.workers) if self.cluster is None else dask_cluster(self.cluster)
        with workers as play:
            report()
            played = play(chunks)
            for group, _ in steps():
                results = {index: next(played) for index in group}
                for result in results.values() if paired else ():
                    result.tally.update(tally_lead(result.totals, results[0].totals, self.variant))
                progress.add(results)
                report()


def _value_sha256(game_name: str) -> str:
    from agents.values import weights_path  # Not before it is needed: it may compile.

    return hashlib.sha256(weights_path(game_name).read_bytes()).hexdigest()


def _uniquely_named(entrants: Iterable[Entrant]) -> Iterator[Entrant]:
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
