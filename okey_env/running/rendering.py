"""The environments' render modes. Each shows one seat's view, so none shows a hidden tile."""

from pkgutil import resolve_name
from typing import Any

from okey_env.core.classic.table import SEATS
from okey_env.errors import brief
from okey_env.rules.classic.view import View

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 4}
_RENDERER = "play.render:Renderer"  # Named, not imported: `play` is built on this package.


class Display:
    """Opens the pygame renderer when first needed. Copies and pickles leave it behind."""

    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in METADATA["render_modes"]:
            raise ValueError(
                f"render_mode must be 'ansi', 'rgb_array', 'human' or None, not {brief(mode)}"
            )
        self._mode = mode
        self._renderer: Any = None

    def show(self, view: View) -> Any:
        if self._mode is None:
            return None
        if self._mode == "ansi":
            return as_text(view)
        if self._renderer is None:
            self._renderer = resolve_name(_RENDERER)(self._mode)
        return self._renderer.render(view)

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, (self._mode,)


def as_text(view: View) -> str:
    turn = "the hand is over" if view.to_move is None else f"seat {view.to_move} to move"
    lines = [f"Indicator {view.indicator}, okey {view.okey}, stock {view.stock_size}, {turn}"]
    lines += [f"Pile {seat}: {' '.join(view.piles[seat]) or '-'}" for seat in range(SEATS)]
    lines.append(f"Rack {view.seat}: {' '.join(view.hand)}")
    return "\n".join(lines) + "\n"
