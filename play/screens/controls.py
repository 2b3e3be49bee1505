"""The buttons with which the player moves, in each game."""

from collections.abc import Callable
from functools import partial
from typing import Any

from play.buttons import Button
from play.geometry import Box
from play.session import finishing, laying
from play.session.handling import STOCK, Handling
from play.session.hinting import Hinting
from play.wording import Words

_ADD_ALL, _TAKE_BACK, _HINT = Box(756, 534, 104, 43), Box(868, 534, 134, 43), Box(1010, 534, 94, 43)


def controls(
    words: Words, handling: Handling, hinting: Hinting, show_result: Callable[[], None]
) -> list[Button]:
    """Their actions may raise `RefusedError`."""
    sitting, layout, side = handling.sitting, handling.layout, handling.layout.side_buttons

    def button(name: str, box: Box, move: Callable[[], None], key: str, **look: Any) -> Button:
        return Button(name, box, words(name), move, keys=(key,), **look)

    if sitting.over:
        main = button("result", layout.main_button, show_result, "return", style="primary")
    elif sitting.may_put_back:
        main = button("put_back", layout.main_button, sitting.put_back, "u")
    else:
        draw, lit = partial(handling.pick_up, STOCK), sitting.may_draw
        main = button("draw", layout.main_button, draw, "d", style="primary", enabled=lit)
    shared = [
        main,
        button(
            "sort_melds", side[0], partial(sitting.sort, "melds"), "s", tiles=("R1", "R2", "R3")
        ),
        button("sort_pairs", side[1], partial(sitting.sort, "pairs"), "p", tiles=("B7", "B7")),
    ]
    hint = button("hint", _HINT, hinting.ask, "h", enabled=sitting.mover == 0)
    if not layout.meld_areas:
        finish, lit = partial(finishing.finish, sitting), finishing.may_declare(sitting)
        return [
            *shared,
            hint._replace(box=side[2], sign="?"),
            button("finish", side[3], finish, "b", sign="✓", style="primary", enabled=lit),
        ]
    for count, box, key in zip(laying.counts(sitting), side[2:], "oc", strict=True):
        lay, lit = partial(laying.lay, sitting, count.way), count.enough
        # The sign is left blank for the count, which stays bright while the button is dim.
        opens = button(f"open_{count.way}", box, lay, key, sign=" ", style="primary", enabled=lit)
        shared.append(opens._replace(label=words(f"lay_{count.way}")) if not count.need else opens)
    add_all, may_add = partial(laying.add_all, sitting), laying.may_add(sitting)
    laid = bool(sitting.pending) and not sitting.may_put_back
    return [
        *shared,
        button("add_all", _ADD_ALL, add_all, "i", style="primary", enabled=may_add),
        button("take_back", _TAKE_BACK, sitting.take_back, "backspace", enabled=laid),
        hint,
    ]
