"""`benchmark` and `league`, the two ways to compare agents."""

import os
from collections.abc import Iterable
from typing import Any

from agents.benchmark.result import Result
from agents.benchmark.runner import ProgressCallback, Runner, Seed
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import LEVELS, AgentSpec, AgentSpecs
from okey_env.util.errors import checked_integer
from okey_env.util.files.writing import PathLike

DEALS = 2500
LEAGUE_DEALS = 250  # Few enough for the built-in league to take under a minute on one core.
MAX_AGENTS = 32


def benchmark(
    challenger: AgentSpec,
    field: AgentSpecs,
    *,
    deals: int = DEALS,
    seed: Seed = 0,
    split: str = "test",
    workers: int = 1,
    cluster: str | None = None,
    resume: PathLike | None = None,
    records: PathLike | None = None,
    overwrite: bool = False,
    progress: ProgressCallback | None = None,
    luck: bool = False,
    chunk: int | None = None,
    game: str = "classic",
    **options: Any,
) -> Result:
    """Play one challenger against the field, each deal from all four seats.

    Args:
        field: One agent for the other seats, or a list of three that follow the challenger in
            playing order. With `partners`, the second of the three is the challenger's partner;
            against a single agent, the challenger holds both seats of its side.
        seed: Seeds the deals and the agents. Where they are played changes nothing.
            With "secret" the system draws one, so that no agent can know the deals beforehand.
        split: The range that the deals come from: "training", "validation" or "test".
        workers: Processes on this machine.
        cluster: The address of a Dask scheduler, in place of `workers`.
        resume: A file that keeps the progress. If it exists, the run goes on from there.
        records: A file to stream every hand to.
        overwrite: Let `records` replace an older file of records.
        progress: Called with the hands played and the hands in all, after each chunk.
        luck: Also estimate the game's measure with each hand's luck taken out.
        chunk: The deals in a unit of work. Each unit seeds the agents' random choices anew.
        game: "classic", where the verdict goes by wins, or "101", where it goes by points.
        options: `partners`, and 101's `rising` and house rules, as `Game` takes them.

    Raises:
        AgentError: An agent failed. The message names the deal and a saved record of the hand.
        WorkerError: The workers could not be reached, could not load an agent, or died.
        ValueError, OSError: An argument or a file is at fault.
    """
    runner = Runner(
        variant=Variant.of(game, **options),
        deals=deals,
        seed=seed,
        split=split,
        workers=workers,
        cluster=cluster,
        resume=resume,
        records=records,
        overwrite=overwrite,
        on_progress=progress,
        luck=luck,
        chunk=chunk,
    )
    [result] = runner.play("pairing", [challenger], field)
    return result


def league(
    agents: Iterable[AgentSpec] = LEVELS,
    *,
    against: AgentSpecs | None = None,
    deals: int = LEAGUE_DEALS,
    seed: Seed = 0,
    split: str = "test",
    workers: int = 1,
    cluster: str | None = None,
    resume: PathLike | None = None,
    records: PathLike | None = None,
    overwrite: bool = False,
    progress: ProgressCallback | None = None,
    luck: bool = False,
    chunk: int | None = None,
    game: str = "classic",
    **options: Any,
) -> list[Result]:
    """`benchmark` each agent against each other one, all on the same deals.

    With `against`, each plays only that field, which may be a mixed table. The results then come in
    the agents' order, each with its paired lead over the first.
    """
    specs = [agents] if isinstance(agents, str | os.PathLike) else list(agents)
    min_agents = 2 if against is None else 1
    checked_integer("the number of agents in a league", len(specs), min_agents, MAX_AGENTS)
    runner = Runner(
        variant=Variant.of(game, **options),
        deals=deals,
        seed=seed,
        split=split,
        workers=workers,
        cluster=cluster,
        resume=resume,
        records=records,
        overwrite=overwrite,
        on_progress=progress,
        luck=luck,
        chunk=chunk,
    )
    if against is None:
        return runner.play("league", specs)
    return runner.play("ranking", specs, against)
