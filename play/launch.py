"""From the command line's choices to the first screen."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pygame

from agents.commands import PICTURE, claim
from okey_env.files import replacing
from okey_env.records import read_records
from okey_env.rules.game import AnyGame
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from play.app import App, Screen
from play.host import Host, absolute_spec
from play.loop import Loop
from play.screens.loading import LoadingScreen
from play.screens.replay import ReplayScreen, WatchScreen
from play.screens.table import TableScreen
from play.screens.welcome import WelcomeScreen
from play.session.bots import Bots
from play.session.compiling import Compiler
from play.storage.folder import Folder, default_folder
from play.storage.results import RECORDS
from play.warmup import STEPS, warm_up


@dataclass(frozen=True)
class Request:
    seed: int | None = None
    opponents: tuple[str, ...] | None = None  # Three specs; four when watching.
    language: str | None = None
    watch: bool = False
    replay: Path | None = None
    flags: Mapping[str, Any] = field(default_factory=dict)  # Those of `Variant.add_flags` given.


def load(app: App, request: Request, compiler: Compiler | None = None) -> Callable[[], Screen]:
    """The slow part of starting, fit for a thread. Raises ValueError or OSError for bad input."""
    compiler, flags = compiler or Compiler(), request.flags
    if request.replay is not None:
        records = read_records(request.replay)
        first = next(records)
        compiler.prepare(first.game.variant)
        return partial(ReplayScreen, app, chain([first], records))
    plain = request == Request(language=request.language)
    variant = Variant.of(app.settings.game) if plain else Variant().with_flags(flags)
    opponents = request.opponents and tuple(map(absolute_spec, request.opponents))
    bots = Bots(opponents or (), variant.game, compiler)
    compiler.prepare(variant)
    if request.watch:
        specs = opponents or (app.settings.opponents[0], *app.settings.opponents)
        return partial(WatchScreen, app, bots, specs, request.seed, variant)
    game: AnyGame | Variant = variant
    if request.seed is not None:
        game = get_ruleset(variant.game).game_class(request.seed, **variant.options)
    elif "rule" not in flags:
        remembered = app.settings.variant(variant.game).house_rules
        game = Variant.of(variant.game, **variant.options, **remembered)
    host = Host(
        app.folder, lambda: app.settings, bots, game, opponents, lambda v: v.with_flags(flags) == v
    )
    # New Game offers first what was asked for.
    if app.settings.game != variant.game:
        app.change(game=variant.game)
    if not variant.options.items() <= app.settings.options.items():
        app.choose(**variant.options)
    return partial(TableScreen, app, host)


def play(request: Request, window: pygame.Window) -> None:
    app = App(Folder(default_folder()), request.language)
    with closing(Compiler(warm_up, STEPS)) as compiler:
        show_first_screen(app, request, compiler)
        Loop(app, window).run()


def show_first_screen(app: App, request: Request, compiler: Compiler) -> None:
    def set_the_table() -> None:
        loading = partial(load, app, request, compiler)
        app.show(LoadingScreen(app, loading, lambda make: app.show(make()), compiler))

    if request == Request() and not (app.folder.names("*.json") or app.folder.names(RECORDS)):
        app.show(WelcomeScreen(app, set_the_table))
    else:
        set_the_table()


def screenshot(request: Request, path: Path) -> None:
    """The opening position with the default settings. The data folder is left alone."""
    with claim([path], filter(None, (*(request.opponents or ()), request.replay)), kind=PICTURE):
        now = 0.0
        app = App(Folder(None), request.language, clock=lambda: now)
        app.change(sound=False)
        app.show(load(app, request)())
        now += 60  # The deal has long since landed.
        app.paint(app.canvas.surface)
        with replacing(path) as file:
            pygame.image.save(app.canvas.surface, file, "png")
