"""From the command line's choices to the first screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import pygame

from agents.commands import PICTURE, claim
from okey_env.files import replacing
from okey_env.records import read_records
from okey_env.rules.rulesets import get_ruleset
from play.app import App, Screen
from play.host import Host, lasting
from play.loop import Loop
from play.screens.loading import LoadingScreen
from play.screens.replay import ReplayScreen, WatchScreen
from play.screens.table import TableScreen
from play.session.bots import Bots
from play.session.compiling import Compiler
from play.session.warming import warm_up
from play.storage.folder import Folder, default_folder


@dataclass(frozen=True)
class Request:
    seed: int | None = None
    opponents: tuple[str, ...] | None = None  # Three specs; four when watching.
    language: str | None = None
    watch: bool = False
    replay: Path | None = None
    rules: str | None = None
    options: tuple[str, ...] = ()  # Such as "partners".


def load(app: App, request: Request, compiler: Compiler | None = None) -> Callable[[], Screen]:
    """The slow part of starting, fit for a thread. Raises ValueError or OSError for bad input."""
    if request.replay is not None:
        records = read_records(request.replay)
        first = next(records)
        warm_up(first.game.rules, Bots(compiler=compiler))
        return partial(ReplayScreen, app, chain([first], records))
    plain = request == Request(language=request.language)
    rules = request.rules or (app.settings.game if plain else "classic")
    options = dict.fromkeys(request.options, True)
    opponents = request.opponents and tuple(map(lasting, request.opponents))
    bots = Bots(opponents or (), rules, compiler)
    warm_up(rules, bots)
    if request.watch:
        specs = opponents or (app.settings.opponents[0], *app.settings.opponents)
        return partial(WatchScreen, app, bots, specs, request.seed, rules, **options)
    game = None if request.seed is None else get_ruleset(rules).game_class(request.seed, **options)
    host = Host(app.folder, lambda: app.settings, bots, game, opponents, rules, options)
    playing = {"game": rules, **host.main.game.options}  # What New Game should offer first.
    if any(getattr(app.settings, name) != value for name, value in playing.items()):
        app.change(**playing)
    return partial(TableScreen, app, host)


def play(request: Request, window: pygame.Window) -> None:
    app = App(Folder(default_folder()), request.language)
    loading = partial(load, app, request, Compiler(active=True))
    app.show(LoadingScreen(app, loading, lambda make: app.show(make())))
    Loop(app, window).run()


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
