"""The environments' render modes. Each shows one seat's view, so none shows a hidden tile."""

from pkgutil import resolve_name
from typing import Any

import gymnasium

from okey_env.errors import brief
from okey_env.rules.view import BaseView

_MODES = ("ansi", "rgb_array", "human")
_RENDERER = "play.render:Renderer"  # Named, not imported: `play` is built on this package.


def new_metadata(**more: object) -> dict[str, Any]:
    """A dict for each holder, since wrappers write to an environment's."""
    return {"render_modes": list(_MODES), "render_fps": 4, **more}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and (not isinstance(mode, str) or mode not in _MODES):
        raise ValueError(
            f"render_mode must be 'ansi', 'rgb_array', 'human' or None, not {brief(mode)}"
        )
    return mode


class Display:
    """Opens a pygame renderer when first needed. Copies and pickles leave it behind."""

    def __init__(self) -> None:
        self._renderers: dict[str, Any] = {}

    def show(self, env: Any, view: BaseView) -> Any:
        """In the mode and at the pace that the environment has now."""
        mode = checked_mode(env.render_mode)
        if mode is None:
            gymnasium.logger.warn("render() shows nothing until you pass a render_mode")
            return None
        if mode == "ansi":
            return view.as_text()
        if mode not in self._renderers:
            self._renderers[mode] = resolve_name(_RENDERER)(mode)
        return self._renderers[mode].render(view, env.metadata["render_fps"])

    def close(self) -> None:
        while self._renderers:
            self._renderers.popitem()[1].close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, ()
