"""Plays a pairing's chunks and sums them up."""

from agents.benchmark.chunks import cut, deal_seeds, play_chunk
from agents.benchmark.entrants import enter
from agents.benchmark.result import Result, summarise
from agents.benchmark.tally import Tally
from okey_env.agent import AgentSpec


def benchmark(
    challenger: AgentSpec,
    field: AgentSpec,
    *,
    deals: int = 2500,
    seed: int = 0,
    split: str = "test",
    workers: int = 1,
) -> Result:
    """Play one challenger against three of the field, each deal from all four seats."""
    if workers != 1:
        raise ValueError("only one worker is supported")
    seeds, pairing, tally = (
        deal_seeds(deals, seed, split),
        (enter(challenger), enter(field)),
        Tally(),
    )
    for chunk in cut(seeds):
        tally.update(play_chunk(*pairing, chunk).tally)
    return summarise(*pairing, tally, split, seed, seeds.start)
