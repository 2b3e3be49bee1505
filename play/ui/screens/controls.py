"""This module makes the buttons with which the player moves."""

from collections.abc import Callable
from functools import partial

from play.assets.wording import Words
from play.session.controller import Controller
from play.session.hints import Hints
from play.session.targets import STOCK
from play.table.buttons import Button
from play.table.layout import OWN_CHAIR


def controls(
    words: Words,
    controller: Controller,
    hints: Hints,
    show_result: Callable[[], None],
    assisted: bool,
) -> list[Button]:
    """Return the buttons for moves. Their actions may raise `RefusedError`."""
    session = controller.session
    hint = None
    if assisted:  # The game moves this button to its own place for it.
        hint = Button("hint", controller.layout.main_button, words("hint"), hints.ask, keys=("h",))
        hint = hint._replace(enabled=session.chair_to_move == OWN_CHAIR)
    return [
        _main_button(words, controller, show_result),
        *_sort_buttons(words, controller),
        *(hints.applied_to(button) for button in session.controls(words, hint, assisted)),
    ]


def _main_button(words: Words, controller: Controller, show_result: Callable[[], None]) -> Button:
    session = controller.session
    box = controller.layout.main_button
    if session.over:
        return Button("result", box, words("result"), show_result, "primary", ("return",))
    if session.may_put_back:
        return Button("put_back", box, words("put_back"), session.put_back)
    draw = partial(controller.pick_up, STOCK)
    return Button("draw", box, words("draw"), draw, "primary", ("d",), enabled=session.may_draw)


def _sort_buttons(words: Words, controller: Controller) -> list[Button]:
    boxes = controller.layout.side_buttons
    sort = controller.session.sort
    melds = Button("sort_melds", boxes.upper_left, words("sort_melds"), partial(sort, "melds"))
    pairs = Button("sort_pairs", boxes.lower_left, words("sort_pairs"), partial(sort, "pairs"))
    return [
        melds._replace(keys=("s",), tiles=("R1", "R2", "R3")),
        pairs._replace(keys=("p",), tiles=("B7", "B7")),
    ]
