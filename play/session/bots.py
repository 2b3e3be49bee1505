"""The computer players: who they are, and when they move."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from okey_env import Agent, View, make_agent
from play.jobs import Job

STAND_IN = "normal"


class Bots:
    """Agents by spec, each made once. Specs come only from the command line or the levels."""

    def __init__(self, specs: Iterable[str]) -> None:
        self._agents: dict[str, Agent] = {spec: make_agent(spec) for spec in {STAND_IN, *specs}}

    def choose(self, spec: str, view: View) -> int:
        if spec not in self._agents:
            self._agents[spec] = make_agent(spec)
        # Seeded by what the bot sees anyway: a deal plays out the same again, and nothing leaks.
        rng = np.random.default_rng([len(view.history), crc32(" ".join(view.hand).encode())])
        return self._agents[spec].choose(view, rng)


class BotMove:
    """One decision, made on a thread and held back until a person could have followed the last."""

    def __init__(self, bots: Bots, spec: str, view: View, due: float) -> None:
        self._job = Job(lambda: bots.choose(spec, view))
        self._spec = spec
        self._due = due

    def ready(self, now: float) -> bool:
        return now >= self._due and self._job.done

    @property
    def failure(self) -> BaseException | None:
        """Why a stand-in must take over. A failure of the stand-in itself is ours, and raises."""
        return None if self._spec == STAND_IN else self._job.error

    @property
    def action(self) -> int:
        return self._job.result()
