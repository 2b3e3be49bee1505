"""This module goes on to a game whose code may not be loaded yet."""

from collections.abc import Callable
from functools import partial

from play.modes.host import Host
from play.ui.app import App
from play.ui.screens.loading import LoadingScreen


def when_loaded(app: App, host: Host, game_name: str, then: Callable[[], None]) -> None:
    """Call `then` at once if the game's code is loaded, and otherwise after the progress screen."""

    def loaded(_: object) -> None:
        host.loaded_games.add(game_name)
        app.back()
        then()

    if game_name in host.loaded_games:
        then()
    else:
        compiler = host.bots.compiler
        load = partial(compiler.load_game, app.settings.variant(game_name))
        app.open(LoadingScreen(app, load, loaded, compiler))


def start_game(app: App, host: Host, game_name: str, change_hand: Callable[[], None]) -> None:
    """Load a game, put a hand of it on the table, and remember it as the game played last."""

    def start() -> None:
        app.return_to_table(change_hand)
        app.change_settings(game=host.session.game_name)

    when_loaded(app, host, game_name, start)
