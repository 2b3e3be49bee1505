"""The agent protocol, and `make_agent`, which turns any spec into an agent."""

import importlib.util
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeAlias

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.turns import SEATS
from okey_env.errors import AgentError, as_integer, brief, described
from okey_env.rules.rulesets import RULESETS, get_ruleset
from okey_env.rules.view import BaseView, Views, checked_view

LEVELS = ("random", "easy", "normal", "hard", "expert")  # Quick enough to play in a league.
BUILT_IN = (*LEVELS, "search")
# Named, not imported: `agents` is built on this package.
_MAKER, _FILE_LOADER = "agents.built_in:built_in", "agents.trained:load"
_HOW_MANY = {SEATS - 1: "opponent or three", SEATS: "agent or four"}
_IMPORT_SPEC = re.compile(r"[\w.]+:[\w.]+")
_SOURCE_FILE = re.compile(r"(?:.*[/\\])?(\w{1,200})\.py(?::\w+)?")


class Agent(ABC):
    """A player. Subclasses implement `act`; one agent may sit at many seats and tables.

    An agent that plays only one game gives its name, "classic" or "101", as the attribute `game`.
    """

    @property
    def name(self) -> str:
        return str(vars(self).get("name", type(self).__name__))

    @name.setter
    def name(self, name: str) -> None:
        vars(self)["name"] = name

    @abstractmethod
    def act(self, views: Views, rng: np.random.Generator) -> Array:
        """One legal action for each view, as integers. Draw any randomness from `rng`."""

    def choose(self, view: BaseView, rng: np.random.Generator | None = None) -> int:
        """The action for one view. Raises `AgentError` rather than return an illegal one."""
        legal = checked_view(view).legal_actions
        if not legal:
            raise ValueError(f"seat {view.seat} has no move to make")
        action = int(
            ask(checked_player(self, view.rules), Views.of([view]), np.random.default_rng(rng))[0]
        )
        if action not in legal:
            raise illegal_choice(self, view, action)
        return action


AgentSpec: TypeAlias = str | os.PathLike[str] | Agent | Callable[[Any], int]
AgentSpecs: TypeAlias = AgentSpec | Sequence[AgentSpec]


class FunctionAgent(Agent):
    """A plain `bot(view) -> int`, called once for each view."""

    def __init__(self, function: Callable[[Any], int]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = np.empty(len(views), np.int64)
        for index, view in enumerate(views):
            action = self.function(view)
            number = as_integer(action)
            if number is None or number not in view.legal_actions:
                raise illegal_choice(self, view, action)
            actions[index] = number
        return actions


def ask(agent: Agent, views: Views, rng: np.random.Generator) -> Array:
    """An agent's answer in the form that compiled code takes. Legality is the caller's to check."""
    count = len(views.packed)  # Before the agent runs: compiled code trusts this length.
    try:
        answer = agent.act(views, rng)
        actions = np.asarray(answer)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"agent {agent.name} raised {described(error)}", agent.name) from error
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        message = f"agent {agent.name} must return {count} integers, not {brief(answer)}"
        raise AgentError(message, agent.name)
    return actions.astype(np.int64)


def illegal_choice(agent: Agent, view: BaseView, action: object) -> AgentError:
    reason = view.why_illegal(action)
    return AgentError(f"agent {agent.name} played an illegal move: {reason}", agent.name)


def make_agent(spec: AgentSpec, game: str = "classic") -> Agent:
    """An agent from a built-in name, a network's file, "module:attribute", an agent or function."""
    game_name = get_ruleset(game).name
    return checked_player(_from_spec(spec, game_name), game_name)


def checked_player(agent: Agent, game_name: str) -> Agent:
    """The agent, unless it plays only the other game."""
    # An outside agent may use the attribute for something else.
    its_own = getattr(agent, "game", None)
    if isinstance(its_own, str) and its_own != game_name and its_own in RULESETS:
        raise ValueError(
            f"agent {agent.name} plays {its_own} Okey, not {game_name}: "
            f"make one with make_agent(..., game={game_name!r})"
        )
    return agent


def _from_spec(spec: AgentSpec, game_name: str) -> Agent:
    if not isinstance(spec, str | os.PathLike):
        return _from_object(spec)
    text = os.fspath(spec)
    if isinstance(spec, str) and spec in BUILT_IN:
        agent: Agent = _from_agents_package(_MAKER)(spec, game_name)
    elif source := _SOURCE_FILE.fullmatch(text):
        raise ValueError(
            f"name a bot in {source[1]}.py as {source[1]}:FUNCTION, from that file's folder"
        )
    elif os.path.exists(text):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        agent = _from_agents_package(_FILE_LOADER)(Path(text), game_name)
    elif _IMPORT_SPEC.fullmatch(text):
        try:
            found = resolve_name(text)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {text}: {described(error)}") from error
        if isinstance(found, Agent):
            return found
        agent = _from_object(found)
    else:
        raise ValueError(
            f"unknown agent {brief(text, 200)}: use {', '.join(BUILT_IN)}, "
            "the path of an existing weights or .onnx file, or module:attribute"
        )
    vars(agent)["name"] = text  # An outside class may be frozen, or have a name of its own.
    return agent


def make_agents(specs: AgentSpecs, count: int, game_name: str = "classic") -> tuple[Agent, ...]:
    """Agents for some seats in playing order, from one spec for all or one for each."""
    if isinstance(specs, str) or not isinstance(specs, Sequence):
        specs = [specs]
    if len(specs) not in (1, count):
        raise ValueError(f"give one {_HOW_MANY[count]}, not {len(specs)}")
    return tuple(make_agent(spec, game_name) for spec in specs) * (count // len(specs))


def make_opponents(specs: AgentSpecs, game_name: str = "classic") -> tuple[Agent, ...]:
    return make_agents(specs, SEATS - 1, game_name)


def _from_object(thing: Any) -> Agent:
    if isinstance(thing, Agent):
        return thing
    if isinstance(thing, type) and issubclass(thing, Agent):
        try:
            return thing()
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot create agent {thing.__name__}: {described(error)}") from error
    if callable(thing):
        return FunctionAgent(thing)
    raise ValueError(f"{brief(thing)} is not an agent: give a name, a path, an Agent or a function")


def _from_agents_package(name: str) -> Any:
    found = importlib.util.find_spec("agents")
    ours = Path(__file__).resolve().parents[2] / "agents" / "__init__.py"
    if found and Path(found.origin or "").resolve() != ours:
        culprit = found.origin or ", ".join(found.submodule_search_locations or ())
        raise ValueError(
            f"{culprit} hides Okey's own `agents` package: rename it, "
            "or use a fresh virtual environment"
        )
    return resolve_name(name)
