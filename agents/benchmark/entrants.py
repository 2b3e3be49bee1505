"""An agent as the benchmark holds it: named, fingerprinted, and able to travel to a worker."""

import hashlib
import inspect
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agents.search import SearchAgent
from agents.trained import expert_path, from_bytes
from okey_env import Agent, make_agent
from okey_env.runtime.agent import BUILT_IN, AgentSpec, FunctionAgent

_OUR_AGENTS = ("agents", "train")  # Packages.


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    source: str | bytes | Agent  # A name to look up, the bytes of a network's file, or the object.
    game_name: str = "classic"
    unknown_speed: bool = False  # Its moves come from a function or class that is not Okey's.

    @property
    def custom(self) -> bool:
        """Whether it runs code from outside Okey."""
        return not isinstance(self.source, bytes) and not (
            isinstance(self.source, str) and self.source in BUILT_IN
        )

    @property
    def searches(self) -> bool:
        return isinstance(self.source, SearchAgent) or (
            isinstance(self.source, str) and self.source == "search"
        )

    @property
    def weights_sha256(self) -> str | None:
        return hashlib.sha256(self.source).hexdigest() if isinstance(self.source, bytes) else None

    def fingerprint(self) -> str | None:
        """Changes when the agent does, as far as its weights, source file and state can tell."""
        if not self.custom:
            return self.weights_sha256
        digest = hashlib.sha256()
        with suppress(OSError, TypeError, KeyError):  # Code typed at a prompt has no file.
            digest.update(Path(self._source_file()).read_bytes())
        with suppress(Exception):  # Pickling runs the agent's own code.
            digest.update(pickle.dumps(self.source, protocol=5))
        return digest.hexdigest()

    def _source_file(self) -> str:
        if isinstance(self.source, str):
            return inspect.getfile(sys.modules[self.source.partition(":")[0]])
        code = self.source.function if isinstance(self.source, FunctionAgent) else self.source
        return inspect.getfile(code if inspect.isroutine(code) else type(code))

    def make(self) -> Agent:
        if isinstance(self.source, bytes):
            return from_bytes(self.source, self.game_name)
        return make_agent(self.source, self.game_name)


Pairing = tuple[Entrant, Entrant]  # The challenger, then the field.


def load_entrant(spec: AgentSpec, game_name: str) -> Entrant:
    """Check a spec. Weights are read once, so a file that changes later cannot change the run."""
    agent = make_agent(spec, game_name)
    unknown_speed = type(agent).__module__.partition(".")[0] not in _OUR_AGENTS
    if not isinstance(spec, str | os.PathLike):
        return Entrant(agent.name, agent, game_name, unknown_speed)
    name = os.fspath(spec)
    if spec == "expert":
        return Entrant(name, expert_path(game_name).read_bytes(), game_name)
    if spec not in BUILT_IN and os.path.exists(name):  # noqa: PTH110 (as in `make_agent`)
        return Entrant(name, Path(name).read_bytes(), game_name)
    return Entrant(name, name, game_name, unknown_speed)
