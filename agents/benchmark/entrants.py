"""An agent as the benchmark holds it: named, fingerprinted, and able to travel to a worker."""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from okey_env import Agent, make_agent
from okey_env.agent import BUILT_IN, AgentSpec

_EXPERT_WEIGHTS = Path(__file__).parent.parent / "expert.safetensors"


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    source: str | bytes | Agent

    @property
    def custom(self) -> bool:
        return isinstance(self.source, Agent)

    @property
    def weights_sha256(self) -> str | None:
        return hashlib.sha256(self.source).hexdigest() if isinstance(self.source, bytes) else None

    def make(self) -> Agent:
        if not isinstance(self.source, bytes):
            return make_agent(self.source)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "agent.safetensors")
            path.write_bytes(self.source)
            return make_agent(path)


def enter(spec: AgentSpec) -> Entrant:
    agent = make_agent(spec)
    if not isinstance(spec, str | os.PathLike):
        return Entrant(agent.name, agent)
    name = os.fspath(spec)
    if spec == "expert":
        return Entrant(name, _EXPERT_WEIGHTS.read_bytes())
    if spec in BUILT_IN:
        return Entrant(name, name)
    if os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return Entrant(name, Path(name).read_bytes())
    return Entrant(name, agent)
