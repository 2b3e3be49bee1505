"""The flags that every trainer has, and how presets and a stored run combine with those given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from okey_env.errors import brief
from okey_env.files import FormatError
from okey_env.rules.variant import GAME_NAMES, OPTIONS, Variant
from train.args.config import CONFIG, Config, agent_in, read_config, with_tuples
from train.args.flags import add_flags, check_flags, flag, flags_of, new_parser, script_of, spelled

Presets = Mapping[str, Mapping[str, Mapping[str, Any]]]  # By name, and then by game.

MOST_POSITIONS = 2**22  # In a rollout, which then takes 8 GB or more.
_NOT_STORED = ("out", "resume", "overwrite")
_MAY_CHANGE = (*_NOT_STORED, "steps", "threads", "checkpoint_every", "device", "test_deals")
_EXCLUSIVE = {"start": {"width"}, "records": {"teacher", "play_on"}}
_MAY_NAME_CODE = ("network", "opponents", "teacher", "eval_against", "against")


@dataclass(frozen=True)
class RunArgs:
    games: ClassVar[tuple[str, ...]] = GAME_NAMES
    presets: ClassVar[Presets] = {}

    out: str = flag("", "the run folder")
    resume: bool = flag(False, "continue the run in that folder, with its settings")
    overwrite: bool = flag(False, "replace the run in that folder")
    start: str = flag(
        "", "warm-start from a run folder's best checkpoint, a weights file or expert"
    )
    seed: int = flag(0, "seeds the weights and the deals", most=2**32 - 1)
    threads: int = flag(1, "CPU threads", least=1, most=256)
    device: str = flag("auto", "where the network runs", choices=("auto", "cpu", "cuda"))
    steps: int = 1_000_000
    checkpoint_every: int = 250_000
    variant: Variant = Variant()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        check_flags(self)
        if not self.out or (self.resume and self.overwrite):
            raise ValueError("give --out FOLDER, with at most one of --resume and --overwrite")
        if self.variant.game not in self.games:
            raise ValueError(f"this script trains --game {' or '.join(self.games)} only")
        if ":" in getattr(self, "network", "") and getattr(self, "width", None):
            raise ValueError("--width is for the built-in networks: yours sets its own")

    def completed(self) -> Self:
        """With the defaults that depend on the game filled in, as the run stores them."""
        defaults: dict[str, Any] = {}
        if getattr(self, "network", None) == "" and not self.start:
            defaults["network"] = _default_network(self.variant.game)
        if getattr(self, "reward", None) == "":
            defaults["reward"] = _default_reward(self.variant.game)
        return replace(self, **defaults)

    def config(self) -> Config:
        names = (name for name in flags_of(type(self)) if name not in _NOT_STORED)
        settings = {name: getattr(self, name) for name in names}
        return Config(script_of(type(self).__module__), self.variant, settings)

    def inputs(self) -> Iterator[str | Path]:
        """The agents, code and files that the run reads. A path is never taken for code."""
        for name in _MAY_NAME_CODE:
            yield from _texts(getattr(self, name, ()))
        yield from map(Path, _texts(getattr(self, "records", ())))
        if self.start and not self.resume:
            yield agent_in(start) if (start := Path(self.start)).is_dir() else start

    @classmethod
    def parse(cls, argv: Sequence[str]) -> Self:
        """The given flags, on top of a preset's and, when resuming, the run's own."""
        parser, game = new_parser(cls.__module__), cls.variant.game
        if cls.presets:
            about = "settings that other flags refine"
            parser.add_argument("--preset", choices=list(cls.presets), help=about)
        add_flags(parser, cls)
        Variant.add_flags(parser)
        parser.add_argument("--game", choices=cls.games, help=f"the game (default: {game})")
        flags = {k: v for k, v in vars(parser.parse_args(argv)).items() if v is not None}
        given = with_tuples({name: flags[name] for name in flags.keys() & flags_of(cls)})

        before = cls._stored(given["out"]) if given.get("resume") else None
        variant = (before or cls).variant.with_flags(flags)
        if "preset" in flags:
            given = cls._preset(flags["preset"], variant.game, given) | given
        if before:
            return before._resumed(given, variant)
        for name, excluded in _EXCLUSIVE.items():
            if given.get(name) and (clash := given.keys() & excluded):
                raise ValueError(f"give {spelled(name)} or {spelled(min(clash))}, not both")
        return cls(**given, variant=variant).completed()

    @classmethod
    def _preset(cls, name: str, game_name: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if game_name not in cls.presets[name]:
            raise ValueError(f"this script has no --preset {name} for --game {game_name}")
        preset = dict(cls.presets[name][game_name])
        if given.get("start") or given.get("network"):
            preset.pop("width", None)
        return preset

    @classmethod
    def _stored(cls, out: str) -> Self:
        script, variant, settings = read_config(Path(out))
        try:
            if script != script_of(cls.__module__):
                raise FormatError(f"the run was not made by {script_of(cls.__module__)}")
            if unknown := settings.keys() - flags_of(cls):
                raise FormatError(f"unknown setting {brief(min(unknown))}")
            settings["out"] = out
            return cls(**settings, variant=variant).completed()
        except ValueError as error:
            raise FormatError(f"{Path(out, CONFIG)}: {error}") from None

    def _resumed(self, given: Mapping[str, Any], variant: Variant) -> Self:
        settings = self.config().settings
        for name in ("game", *OPTIONS):
            if (was := getattr(self.variant, name)) != getattr(variant, name):
                is_rule = name in OPTIONS and OPTIONS[name].is_house_rule
                had = f"--rule {name}={str(was).lower()}" if is_rule else f"--{name} {was}"
                raise ValueError(f"the run has {had}, which cannot change")
        for name, value in given.items():
            if name not in _MAY_CHANGE and value != (was := settings[name]):
                was = " ".join(was) if isinstance(was, tuple) else was
                raise ValueError(f"the run has {spelled(name)} {was}, which cannot change")
        for name, (_, rules) in flags_of(type(self)).items():
            if name in _MAY_NAME_CODE and rules.help and name not in given:
                for spec in _texts(settings[name]):
                    is_file = name != "network" and Path(spec).exists()
                    if ":" in spec and not is_file:  # A stored name is never imported.
                        raise ValueError(f"the run uses code, {spec}: give {spelled(name)} again")
        return type(self)(**settings | dict(given), variant=variant)


def check_rollout(tables: int, rollout: int) -> None:
    if tables * rollout > MOST_POSITIONS:
        raise ValueError(f"--tables times --rollout must be at most {MOST_POSITIONS:,}")


def _default_network(game_name: str) -> str:
    """The first built-in network that plays the game."""
    from agents.trained import weights  # It loads the engine, which --help does not need.

    return next(name for name in weights.NETWORKS if game_name in weights.network_class(name).games)


def _default_reward(game_name: str) -> str:
    from okey_env.rules.rulesets import get_ruleset

    return get_ruleset(game_name).reward


def _texts(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,)
