"""The buttons with which the player moves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from play.buttons import Button
from play.geometry import Box
from play.session.controller import STOCK, Controller
from play.session.hints import Hints
from play.wording import Words


def controls(
    words: Words,
    controller: Controller,
    hints: Hints,
    show_result: Callable[[], None],
    assisted: bool,
) -> list[Button]:
    """Their actions may raise `RefusedError`."""
    session, box, side = (
        controller.session,
        controller.layout.main_button,
        controller.layout.side_buttons,
    )

    def button(name: str, box: Box, move: Callable[[], None], *keys: str, **look: Any) -> Button:
        return Button(name, box, words(name), move, keys=keys, **look)

    if session.over:
        main = button("result", box, show_result, "return", style="primary")
    elif session.may_put_back:
        main = button("put_back", box, session.put_back)
    else:
        draw = partial(controller.pick_up, STOCK)
        main = button("draw", box, draw, "d", style="primary", enabled=session.may_draw)
    hint = button("hint", box, hints.ask, "h", enabled=session.mover == 0) if assisted else None
    return [
        main,
        button(
            "sort_melds", side[0], partial(session.sort, "melds"), "s", tiles=("R1", "R2", "R3")
        ),
        button("sort_pairs", side[1], partial(session.sort, "pairs"), "p", tiles=("B7", "B7")),
        *map(hints.framed, session.controls(words, hint, assisted)),
    ]
