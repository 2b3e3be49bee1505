"""The flags that every trainer has, and how defaults or a stored run combine with those given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import tyro

from okey_env.engine.rules.variant import HOUSE_RULES, OPTIONS, Variant
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError
from train.common.config import CONFIG, Config, read_config
from train.common.flags import (
    Count,
    Observation,
    Range,
    check_fields,
    flag_of,
    given_flags,
    parse_flags,
)
from train.common.folder import AGENT, OWN_AGENT, RunFolder, is_own_network

# Defaults that take the place of the fields' own, by the case in which they hold. A later case
# overrides an earlier one.
Case = Literal["--game 101", "--network turn", "--start", "--game 101 --start"]
OtherDefaults = Mapping[Case, Mapping[str, Any]]

DEFAULT_NETWORKS = {"classic": "tile", "101": "turn"}
USUAL_CHECKPOINTS = 10
MIN_USUAL_CHECKPOINT_INTERVAL = 1000
MAX_ROLLOUT_SIZE = 2**22  # A rollout of so many positions takes 8 GB or more.

_NOT_STORED = ("out", "resume", "overwrite", "preset")
_VARIANT_FLAGS = ("game", "partners", "rising", "rule")
_MAY_CHANGE_ON_RESUME = ("steps", "checkpoint_every", "threads", "device", "test_deals")
_MAY_NAME_CODE = ("network", "against", "opponents", "population", "teacher", "eval_against")

_RULE_HELP = "a house rule of 101: " + "; ".join(
    f"{name}={option.spelled_values()}, {option.help} (default: {str(option.default).lower()})"
    for name, option in HOUSE_RULES.items()
)
_Rules = Annotated[
    tyro.conf.UseAppendAction[tuple[str, ...]], tyro.conf.arg(metavar="NAME=VALUE", help=_RULE_HELP)
]


@dataclass(frozen=True)
class RunArgs:
    """The base of every trainer's `Args`. The text below a field is its flag's help."""

    script: ClassVar[str]  # The module's name, which `__name__` is not while it runs as a command.
    other_defaults: ClassVar[OtherDefaults] = {}
    exclusive_flags: ClassVar[tuple[tuple[str, str], ...]] = (
        ("start", "width"),
        ("start", "observation"),
    )

    out: str = ""
    """the run folder, which must be given"""
    resume: bool = False
    """continue the run in that folder, with its settings"""
    overwrite: bool = False
    """replace the run in that folder"""
    start: str = ""
    """warm-start from a run folder's agent, a weights file or expert"""
    game: Literal["classic", "101"] = "classic"
    """the game"""
    partners: bool = False
    """seats 0 and 2 play 1 and 3"""
    rising: bool = False
    """in 101, an opening must beat the opponents'"""
    rule: _Rules = ()
    seed: Annotated[int, Range(0, 2**32 - 1)] = 0
    """seeds the weights and the deals"""
    threads: Annotated[int, Range(1, 256)] = 1
    """CPU threads"""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """where the network runs"""
    steps: Count = 1_000_000
    """decisions to learn from"""
    checkpoint_every: int = 0
    """steps between checkpoints; 0 is a tenth of --steps"""

    @classmethod
    def parse(cls, argv: Sequence[str]) -> Self:
        """Return the given flags, on top of the defaults or, when resuming, of the run's own."""
        typed = parse_flags(cls, argv, cls.script, cls._other_defaults_help())
        given = given_flags(typed, argv)
        if not typed.out or (typed.resume and typed.overwrite):
            raise ValueError("give --out FOLDER, with at most one of --resume and --overwrite")

        if typed.resume:
            args = cls._of_stored_run(typed.out)._resumed_with(given)
        else:
            cls._check_exclusive(given)
            args = replace(typed, **(typed._other_defaults_that_hold() | given))
            args = args.with_game_defaults()
        args.check()
        return args

    def check(self) -> None:
        """Raise `ValueError` for flags that cannot work. A script adds checks of its own."""
        check_fields(self)
        _ = self.variant  # Making the variant checks the rules.

    def with_game_defaults(self) -> Self:
        """Return the flags with the defaults that depend on the game filled in."""
        return self

    @property
    def checkpoint_interval(self) -> int:
        usual = max(self.steps // USUAL_CHECKPOINTS, MIN_USUAL_CHECKPOINT_INTERVAL)
        return self.checkpoint_every or usual

    @property
    def variant(self) -> Variant:
        return Variant().with_flags(vars(self))

    @property
    def folder(self) -> RunFolder:
        return RunFolder(Path(self.out))

    @property
    def config(self) -> Config:
        settings = {
            name: value
            for name, value in vars(self).items()
            if name not in _NOT_STORED and name not in _VARIANT_FLAGS
        }
        return Config(self.script, self.variant, settings)

    def agent_specs(self) -> list[str]:
        """Return the names of the agents and the network, any of which may be code or a file."""
        return [spec for _, spec in _agent_specs_in(vars(self))]

    def inputs(self) -> list[str]:
        """Return all that the run reads, so that the run is kept from writing over any of it."""
        if self.resume or not self.start:
            return self.agent_specs()
        start = Path(self.start)
        if start.is_dir():
            return [*self.agent_specs(), str(start / AGENT), str(start / OWN_AGENT)]
        return [*self.agent_specs(), self.start]

    @classmethod
    def _check_exclusive(cls, given: Mapping[str, Any]) -> None:
        for first, second in cls.exclusive_flags:
            if given.get(first) and second in given:
                raise ValueError(f"give {flag_of(first)} or {flag_of(second)}, not both")

    def _other_defaults_that_hold(self) -> dict[str, Any]:
        holds = {
            "--game 101": self.game == "101",
            "--network turn": self._asks_for_turn(),
            "--start": bool(self.start),
            "--game 101 --start": self.game == "101" and bool(self.start),
        }
        defaults: dict[str, Any] = {}
        for case, flags in self.other_defaults.items():
            if holds[case]:
                defaults |= flags
        return defaults

    def _asks_for_turn(self) -> bool:
        return False

    @classmethod
    def _other_defaults_help(cls) -> str:
        lines = []
        for case, flags in cls.other_defaults.items():
            defaults = " ".join(f"{flag_of(name)} {value}" for name, value in flags.items())
            lines.append(f"\nWith {case}, the defaults are {defaults}.\n")
        return "".join(lines)

    @classmethod
    def _of_stored_run(cls, out: str) -> Self:
        config = read_config(Path(out))
        variant = config.variant
        flags: dict[str, Any] = config.settings | {
            "out": out,
            "game": variant.game,
            "partners": variant.partners,
            "rising": variant.rising,
            "rule": tuple(f"{name}={value}" for name, value in variant.house_rules.items()),
        }
        try:
            if config.script != cls.script:
                raise FormatError(f"the run was not made by {cls.script}")
            unknown = flags.keys() - {field.name for field in fields(cls)}
            if unknown:
                raise FormatError(f"unknown setting {short_repr(min(unknown))}")
            stored = cls(**flags).with_game_defaults()
            stored.check()
        except ValueError as error:
            raise FormatError(f"{Path(out, CONFIG)}: {error}") from None
        return stored

    def _resumed_with(self, given: Mapping[str, Any]) -> Self:
        """Return a stored run's flags, with those of the given ones that may change."""
        self._check_same_rules(given)
        for name, stored in self.config.settings.items():
            if name not in _MAY_CHANGE_ON_RESUME and given.get(name, stored) != stored:
                shown = " ".join(stored) if isinstance(stored, tuple) else stored
                raise ValueError(f"the run has {flag_of(name)} {shown}, which cannot change")
        self._check_code_is_given(given)
        changes = {name: value for name, value in given.items() if name not in _VARIANT_FLAGS}
        return replace(self, **changes)

    def _check_same_rules(self, given: Mapping[str, Any]) -> None:
        if given.get("game", self.game) != self.game:
            raise ValueError(f"the run has --game {self.game}, which cannot change")
        asked = self.variant.with_flags(given)
        for name in OPTIONS:
            stored = getattr(self.variant, name)
            if getattr(asked, name) == stored:
                continue
            flag = f"--rule {name}={str(stored).lower()}" if name in HOUSE_RULES else f"no --{name}"
            raise ValueError(f"the run has {flag}, which cannot change")

    def _check_code_is_given(self, given: Mapping[str, Any]) -> None:
        """Refuse to import a name that only the stored file has: someone may have sent the run."""
        typed_specs = {spec for _, spec in _agent_specs_in(given)}
        for name, spec in _agent_specs_in(vars(self)):
            is_file = name != "network" and Path(spec).exists()
            if ":" in spec and not is_file and spec not in typed_specs:
                raise ValueError(f"the run uses code, {spec}: give {flag_of(name)} again")


@dataclass(frozen=True)
class ActorArgs(RunArgs):
    """The base of the `Args` of the trainers that let the user choose the network."""

    network: str = ""
    """tile (classic's default), turn (101's), grid, mlp, or your module:Class"""
    width: Annotated[int, Range(0, 2048)] = 0
    """the network's hidden width; 0 is the default of its kind"""
    observation: Observation = ""
    """what grid (by default analysis) or mlp (tiles) reads"""

    def check(self) -> None:
        super().check()
        for flag, value in (("--width", self.width), ("--observation", self.observation)):
            if value and is_own_network(self.network):
                raise ValueError(f"{flag} is for the built-in networks: yours sets its own")

    def with_game_defaults(self) -> Self:
        if self.network or self.start:
            return self
        return replace(self, network=DEFAULT_NETWORKS[self.game])

    def _asks_for_turn(self) -> bool:
        return (self.network or DEFAULT_NETWORKS[self.game]) == "turn"

    @property
    def folder(self) -> RunFolder:
        return RunFolder(Path(self.out), is_own_network(self.network))


def check_rollout_size(tables: int, rollout: int) -> None:
    if tables * rollout > MAX_ROLLOUT_SIZE:
        raise ValueError(f"--tables times --rollout must be at most {MAX_ROLLOUT_SIZE:,}")


def _agent_specs_in(flags: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each agent or network that some flags name, after the name of its field."""
    for name in _MAY_NAME_CODE:
        value = flags.get(name, ())
        specs = value if isinstance(value, tuple) else (value,)
        for spec in specs:
            yield name, spec
