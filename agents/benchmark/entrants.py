"""An agent as the benchmark holds it: named, fingerprinted, and able to travel to a worker."""

import hashlib
import inspect
import io
import os
import pickle
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from agents.search import SearchAgent
from agents.trained import expert_path, from_bytes
from okey_env import Agent, Games, make_agent
from okey_env.engine.rules.variant import GAME_NAMES, Variant
from okey_env.engine.runtime.agent import BUILT_IN, AgentSpec, FunctionAgent, ask
from okey_env.util.commands.inputs import files_among

_OWN_AGENT_MODULES = ("agents.", "train.", "okey_env.sb3")
_PROBE_POSITIONS = 64
# Stored fingerprints of functions hash this module name for `FunctionAgent`, wherever it lives now.
_PINNED_WRAPPER_MODULE = b"okey_env.runtime.agent"
_FRAME_LENGTH = slice(3, 11)  # In a pickle: after the protocol's two bytes and the frame's opcode.


@dataclass(frozen=True, eq=False)
class Entrant:
    """An agent in a benchmark. `make` builds the agent, here or on a worker."""

    name: str
    source: str | bytes | Agent  # A name to look up, the bytes of a network's file, or the object.
    game_name: str = "classic"
    searches: bool = False
    unknown_speed: bool = False

    def make(self) -> Agent:
        if isinstance(self.source, bytes):
            return from_bytes(self.source, self.game_name)
        return make_agent(self.source, self.game_name)

    @property
    def is_custom(self) -> bool:
        """Whether it may run code from outside Okey."""
        if isinstance(self.source, str):
            return self.source not in BUILT_IN
        return isinstance(self.source, Agent)

    @property
    def weights_sha256(self) -> str | None:
        return hashlib.sha256(self.source).hexdigest() if isinstance(self.source, bytes) else None

    def fingerprint(self, variant: Variant) -> str | None:
        """Return a hash of the agent's weights, or of its source file and its state."""
        if not self.is_custom:
            return self.weights_sha256
        digest = hashlib.sha256()
        with suppress(OSError, TypeError, KeyError):  # Code typed at a prompt has no file.
            digest.update(Path(self._source_file()).read_bytes())
        digest.update(self._state(variant))
        return digest.hexdigest()

    def _source_file(self) -> str:
        if isinstance(self.source, str):
            module_name = self.source.partition(":")[0]
            return inspect.getfile(sys.modules[module_name])
        code = self.source.function if isinstance(self.source, FunctionAgent) else self.source
        return inspect.getfile(code if inspect.isroutine(code) else type(code))

    def _state(self, variant: Variant) -> bytes:
        """Return the agent's pickle or, if an agent object has none, its moves in fixed positions.

        Without those moves, a model that was trained further would pass for the same agent.
        """
        pickled = io.BytesIO()
        with suppress(Exception):  # Pickling runs the agent's own code, which may raise anything.
            _StatePickler(pickled, protocol=5).dump(self.source)
            return _with_pinned_wrapper_module(pickled.getvalue())
        if isinstance(self.source, FunctionAgent):  # A lambda is told by its source file alone.
            return b""
        views = Games.dealt(range(_PROBE_POSITIONS), **variant.keywords).views()
        return ask(self.make(), views, np.random.default_rng(0)).tobytes()


class _StatePickler(pickle.Pickler):
    """Pickles a torch tensor as its numbers. Torch's own pickle holds an address in memory."""

    def persistent_id(self, thing: Any) -> bytes | None:
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(thing, torch.Tensor):
            return bytes(thing.detach().cpu().numpy().tobytes())
        return None


def _with_pinned_wrapper_module(pickled: bytes) -> bytes:
    """Return a pickle as it would be if `FunctionAgent` were still in its pinned module."""

    def counted(name: bytes) -> bytes:
        return bytes([len(name)]) + name

    module = FunctionAgent.__module__.encode()
    pinned = bytearray(pickled.replace(counted(module), counted(_PINNED_WRAPPER_MODULE), 1))
    frame_length = int.from_bytes(pinned[_FRAME_LENGTH], "little") + len(pinned) - len(pickled)
    pinned[_FRAME_LENGTH] = frame_length.to_bytes(8, "little")
    return bytes(pinned)


def load_entrant(spec: AgentSpec, game_name: str) -> Entrant:
    """Check a spec. Weights are read once, so a file that changes later cannot change the run."""
    agent = make_agent(spec, game_name)
    source: str | bytes | Agent
    if isinstance(spec, str | os.PathLike):
        name = os.fspath(spec)
        weights_file = expert_path(game_name) if spec == "expert" else _file_named_by(spec)
        source = name if weights_file is None else weights_file.read_bytes()
    else:
        name = agent.name
        source = agent
    return Entrant(
        name,
        source,
        game_name,
        searches=isinstance(agent, SearchAgent),
        unknown_speed=has_unknown_speed(agent),
    )


def has_unknown_speed(agent: Agent) -> bool:
    """Return whether the agent's moves come from a function or a class that is not Okey's."""
    return not type(agent).__module__.startswith(_OWN_AGENT_MODULES)


def variant_from_flags(flags: Mapping[str, Any], specs: Iterable[str]) -> Variant:
    """Return the variant of a command's flags. Without --game, the agents' files tell the game."""
    files = [spec for spec in specs if _file_named_by(spec)]
    if flags["game"] is None and files:
        for game_name in GAME_NAMES:
            # If the files suit neither game, loading them for the run will say why.
            with suppress(ValueError, OSError):
                for file in files:
                    make_agent(file, game_name)
                flags = {**flags, "game": game_name}
                break
    return Variant().with_flags(flags)


def _file_named_by(spec: AgentSpec) -> Path | None:
    """Return the file that a spec names. A built-in name outranks a file of that name."""
    return None if spec in BUILT_IN else next(files_among([spec]), None)
