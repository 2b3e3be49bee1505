"""The computer players: who they are, and when they move."""

from collections.abc import Iterable
from functools import partial
from zlib import crc32

import numpy as np

from okey_env import Agent, make_agent
from okey_env.rules.game import AnyGame
from okey_env.rules.variant import Variant
from play.jobs import Job
from play.session.compiling import Compiler
from play.table.views import SeatView, last_kind

STAND_IN = "normal"
_PATIENCE_SECONDS = 3


class BotFailedError(Exception):
    """An agent could not move, so the stand-in must take its seat."""

    def __init__(self, reason: BaseException) -> None:
        super().__init__(reason)
        self.reason = reason


class Bots:
    """Agents by spec and game, each made once. `specs` are made now, so that a bad one raises."""

    def __init__(
        self,
        specs: Iterable[str] = (),
        game_name: str = Variant.game,
        compiler: Compiler | None = None,
    ) -> None:
        self.compiler = compiler or Compiler()
        self._agents: dict[tuple[str, str], Agent] = {}
        for spec in specs:
            self.prepare(spec, game_name)

    def prepare(self, spec: str, game_name: str) -> Agent:
        if (spec, game_name) not in self._agents:
            self._agents[spec, game_name] = make_agent(spec, game=game_name)
        return self._agents[spec, game_name]

    def choose(self, spec: str, view: SeatView) -> int:
        # Seeded by what the bot sees anyway: a deal plays out the same again, and nothing leaks.
        rng = np.random.default_rng([len(view.history), crc32(" ".join(view.hand).encode())])
        return self.prepare(spec, view.rules).choose(view, rng)

    def move(self, spec: str, game: AnyGame) -> str:
        """The mover's next move, as text. An opening in 101 takes an agent several actions."""
        game, made = game.clone(), len(game.transcript)
        while len(game.transcript) == made:
            game.play(self.choose(spec, game.view()))
        return game.transcript[made]


class BotTurns:
    """Makes one decision at a time on a thread, and holds it back until it can be followed."""

    def __init__(self, bots: Bots) -> None:
        self._bots = bots
        self._job: Job[str] | None = None
        self._due = 0.0

    def overdue(self, now: float) -> bool:
        """The player may be wondering whether the table has hung."""
        return self._job is not None and now > self._due + _PATIENCE_SECONDS

    def poll(self, spec: str, game: AnyGame, now: float, pause: float) -> str | None:
        """Call it until it gives the move. A failure of the stand-in itself is ours, and raises."""
        if self._job is None:
            self._job, self._due = Job(partial(self._bots.move, spec, game.clone())), now + pause
        elif now >= self._due and self._job.done:
            job, self._job = self._job, None
            if job.error is not None and spec != STAND_IN:
                raise BotFailedError(job.error)
            return job.result()
        return None


def pause_after(view: SeatView, seconds: float) -> float:
    """What was laid on the table takes longer to read than a discard."""
    return seconds * {"lay": 2.6, "add": 1.5, "swap": 1.8, "deal": 2}.get(last_kind(view), 1)
