"""This module turns the command line's request into the first screen, and runs the window."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import pygame

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset
from okey_env.records import read_records
from okey_env.util.commands.kinds import PICTURE
from okey_env.util.commands.outputs import claim
from okey_env.util.files.writing import atomic_write
from play.modes.host import Host
from play.modes.opponents import absolute_spec
from play.session.bots import Bots
from play.session.compiling import Compiler
from play.startup.command_line import Request
from play.startup.warmup import STEPS, warm_up
from play.storage.folder import Folder, default_folder
from play.storage.results import RECORDS_FOLDER
from play.ui.app import App, Screen
from play.ui.loop import Loop
from play.ui.screens.loading import LoadingScreen
from play.ui.screens.replay import ReplayScreen, WatchScreen
from play.ui.screens.table import TableScreen
from play.ui.screens.welcome import WelcomeScreen

_SECONDS_FOR_DEAL_TO_LAND = 60

MakeScreen = Callable[[], Screen]


def play(request: Request, window: pygame.Window) -> None:
    """Run the window until it is closed."""
    with (
        closing(App(Folder(default_folder()), request.language)) as app,
        closing(Compiler(warm_up, STEPS)) as compiler,
    ):
        show_first_screen(app, request, compiler)
        Loop(app, window).run()


def show_first_screen(app: App, request: Request, compiler: Compiler) -> None:
    """Show the progress screen. A newcomer who gave no flags first chooses a game."""

    def start_loading() -> None:
        work = partial(load, app, request, compiler)
        app.show(LoadingScreen(app, work, lambda make_screen: app.show(make_screen()), compiler))

    has_played = app.folder.names("*.json") or app.folder.names(RECORDS_FOLDER)
    if request == Request() and not has_played:
        app.show(WelcomeScreen(app, start_loading))
    else:
        start_loading()


def load(app: App, request: Request, compiler: Compiler | None = None) -> MakeScreen:
    """Do the slow part of starting, which suits a thread, and return what makes the screen.

    Raises `ValueError` or `OSError` for bad input.
    """
    compiler = compiler or Compiler()
    if request.replay is not None:
        records = read_records(request.replay)
        first = next(records)
        compiler.load_game(first.game.variant)
        return partial(ReplayScreen, app, chain([first], records))
    variant = _requested_variant(app, request)
    opponents = tuple(absolute_spec(spec) for spec in request.opponents or ())
    bots = Bots(opponents, variant.game, compiler)
    compiler.load_game(variant)
    if request.watch:
        usual_opponents = app.settings.opponents
        specs = opponents or (usual_opponents[0], *usual_opponents)
        return partial(WatchScreen, app, bots, specs, request.seed, variant)
    host = Host(
        app.folder,
        lambda: app.settings,
        bots,
        _game_to_start(app, request, variant),
        opponents or None,
        # A save is continued only if the flags would change nothing in its rules.
        may_resume=lambda saved: saved.with_flags(request.variant_flags) == saved,
    )
    return partial(_make_table_screen, app, host, variant)


def _requested_variant(app: App, request: Request) -> Variant:
    """Return what the flags ask for. With no flag but --lang, that is the game played last."""
    if request == Request(language=request.language):
        return Variant.of(app.settings.game)
    return Variant().with_flags(request.variant_flags)


def _game_to_start(app: App, request: Request, variant: Variant) -> AnyGame | Variant:
    """Return the numbered deal that was asked for, or else the rules for a new game."""
    if request.seed is not None:
        game: AnyGame = get_ruleset(variant.game).game_class(request.seed, **variant.options)
        return game
    if "rule" in request.variant_flags:
        return variant
    remembered_rules = app.settings.variant(variant.game).house_rules
    return Variant.of(variant.game, **variant.options, **remembered_rules)


def _make_table_screen(app: App, host: Host, requested: Variant) -> Screen:
    # The requested game and options are remembered, so that New Game offers them first.
    if app.settings.game != requested.game:
        app.change_settings(game=requested.game)
    if app.settings.with_options(requested.options) != app.settings:
        app.choose_options(**requested.options)
    return TableScreen(app, host)


def save_screenshot(request: Request, path: Path) -> None:
    """Paint the opening position with the default settings. The data folder is left alone."""
    inputs: list[object] = list(request.opponents or ())
    if request.replay is not None:
        inputs.append(request.replay)
    with claim([path], inputs, kind=PICTURE):
        now = 0.0
        app = App(Folder(None), request.language, clock=lambda: now)
        app.change_settings(sound=False)
        make_screen = load(app, request)
        app.show(make_screen())
        now += _SECONDS_FOR_DEAL_TO_LAND
        app.paint(app.canvas.surface)
        with atomic_write(path) as file:
            pygame.image.save(app.canvas.surface, file, "png")
