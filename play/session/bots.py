"""`Bots` holds the computer players, and `BotTurns` decides when they move."""

from collections.abc import Iterable
from functools import partial
from zlib import crc32

import numpy as np

from okey_env import Agent, make_agent
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.variant import Variant
from play.session.compiling import Compiler
from play.session.jobs import Job
from play.table.views import SeatView, last_kind

STAND_IN = "normal"  # This level takes the seat of an agent that fails or cannot be loaded.
_SECONDS_UNTIL_OVERDUE = 3
# A fresh deal, or what was laid on the board, takes this many times longer to read than a discard.
_PAUSE_FACTORS = {"lay": 2.6, "add": 1.5, "swap": 1.8, "deal": 2}


class BotFailedError(Exception):
    """An agent could not move, so the stand-in must take its seat."""

    def __init__(self, reason: BaseException) -> None:
        super().__init__(reason)
        self.reason = reason


class Bots:
    """The window's agents, by spec and game. Each is loaded once, when it is first needed."""

    def __init__(
        self,
        specs: Iterable[str] = (),
        game_name: str = Variant.game,
        compiler: Compiler | None = None,
    ) -> None:
        """Load `specs` at once, so that a bad one raises here and not in the middle of a hand."""
        self.compiler = compiler or Compiler()
        self._agents: dict[tuple[str, str], Agent] = {}
        for spec in specs:
            self.load(spec, game_name)

    def load(self, spec: str, game_name: str) -> Agent:
        if (spec, game_name) not in self._agents:
            self._agents[spec, game_name] = make_agent(spec, game=game_name)
        return self._agents[spec, game_name]

    def choose(self, spec: str, view: SeatView) -> int:
        """Return an agent's action.

        Its randomness is seeded by what it sees anyway. So a deal plays out the same way again, and
        the seed tells the agent nothing about hidden tiles.
        """
        hand_hash = crc32(" ".join(view.hand).encode())
        rng = np.random.default_rng([len(view.history), hand_hash])
        return self.load(spec, view.game_name).choose(view, rng)

    def move(self, spec: str, game: AnyGame) -> str:
        """Return the next move as text. In 101, one opening takes an agent several actions."""
        game = game.clone()
        moves_made = len(game.transcript)
        while len(game.transcript) == moves_made:
            game.play(self.choose(spec, game.view()))
        return game.transcript[moves_made]


class BotTurns:
    """Bots think on a thread, and each move is held back until the player can follow it."""

    def __init__(self, bots: Bots) -> None:
        self._bots = bots
        self._job: Job[str] | None = None
        self._due_at = 0.0

    def is_overdue(self, now: float) -> bool:
        """Return whether the player may be wondering if the table has hung."""
        return self._job is not None and now > self._due_at + _SECONDS_UNTIL_OVERDUE

    def poll(self, spec: str, game: AnyGame, now: float, pause: float) -> str | None:
        """Start the agent thinking, or return its move once it is ready and `pause` has passed.

        Raises `BotFailedError` if the agent fails. If the stand-in fails, the fault is in Okey
        itself, and its own error is raised.
        """
        job = self._job
        if job is None:
            self._job = Job(partial(self._bots.move, spec, game.clone()))
            self._due_at = now + pause
            return None
        if now < self._due_at or not job.done:
            return None
        self._job = None
        if job.error is not None and spec != STAND_IN:
            raise BotFailedError(job.error)
        return job.result()


def pause_after(view: SeatView, seconds_per_move: float) -> float:
    """Return how many seconds the last move should stay on show before the next is made."""
    return seconds_per_move * _PAUSE_FACTORS.get(last_kind(view), 1)
