"""Carries out a benchmark: cuts its pairings into chunks, has them played, and sums them up."""

import os
import secrets
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from typing import Literal

from agents import luck
from agents.benchmark.checkpoint import Checkpoint, Description, load_checkpoint, saved_description
from agents.benchmark.chunks import (
    MAX_CHUNK_SIZE,
    Chunk,
    Chunking,
    ChunkResult,
    FailedHandError,
    cut_into_chunks,
    deal_seeds,
    default_chunking,
    seeded_global_generators,
)
from agents.benchmark.cluster import dask_cluster
from agents.benchmark.entrants import Entrant, load_entrant
from agents.benchmark.pairing import Pairing, field_specs
from agents.benchmark.progress import Progress, holds_other_hands, holds_the_counted_hands
from agents.benchmark.result import Result, okey_version, summarise, variant_members
from agents.benchmark.tally import Tally, tally_lead
from agents.benchmark.workers import MAX_WORKERS, processes
from okey_env import AgentError
from okey_env.deal import SEED_RANGES, checked_seed
from okey_env.engine.rules.game import checked_switch
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import AgentSpec, AgentSpecs
from okey_env.records import record_line
from okey_env.util.commands.kinds import RECORDS, is_blank
from okey_env.util.commands.outputs import check_outputs, claim
from okey_env.util.errors import checked_integer
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike

ProgressCallback = Callable[[int, int], object]
Seed = int | Literal["secret"]
# One challenger plays a field; or all play all; or several challengers each play the same field.
Mode = Literal["pairing", "league", "ranking"]

_HOW_TO_OVERWRITE = "pass --overwrite (in Python, overwrite=True)"
_CALLER_OF_BENCHMARK = 4  # As a warning's stack level.


class RepeatedHandsWarning(UserWarning):
    """A file of records holds a hand more than once."""


@dataclass(kw_only=True)
class Runner:
    """Holds a run's settings, which `benchmark` describes, and plays the run."""

    variant: Variant
    deals: int
    seed: Seed
    split: str
    workers: int
    cluster: str | None
    resume: PathLike | None
    records: PathLike | None
    overwrite: bool
    on_progress: ProgressCallback | None
    luck: bool
    chunk: int | None

    def __post_init__(self) -> None:
        self.luck = checked_switch("luck", self.luck)
        self.overwrite = checked_switch("overwrite", self.overwrite)
        if self.chunk is not None:
            self.chunk = checked_integer("the deals in a chunk", self.chunk, 1, MAX_CHUNK_SIZE)
        self.workers = checked_integer("the number of workers", self.workers, 1, MAX_WORKERS)
        if self.cluster is not None and self.workers != 1:
            raise ValueError("give a number of workers or a cluster, not both")
        self._saved = saved_description(self.resume)
        self._seed = self._chosen_seed()
        self._seeds = deal_seeds(self.deals, self._seed, self.split)
        self.deals = len(self._seeds)

    def _chosen_seed(self) -> int:
        """Return the given seed. A secret seed is drawn once, and then comes from the progress."""
        if not (isinstance(self.seed, str) and self.seed == "secret"):
            return checked_seed(self.seed)
        if self._saved is not None:
            return checked_seed(self._saved["seed"])
        return secrets.randbelow(len(SEED_RANGES["test"]))

    def play(
        self, mode: Mode, challenger_specs: Sequence[AgentSpec], field: AgentSpecs = ()
    ) -> list[Result]:
        """Play the run, as the only writer of its files. A league has no field."""
        opponent_specs = field_specs(field, self.variant) if mode != "league" else []
        check_outputs([self.resume, self.records], [*challenger_specs, *opponent_specs])
        # The progress file needs no `kind`: it is read first, and refused if it is anything else.
        with claim([self.resume]), claim([self.records], kind=RECORDS):
            challengers = [load_entrant(spec, self.variant.game) for spec in challenger_specs]
            opponents = [load_entrant(spec, self.variant.game) for spec in opponent_specs]
            entrants = [*challengers, *opponents]
            pairings = self._pairings(mode, challengers, opponents)
            chunkings = self._chunkings(mode, pairings, entrants)
            description = {}
            if self.resume is not None:  # Fingerprints take time, and only progress needs them.
                description = self._description(mode, pairings, entrants, chunkings)
            start = self._starting_point(description, pairings, chunkings)
            try:
                with closing(Progress(start, description, self.resume, self.records)) as progress:
                    self._play_remaining_chunks(mode, pairings, chunkings, progress)
            except FailedHandError as error:
                raise _with_saved_hand(error) from error.__cause__
        self._warn_of_repeats(mode, progress.repeats)
        return [
            summarise(
                pairing,
                tally,
                split=self.split,
                seed=self._seed,
                first_deal=self._seeds.start,
                lead_over=pairings[0].challenger.name if mode == "ranking" else None,
            )
            for pairing, tally in zip(pairings, progress.reached.tallies, strict=True)
        ]

    def _pairings(
        self, mode: Mode, challengers: Sequence[Entrant], opponents: Sequence[Entrant]
    ) -> list[Pairing]:
        challengers = _uniquely_named(challengers)
        if mode == "league":
            return [
                Pairing(challenger, (opponent,), self.variant)
                for challenger, opponent in permutations(challengers, 2)
            ]
        return [Pairing(challenger, tuple(opponents), self.variant) for challenger in challengers]

    def _chunkings(
        self, mode: Mode, pairings: Sequence[Pairing], entrants: Sequence[Entrant]
    ) -> list[Chunking]:
        """Return how each pairing is cut. In a ranking all are cut alike, to advance together."""
        if self.chunk is not None:
            return [self.chunk] * len(pairings)
        # A saved run that began with chunks of a fixed size must go on with them.
        may_grow = self._saved is None or self._saved["chunk"] is not None
        return [
            default_chunking(entrants if mode == "ranking" else pairing.entrants, may_grow)
            for pairing in pairings
        ]

    def _description(
        self,
        mode: Mode,
        pairings: Sequence[Pairing],
        entrants: Sequence[Entrant],
        chunkings: Sequence[Chunking],
    ) -> Description:
        """Return all that the results depend on, so that no other run takes this progress."""
        with seeded_global_generators(0):  # A fingerprint may ask an agent for some moves.
            fingerprints = [entrant.fingerprint(self.variant) for entrant in entrants]
        return {
            "okey": okey_version(),
            **variant_members(self.variant),
            "agents": [entrant.name for entrant in entrants],
            "fingerprints": fingerprints,
            "league": mode == "league",
            "against": pairings[0].field_name if mode == "ranking" else None,
            "split": self.split,
            "seed": self._seed,
            "luck": luck.METHOD if self.luck else None,
            "chunk": "growing" if "growing" in chunkings else self.chunk,
            # Without records, a run may be resumed with more deals.
            "recorded_deals": None if self.records is None else self.deals,
        }

    def _starting_point(
        self, description: Description, pairings: Sequence[Pairing], chunkings: Sequence[Chunking]
    ) -> Checkpoint:
        """Return the saved progress or a fresh start, unless going on from it would lose hands."""
        if self.resume is None or is_blank(Path(self.resume)):
            if self.records is not None and not self.overwrite and not is_blank(Path(self.records)):
                raise ValueError(f"{self.records} exists: {_HOW_TO_OVERWRITE} to replace it")
            return Checkpoint(tuple(Tally() for _ in pairings))
        checkpoint = load_checkpoint(self.resume, description, chunkings, self.deals)
        if self.records is not None:
            self._check_records_can_grow(Path(self.records), checkpoint, pairings)
        return checkpoint

    def _check_records_can_grow(
        self, records: Path, checkpoint: Checkpoint, pairings: Sequence[Pairing]
    ) -> None:
        refusal = f"cannot resume from {self.resume}: {records}"
        if not holds_the_counted_hands(records, checkpoint):
            raise FormatError(f"{refusal} no longer holds the hands so far")
        if not self.overwrite and holds_other_hands(records, checkpoint, pairings, self._seeds):
            raise FormatError(
                f"{refusal} ends with hands from elsewhere: {_HOW_TO_OVERWRITE} to replace them"
            )

    def _play_remaining_chunks(
        self,
        mode: Mode,
        pairings: Sequence[Pairing],
        chunkings: Sequence[Chunking],
        progress: Progress,
    ) -> None:
        """Play step by step. A step is one run of deals, played by one group of pairings.

        In a ranking all pairings form one group, because a lead needs both results of each deal.
        """
        indices = list(range(len(pairings)))
        groups = [indices] if mode == "ranking" else [[index] for index in indices]
        deals_done = [tally["deals"] for tally in progress.reached.tallies]

        def steps() -> Iterator[tuple[list[int], range]]:
            for group in groups:
                first = group[0]
                for seeds in cut_into_chunks(self._seeds, chunkings[first], deals_done[first]):
                    yield group, seeds

        # The workers draw chunks from this generator some way ahead of the loop below.
        chunks = (
            Chunk(pairings[index], seeds, self.records is not None, self.luck)
            for group, seeds in steps()
            for index in group
        )
        workers = processes(self.workers) if self.cluster is None else dask_cluster(self.cluster)
        with workers as play_in_order:
            self._report(progress, pairings)
            played = play_in_order(chunks)
            for group, _ in steps():
                results = {index: next(played) for index in group}
                if mode == "ranking":
                    self._add_leads(list(results.values()))
                progress.add(results)
                self._report(progress, pairings)

    def _add_leads(self, results: Sequence[ChunkResult]) -> None:
        for result in results:
            result.tally.update(tally_lead(result.totals, results[0].totals, self.variant.game))

    def _report(self, progress: Progress, pairings: Sequence[Pairing]) -> None:
        if self.on_progress is not None:
            seatings = pairings[0].seatings
            self.on_progress(seatings * progress.deals_done, seatings * self.deals * len(pairings))

    def _warn_of_repeats(self, mode: Mode, repeats: int) -> None:
        if self.records is None:
            return
        if repeats:
            cause = f"{repeats:,} hands in {self.records} repeat another seating of their deal"
        elif mode == "league" and self.variant.partners:
            cause = f"hands in {self.records} may repeat, as both directions seat the same agents"
        elif mode == "ranking":
            cause = f"hands in {self.records} may repeat, as every challenger plays the same deals"
        else:
            return
        message = f"{cause}. For distinct hands, use python -m agents.record"
        warnings.warn(message, RepeatedHandsWarning, stacklevel=_CALLER_OF_BENCHMARK)


def _uniquely_named(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Number the entrants that share a name, as all lambdas do, so that a report can tell them."""
    by_name: dict[str, Entrant] = {}
    for entrant in entrants:
        name = entrant.name
        number = 1
        while name in by_name:
            number += 1
            name = f"{entrant.name} #{number}"
        by_name[name] = replace(entrant, name=name)
    return list(by_name.values())


def _with_saved_hand(error: FailedHandError) -> AgentError:
    """Save the hand that an agent failed on, and return the error with the file's name added.

    The worker cannot save the hand itself, because it may be on another machine.
    """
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
