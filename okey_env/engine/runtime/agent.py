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

from okey_env.engine.rules.variant import GAME_NAMES, Variant
from okey_env.engine.rules.view import BaseView, Views, checked_view
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import AgentError, as_integer, describe_exception, short_repr

LEVELS = ("random", "easy", "normal", "hard", "expert")  # The agents that play in a league.
BUILT_IN = (*LEVELS, "search")
# These are named and not imported, since the package `agents` is built on this one.
_MAKE_BUILT_IN = "agents.built_in:built_in"
_LOAD_FILE = "agents.trained:load"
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
        """Return one legal action for each view, as integers. Draw any randomness from `rng`."""

    def choose(self, view: BaseView, rng: np.random.Generator | None = None) -> int:
        """Return the action for one view, or raise `AgentError` if it is an illegal one."""
        legal = checked_view(view).legal_actions
        if not legal:
            raise ValueError(f"seat {view.seat} has no move to make")
        checked_player(self, view.game_name)
        action = int(ask(self, Views.of([view]), np.random.default_rng(rng))[0])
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
    """Return an agent's actions as int64, one for each view. The caller must check legality."""
    count = len(views.packed)  # Before the agent runs: compiled code trusts this length.
    try:
        answer = agent.act(views, rng)
        actions = np.asarray(answer)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(
            f"agent {agent.name} raised {describe_exception(error)}", agent.name
        ) from error
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        message = f"agent {agent.name} must return {count} integers, not {short_repr(answer)}"
        raise AgentError(message, agent.name)
    return actions.astype(np.int64)


def illegal_choice(agent: Agent, view: BaseView, action: object) -> AgentError:
    """Return the error for an agent that chose an illegal action, with the reason."""
    reason = view.why_illegal(action)
    return AgentError(f"agent {agent.name} played an illegal move: {reason}", agent.name)


def make_agent(spec: AgentSpec, game: str = "classic") -> Agent:
    """Make an agent from a name, a network's file, "module:attribute", an agent or a function."""
    game_name = Variant.of(game).game
    return checked_player(_from_spec(spec, game_name), game_name)


def checked_player(agent: Agent, game_name: str) -> Agent:
    """Return the agent, or raise `ValueError` if it plays only the other game."""
    # An outside agent may use the attribute for something else.
    own_game = getattr(agent, "game", None)
    if isinstance(own_game, str) and own_game != game_name and own_game in GAME_NAMES:
        raise ValueError(
            f"agent {agent.name} plays {own_game} Okey, not {game_name}: "
            f"make one with make_agent(..., game={game_name!r})"
        )
    return agent


def _from_spec(spec: AgentSpec, game_name: str) -> Agent:
    if not isinstance(spec, str | os.PathLike):
        return _from_object(spec)
    text = os.fspath(spec)
    if isinstance(spec, str) and spec in BUILT_IN:
        agent: Agent = _from_agents_package(_MAKE_BUILT_IN)(spec, game_name)
    elif source := _SOURCE_FILE.fullmatch(text):
        raise ValueError(
            f"name a bot in {source[1]}.py as {source[1]}:FUNCTION, from that file's folder"
        )
    elif os.path.exists(text):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        agent = _from_agents_package(_LOAD_FILE)(Path(text), game_name)
    elif _IMPORT_SPEC.fullmatch(text):
        try:
            found = resolve_name(text)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {text}: {describe_exception(error)}") from error
        if isinstance(found, Agent):
            return found
        agent = _from_object(found)
    else:
        raise ValueError(
            f"unknown agent {short_repr(text, 200)}: use {', '.join(BUILT_IN)}, "
            "the path of an existing weights or .onnx file, or module:attribute"
        )
    vars(agent)["name"] = text  # An outside class may be frozen, or have a name of its own.
    return agent


def make_agents(specs: AgentSpecs, count: int, game_name: str = "classic") -> tuple[Agent, ...]:
    """Make the agents for some seats in playing order, from one spec for all or one for each."""
    listed = _one_or_all(specs, count)
    return tuple(make_agent(spec, game_name) for spec in listed) * (count // len(listed))


def one_for_each_seat(specs: AgentSpecs, count: int) -> tuple[AgentSpec, ...]:
    """Return a spec for each of some seats, from one spec for all or one for each."""
    listed = _one_or_all(specs, count)
    return tuple(listed) * (count // len(listed))


def _one_or_all(specs: AgentSpecs, count: int) -> Sequence[AgentSpec]:
    if isinstance(specs, str) or not isinstance(specs, Sequence):
        return [specs]
    if len(specs) not in (1, count):
        raise ValueError(f"give one {_HOW_MANY[count]}, not {len(specs)}")
    return specs


def make_opponents(specs: AgentSpecs, game_name: str = "classic") -> tuple[Agent, ...]:
    return make_agents(specs, SEATS - 1, game_name)


def _from_object(thing: Any) -> Agent:
    if isinstance(thing, Agent):
        return thing
    if isinstance(thing, type) and issubclass(thing, Agent):
        try:
            return thing()
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"cannot create agent {thing.__name__}: {describe_exception(error)}"
            ) from error
    if callable(thing):
        return FunctionAgent(thing)
    raise ValueError(
        f"{short_repr(thing)} is not an agent: give a name, a path, an Agent or a function"
    )


def _from_agents_package(name: str) -> Any:
    """Import a name from `agents`, and explain it if another package of that name hides ours."""
    found = importlib.util.find_spec("agents")
    ours = Path(__file__).resolve().parents[3] / "agents" / "__init__.py"
    if found and Path(found.origin or "").resolve() != ours:
        culprit = found.origin or ", ".join(found.submodule_search_locations or ())
        raise ValueError(
            f"{culprit} hides Okey's own `agents` package: rename it, "
            "or use a fresh virtual environment"
        )
    return resolve_name(name)
