"""`Game`: one hand of Okey 101."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self, cast

import numpy as np

from okey_env.engine.rules.game import UNCHANGED, BaseGame
from okey_env.engine.rules.packed import bag_counts, bags_from
from okey_env.engine.turns import HAND, NOBODY
from okey_env.okey101.checks import checked_shapes, refusal_of_action
from okey_env.okey101.deal import Deal
from okey_env.okey101.kernels.actions import ACTIONS, FIRST_TABLE_MOVE
from okey_env.okey101.kernels.board import BOARD_FIELDS, CLOSED
from okey_env.okey101.kernels.rules import RUNNING, move_exactly
from okey_env.okey101.moves import TableMove, logged_moves, read_table_move
from okey_env.okey101.outcome import Outcome, read_outcomes
from okey_env.okey101.refusals import RefusedMove, refused
from okey_env.okey101.view import ACTION_NAMES, View
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, TileError, as_integer, short_repr
from okey_env.util.files.formats import FormatError, field

_ACTION_BY_NAME = {name: action for action, name in ACTION_NAMES.items()}
_MAX_QUOTED_CHARS = 130  # An error quotes so much of a move, which is enough for a whole rack.
_COPIES = 2  # There are two tiles of each kind.


class Game(BaseGame[View, Deal]):
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    Its options are keywords: `rising=True`, `partners=True` and the house rules.

    A game knows every tile. Give players `game.view()`, never the game.
    """

    game_name = View.game_name
    loops = View.loops
    view_class = View
    deal_class = Deal
    recorded_outcome = ("winner", "scores", "pairs", "okey_finish", "elden")

    __slots__ = ()

    @classmethod
    def rehearsal(cls, view: View) -> "Game":
        """Return a game in which the mover, whose view this is, can try out the rest of a turn."""
        return cls.at(cls.rehearsal_states(view.packed))

    @classmethod
    def rehearsal_states(cls, views: Array) -> Array:
        """Return a state for each packed view of a mover, with the hidden tiles left out.

        The other racks and the stock are empty. Nothing up to the mover's discard looks at them.
        """
        states = np.zeros(len(views), cls.loops.api.STATE)
        for name, *_ in BOARD_FIELDS:
            states[name] = views[name]
        rows = np.arange(len(views))
        seats = views["seat"]
        states["racks"][rows, seats] = views["bags"][:, HAND]
        states["winner"] = NOBODY
        states["deal"][:, 0] = views["indicator"]
        held_or_unseen = bag_counts(views["bags"]).sum(axis=1)
        hidden = held_or_unseen - bag_counts(views["taken"][rows, seats])
        states["public"][:, 0] = bags_from(_COPIES - hidden)
        return states

    @property
    def rising(self) -> bool:
        return bool(self._number("rising"))

    @property
    def _indicator(self) -> int:
        return int(self._packed["deal"].item(0))

    @property
    def outcome(self) -> Outcome | None:
        if self._number("ending") == RUNNING:
            return None
        return read_outcomes(self._packed, np.zeros(1, np.int64))[0]

    @classmethod
    def outcomes(cls, states: Array, rows: Array) -> list[Any]:
        return read_outcomes(states, rows)

    @property
    def transcript(self) -> tuple[str, ...]:
        return tuple(event.text for event in self.view().history)

    # Playing

    def play(self, action: int | str) -> None:
        """Make the mover's move, or raise `RefusedMove` and change nothing."""
        try:
            super().play(action)
        except IllegalMoveError as error:
            number = as_integer(action)
            if number is None or not 0 <= number < ACTIONS:
                raise
            # The same message is raised again as a `RefusedMove`, which also names the cause.
            refusal = refusal_of_action(self.view().packed, number)
            refusal.args = error.args
            raise refusal from None

    def _play_text(self, text: str) -> None:
        view = self.view()
        try:
            move = self._read_move(view, text)
            shapes = [] if isinstance(move, int) else checked_shapes(view.packed, move)
        except RefusedMove as error:
            message = f"{error}{UNCHANGED}"
            if error.cause != "unreadable":  # That reason quotes the text already.
                quoted = short_repr(text, _MAX_QUOTED_CHARS)
                message = f"seat {self.seat} cannot play {quoted}: {message}"
            error.args = (message,)
            raise
        if isinstance(move, int):
            self.play(move)
        else:
            rows = np.array(shapes, np.int64)
            move_exactly(self.loops.lookups(), self._packed, move.verb, move.meld, rows)

    def _read_move(self, view: View, text: str) -> TableMove | int:
        """Return the table move in a text, or the action of a draw, a take or a discard."""
        move = read_table_move(text, self._indicator, self._number("meld_count"))
        if move:
            return move
        with suppress(TileError):
            return _ACTION_BY_NAME.get(text.strip().lower()) or view.discard_action(text)
        raise refused("unreadable", text=short_repr(text))

    def actions_for(self, text: str) -> list[int] | None:
        """Return the actions that make a legal move, or None if no actions have its shape."""
        move = self._read_move(self.view(), text)
        if isinstance(move, int):
            return [move]
        game = self.clone()
        actions = []
        for part in move.parts:
            part_text = move._replace(parts=[part]).to_text(self._indicator)
            action = _find_table_action(game.view(), part_text)
            if action is None:
                return None
            game.play(action)
            actions.append(action)
        return actions

    # An opening that actions have begun is not yet a move, so a record holds it as "laying".

    def to_data(self, players: Sequence[str] | None = None) -> dict[str, Any]:
        data = super().to_data(players)
        if self._number("laying") != CLOSED:
            [begun] = logged_moves(self.view().packed)[self._number("discards")]
            data["laying"] = begun.to_text(self._indicator)
        return data

    @classmethod
    def from_data(cls, data: object) -> Self:
        game = super().from_data(data)
        begun = field(cast(dict[str, Any], data), "laying", str, optional=True)
        if begun is not None:
            game._resume_opening(begun)
        return game

    def _resume_opening(self, text: str) -> None:
        with suppress(IllegalMoveError):
            for action in self.actions_for(text) or ():
                self.play(action)
        if self._number("laying") == CLOSED:
            raise FormatError(
                f'"laying" must be an opening that the mover could begin, not {short_repr(text)}'
            )


def _find_table_action(view: View, text: str) -> int | None:
    """Return the legal table action that is written as this text, or None if there is none."""
    for action in view.legal_actions:
        if action >= FIRST_TABLE_MOVE and view.text_of(action) == text:
            return action
    return None
