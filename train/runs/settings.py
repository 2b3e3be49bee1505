"""The flags that the scripts share, and the file in which a run keeps them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar

import torch

from agents.benchmark import benchmark
from agents.commands import claim
from agents.trained import TrainedAgent
from agents.trained.network import Stored
from okey_env import Agent, make_agent
from okey_env.errors import brief
from okey_env.files import FormatError
from okey_env.rules.rulesets import REWARDS, get_ruleset
from train.networks.actor import Actor
from train.networks.choosing import make_actor
from train.runs.command import check_options, flag, flags_of, option, parse_flags
from train.runs.curve import Score
from train.runs.layout import AGENT, CHECKPOINTS, CONFIG, OUTPUTS, OWN_AGENT, read_config

_MAY_CHANGE_ON_RESUME = (
    "out",
    "resume",
    "overwrite",
    "steps",
    "threads",
    "checkpoint_every",
    "device",
    "test_deals",
)
_OVERRULES = {"start": {"network", "width"}, "records": {"teacher", "play_on"}}
_MAY_NAME_CODE = ("network", "opponents", "teacher", "eval_against", "against")


@dataclass(frozen=True)
class RunArgs:
    """The flags that every training script has."""

    out: str = option("", "the run folder")
    resume: bool = option(False, "continue the run in that folder, with its settings")
    overwrite: bool = option(False, "replace the run in that folder")
    seed: int = option(0, "seeds the weights and the deals", most=2**32 - 1)
    steps: int = option(1_000_000, "decisions to learn from", least=1)
    checkpoint_every: int = option(250_000, "steps between checkpoints", least=1)
    threads: int = option(1, "CPU threads for torch", least=1, most=256)
    device: str = option("auto", "where the network runs", choices=("auto", "cpu", "cuda"))

    def __post_init__(self) -> None:
        check_options(self)
        if not self.out or (self.resume and self.overwrite):
            raise ValueError("give --out FOLDER, with at most one of --resume and --overwrite")

    @property
    def agent_name(self) -> str:
        return AGENT

    def set_up_torch(self) -> torch.device:
        if self.device == "cuda" and not torch.cuda.is_available():
            cause = "finds no GPU" if torch.backends.cuda.is_built() else "was built without CUDA"
            raise ValueError(f"--device cuda cannot be used: this torch {cause}. Use --device cpu")
        torch.set_num_threads(self.threads)
        torch.manual_seed(self.seed)
        return torch.device("cuda" if self.device != "cpu" and torch.cuda.is_available() else "cpu")

    def inputs(self) -> Iterator[str | Path]:
        """The agents, code and files that the run reads. A path is never taken for code."""
        settings = asdict(self)
        for name in _MAY_NAME_CODE:
            yield from _texts(settings.get(name))
        for name in ("records",) if self.resume else ("records", "start"):
            yield from map(Path, filter(None, _texts(settings.get(name))))

    @classmethod
    def settled(cls, given: Mapping[str, Any]) -> Self:
        """The given options; when resuming, on top of the run's own."""
        given = _with_tuples(given)
        if not given.get("resume"):
            for name, overruled in _OVERRULES.items():
                if given.get(name) and (clash := given.keys() & overruled):
                    raise ValueError(f"give {flag(name)} or {flag(min(clash))}, not both")
            return cls(**given)
        script, stored = read_config(Path(given["out"]))
        try:
            if script != cls.__module__:
                raise FormatError(f"the run was not made by {cls.__module__}")
            stored = _with_tuples(stored)
            if unknown := stored.keys() - {known.name for known in fields(cls)}:
                raise FormatError(f"unknown setting {brief(min(unknown))}")
            before = asdict(cls(**stored | {"out": given["out"]}))
        except ValueError as error:
            raise FormatError(f"{Path(given['out'], CONFIG)}: {error}") from None
        for name, value in given.items():
            if name not in _MAY_CHANGE_ON_RESUME and value != before[name]:
                was = " ".join(before[name]) if isinstance(value, tuple) else before[name]
                raise ValueError(f"the run has {flag(name)} {was}, which cannot change")
        for name in {field.name for field in flags_of(cls)}.intersection(_MAY_NAME_CODE):
            for spec in () if name in given else _texts(before.get(name)):
                is_file = name != "network" and Path(spec).exists()
                if ":" in spec and not is_file:  # A stored name is never imported.
                    raise ValueError(f"the run uses code, {spec}: give {flag(name)} again")
        return cls(**before | given)


@dataclass(frozen=True)
class PlayerArgs(RunArgs):
    """The flags of the scripts that teach a network to play."""

    game: str = option("classic", "the game", choices=("classic", "101"))
    partners: bool = option(False, "play in pairs: seats 0 and 2 against 1 and 3")
    start: str = option("", "a weights file, or expert, to go on from instead of random weights")
    network: str = option("", "tile (classic's default), grid (101's), mlp, or your module:Class")
    width: int = option(0, "its hidden width; 0 is the usual one for its kind", most=2048)
    opponents: tuple[str, ...] = option(("hard",), "one agent or three")
    tables: int = option(512, "hands played at once", least=2, most=65_536)
    batch_size: int = option(1024, "decisions in each gradient step", least=2, most=2**20)
    learning_rate: float = option(1e-3, "Adam's step size, which falls to 0", most=1)
    eval_against: str = option("hard", "the agent that checkpoints are judged against")
    eval_deals: int = option(2000, "validation deals, each played four times", least=2, most=10**7)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.network:
            vars(self)["network"] = "tile" if self.game == "classic" else "grid"
        if self.width and self.agent_name == OWN_AGENT:
            raise ValueError("--width is for the built-in networks: yours sets its own")

    @property
    def agent_name(self) -> str:
        return AGENT if self.network.isidentifier() else OWN_AGENT

    def first_actor(self) -> Actor:
        """A run that resumes takes its network's shape from its own files, not from --start."""
        folder = Path(self.out)
        own = [*folder.glob(AGENT), *folder.glob(f"{CHECKPOINTS}/step_*.safetensors")]
        start = str(own[0]) if own and self.resume else self.start
        return make_actor(self.network, self.width, start, self.game)

    def agent(self, spec: str) -> Agent:
        return make_agent(spec, self.game)


@dataclass(frozen=True)
class LearnerArgs(PlayerArgs):
    """The flags of the scripts that learn from rewards, by PPO."""

    steps: int = option(20_000_000, "decisions to learn from", least=1)
    checkpoint_every: int = option(1_000_000, "steps between checkpoints", least=1)
    reward: str = option("", "what a hand pays; by default the game's own", choices=REWARDS)
    epochs: int = option(1, "passes over each rollout", least=1, most=100)
    entropy: float = option(0.01, "the entropy bonus, which falls to 0", most=10)
    gamma: float = option(1.0, "the discount; at 1 a late win is worth an early one", most=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["reward"] = self.reward or get_ruleset(self.game).reward


Settings = TypeVar("Settings", bound=RunArgs)
Presets = Mapping[str, Mapping[str, Mapping[str, Any]]]  # By name, and then by game.


def carry_out(
    train: Callable[[Settings], None],
    schema: type[Settings],
    argv: Sequence[str],
    presets: Presets | None = None,
) -> None:
    """A script's `main`: train as the flags say, as the only writer of the run's files."""
    given = parse_flags(schema, argv, tuple(presets or ()))
    if presets and (name := given.pop("preset", None)):
        game = given.get("game", "classic")
        if game not in presets[name]:
            raise ValueError(f"this script has no --preset {name} for --game {game}")
        overruled = (
            _OVERRULES["start"] if given.get("start") else {"width"} if given.get("network") else ()
        )
        given = {k: v for k, v in presets[name][game].items() if k not in overruled} | given
    args = schema.settled(given)
    with claim([Path(args.out, name) for name in OUTPUTS], [*args.inputs()], folder=args.out):
        train(args)


class Judge:
    """Scores checkpoints through the benchmark, on deals that neither training nor tests use."""

    def __init__(self, args: PlayerArgs) -> None:
        self._args, self._field = args, args.agent(args.eval_against)

    def __call__(self, stored: Stored) -> Score:
        args = self._args
        result = benchmark(
            TrainedAgent(stored),
            self._field,
            deals=args.eval_deals,
            split="validation",
            game=args.game,
            partners=args.partners,
        )
        return Score.of(result, args.eval_against, args.game)


def _texts(value: object) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()


def _with_tuples(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in options.items()}
