"""Going on to a game whose code may not be loaded yet."""

from collections.abc import Callable
from functools import partial

from play.app import App
from play.host import Host
from play.screens.loading import LoadingScreen


def when_loaded(app: App, host: Host, game_name: str, then: Callable[[], None]) -> None:
    """At once, or after the progress screen."""

    def loaded(_: object) -> None:
        host.warm.add(game_name)
        app.back()
        then()

    if game_name in host.warm:
        then()
    else:
        compiler = host.bots.compiler
        load = partial(compiler.prepare, app.settings.variant(game_name))
        app.open(LoadingScreen(app, load, loaded, compiler))


def start_game(app: App, host: Host, game_name: str, deal: Callable[[], None]) -> None:
    def start() -> None:
        app.start(deal)
        app.change(game=host.session.game_name)

    when_loaded(app, host, game_name, start)
