"""The environments' render modes. Each shows one seat's view, so none shows a hidden tile."""

from pkgutil import resolve_name
from typing import Any

import gymnasium

from okey_env.engine.rules.game import AnyGame
from okey_env.util.errors import short_repr

_MODES = ("ansi", "rgb_array", "human")
_RENDERER = "play.render:Renderer"  # Named, not imported: `play` is built on this package.


def new_metadata(**more: object) -> dict[str, Any]:
    """Return an environment's metadata. Each needs its own dict, since wrappers write to it."""
    return {"render_modes": list(_MODES), "render_fps": 4, **more}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and (not isinstance(mode, str) or mode not in _MODES):
        raise ValueError(
            f"render_mode must be 'ansi', 'rgb_array', 'human' or None, not {short_repr(mode)}"
        )
    return mode


class Display:
    """Opens a pygame renderer when first needed. Copies and pickles leave it behind."""

    def __init__(self) -> None:
        self._renderers: dict[str, Any] = {}

    def show(self, env: Any, game: AnyGame, seat: int) -> Any:
        """Render what a seat sees of a game, in the environment's present mode and at its pace."""
        mode = checked_mode(env.render_mode)
        if mode is None:
            gymnasium.logger.warn("render() shows nothing until you pass a render_mode")
            return None
        if mode == "ansi":
            return game.as_text(seat)
        if mode not in self._renderers:
            self._renderers[mode] = resolve_name(_RENDERER)(mode)
        fps = env.metadata["render_fps"]
        return self._renderers[mode].render(game.view(seat), fps, game.outcome)

    def close(self) -> None:
        while self._renderers:
            self._renderers.popitem()[1].close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, ()
