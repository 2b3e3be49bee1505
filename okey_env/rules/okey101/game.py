"""`Game`: one hand of Okey 101."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.okey101.actions import ACTIONS, FIRST_TABLE_MOVE
from okey_env.core.okey101.board import BOARD_FIELDS
from okey_env.core.okey101.scores import SHEET, explain_scores
from okey_env.core.okey101.table import (
    ALL_PAIRS,
    FINISHED,
    FORFEITED,
    RUNNING,
    STOCK_OUT,
    move_exactly,
)
from okey_env.core.turns import HAND, NOBODY, SEATS, TAKEN
from okey_env.errors import IllegalMoveError, TileError, as_integer, brief
from okey_env.rules.game import UNCHANGED, BaseGame, BaseOutcome
from okey_env.rules.notation import kind_names, members
from okey_env.rules.okey101.checks import checked_shapes
from okey_env.rules.okey101.deal import Deal
from okey_env.rules.okey101.moves import TableMove, read_table_move
from okey_env.rules.okey101.refusals import RefusedMove, refused
from okey_env.rules.okey101.view import FORMS, MOVE_NAMES, Form, View, beyond_discards
from okey_env.rules.packed import bag_counts, bags_from

_ENDINGS = {FINISHED: "finish", STOCK_OUT: "stock", ALL_PAIRS: "pairs", FORFEITED: "forfeit"}
_ACTION_OF = {name: action for action, name in MOVE_NAMES.items()}


@dataclass(frozen=True)
class Outcome(BaseOutcome):
    """How a hand ended. Tuples go by seat, and each score is `base * factor + penalties`.

    Attributes:
        ending: "finish", "stock" (it ran out) or "pairs" (all four opened with pairs). An
            environment's hand can also end in a "forfeit", which scores at least 404 against 0.
        base: -101 for the winner, `unopened` for a seat that is not open, else its rack, which
            counts double for an opener of pairs; 0 for the winner's partner, and after "pairs".
        factor: 1, doubled for each of `okey_finish`, `pairs` and `elden`.
        fined: The seat and tile of each discard that cost a penalty.
    """

    winner: int | None
    scores: tuple[int, ...]
    ending: str
    base: tuple[int, ...]
    factor: int
    okey_finish: bool
    pairs: bool
    elden: bool
    opened: tuple[Form | None, ...]
    penalties: tuple[int, ...]
    fined: tuple[tuple[int, str], ...]
    truncated: bool = False

    @property
    def feeding_fines(self) -> tuple[int, ...]:
        """The part of each seat's penalties that is for a discard which opened the next seat."""
        return beyond_discards(self.penalties, [seat for seat, _ in self.fined])


class Game(BaseGame[View, Deal]):
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    A game knows every tile. Give players `game.view()`, never the game.
    """

    rules, loops, view_class, deal_class = View.rules, View.loops, View, Deal
    recorded_outcome = ("winner", "scores", "pairs", "okey_finish", "elden")

    __slots__ = ()

    def __init__(
        self,
        seed: int | None = None,
        deal: Deal | None = None,
        *,
        rising: bool = False,
        partners: bool = False,
        **house_rules: Any,
    ) -> None:
        super().__init__(seed, deal, partners=partners, rising=rising, **house_rules)

    @classmethod
    def boards(cls, views: Array) -> Array:
        """Tables with only what movers' packed views show: other racks and the stock are empty.

        Nothing before the mover's discard looks at those, so its turn can be rehearsed on one.
        """
        tables = np.zeros(len(views), cls.loops.api.TABLE)
        for name, *_ in BOARD_FIELDS:
            tables[name] = views[name]
        rows, seats = np.arange(len(views)), views["seat"]
        tables["racks"][rows, seats] = views["bags"][:, HAND]
        tables["winner"], tables["deal"][:, 0] = NOBODY, views["indicator"]
        hidden = bag_counts(views["bags"]).sum(axis=1) - bag_counts(views["taken"][rows, seats])
        tables["public"][:, 0] = bags_from(2 - hidden)
        return tables

    @classmethod
    def rehearsal(cls, view: View) -> "Game":
        """A game in which the seat whose view this is can try out the rest of its turn."""
        return cls.at(cls.boards(view.packed))

    @property
    def rising(self) -> bool:
        return bool(self._number("rising"))

    @property
    def outcome(self) -> Outcome | None:
        if self._number("ending") == RUNNING:
            return None
        outcome: Outcome = self.outcomes(self._tables, np.zeros(1, np.int64))[0]
        return outcome

    @classmethod
    def outcomes(cls, tables: Array, rows: Array) -> list[Any]:
        sheets = np.zeros(len(rows), SHEET)
        explain_scores(tables, np.array(rows, np.int64), sheets)
        indicators = tables["deal"][rows, 0].tolist()
        columns = (
            (None if seat == NOBODY else seat for seat in tables["winner"][rows].tolist()),
            map(tuple, sheets["scores"].tolist()),
            map(_ENDINGS.get, tables["ending"][rows].tolist()),
            map(tuple, sheets["base"].tolist()),
            *(sheets[name].tolist() for name in ("factor", "okey_finish", "pairs", "elden")),
            (tuple(map(FORMS.get, forms)) for forms in tables["opened"][rows].tolist()),
            map(tuple, tables["penalties"][rows].tolist()),
            map(_fined_discards, tables["fined"][rows], tables["history"][rows], indicators),
        )
        return list(map(Outcome, *columns))

    @property
    def transcript(self) -> tuple[str, ...]:
        return tuple(event.text for event in self.view().history)

    def play(self, action: int | str) -> None:
        try:
            super().play(action)
        except IllegalMoveError as error:
            number = as_integer(action)
            if number is None or not 0 <= number < ACTIONS:
                raise
            refusal = self.view().refusal(number)
            refusal.args = error.args
            raise refusal from None

    def _play_text(self, text: str) -> None:
        view = self.view()
        try:
            move = self._read(view, text)
            shapes = [] if isinstance(move, int) else checked_shapes(view.packed, move)
        except RefusedMove as error:
            about = f"seat {self.seat} cannot play {brief(text, 130)}: "
            error.args = (f"{'' if error.cause == 'unreadable' else about}{error}{UNCHANGED}",)
            raise
        if isinstance(move, int):
            self.play(move)
        else:
            melds = np.array(shapes, np.int64)
            move_exactly(self.loops.lookups(), self._tables, move.verb, move.meld, melds)

    def _read(self, view: View, text: str) -> TableMove | int:
        indicator = int(self._tables["deal"].item(0))
        if move := read_table_move(text, indicator, self._number("meld_count")):
            return move
        with suppress(TileError):
            return _ACTION_OF.get(text.strip().lower()) or view.discard_action(text)
        raise refused("unreadable", text=brief(text))

    def actions_for(self, text: str) -> list[int] | None:
        """The actions that make a legal move, or None for one of a shape that they lack."""
        move, game = self._read(self.view(), text), self.clone()
        if isinstance(move, int):
            return [move]
        indicator, actions = int(self._tables["deal"].item(0)), []
        for part in move.parts:
            view, wanted = game.view(), move._replace(parts=[part]).written(indicator)
            table_moves = (action for action in view.legal_actions if action >= FIRST_TABLE_MOVE)
            action = next((each for each in table_moves if view.text_of(each) == wanted), None)
            if action is None:
                return None
            game.play(action)
            actions.append(action)
        return actions


def _fined_discards(turns: Array, history: Array, indicator: int) -> tuple[tuple[int, str], ...]:
    names, fined = kind_names(indicator), members(int.from_bytes(turns.tobytes(), "little"))
    return tuple([(turn % SEATS, names[history.item(turn) % TAKEN]) for turn in fined])
