"""How a hand of Okey 101 ended, and what each seat scored."""

from dataclasses import dataclass

import numpy as np

from okey_env.engine.rules.game import BaseOutcome
from okey_env.engine.rules.notation import kind_names
from okey_env.engine.turns import NOBODY, SEATS, TAKEN
from okey_env.okey101.kernels.rules import ALL_PAIRS, FINISHED, FORFEITED, STOCK_OUT
from okey_env.okey101.kernels.scores import SCORE_SHEET, fill_score_sheets
from okey_env.okey101.view import FORM_NAMES, Form, feeding_fines_in, fined_turns
from okey_env.util.arrays import Array

_ENDING_NAMES = {FINISHED: "finish", STOCK_OUT: "stock", ALL_PAIRS: "pairs", FORFEITED: "forfeit"}


@dataclass(frozen=True)
class Outcome(BaseOutcome):
    """How a hand ended. Tuples go by seat, and each score is `base * factor + penalties`.

    Attributes:
        ending: "finish", "stock" (the stock ran out) or "pairs" (all four opened with pairs). An
            environment's hand can also end in a "forfeit", which scores at least 404 against 0.
        base: -101 for the winner, `unopened` for a seat that is not open, and otherwise its rack,
            which counts double for an opener of pairs. It is 0 for the winner's partner, and for
            every seat after the ending "pairs".
        factor: 1, doubled for each of `okey_finish`, `pairs` and `elden`.
        fined: The seat and the tile of each discard that cost a penalty.
        truncated: Whether the hand was cut short, as a classic hand can be. In 101 it never is.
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
        """For each seat, the part of its penalties for a discard that opened the next seat."""
        return feeding_fines_in(self.penalties, [seat for seat, _ in self.fined])


def read_outcomes(states: Array, rows: Array) -> list[Outcome]:
    """Return the outcomes of the ended states in these rows.

    A batch of environments ends many hands in a step, so each field is read for all rows at once.
    """
    sheets = np.zeros(len(rows), SCORE_SHEET)
    fill_score_sheets(states, np.array(rows, np.int64), sheets)
    indicators = states["deal"][rows, 0].tolist()
    columns = {  # In the order of the fields of `Outcome`.
        "winner": [None if seat == NOBODY else seat for seat in states["winner"][rows].tolist()],
        "scores": map(tuple, sheets["scores"].tolist()),
        "ending": [_ENDING_NAMES[ending] for ending in states["ending"][rows].tolist()],
        "base": map(tuple, sheets["base"].tolist()),
        "factor": sheets["factor"].tolist(),
        "okey_finish": sheets["okey_finish"].tolist(),
        "pairs": sheets["pairs"].tolist(),
        "elden": sheets["elden"].tolist(),
        "opened": [tuple(map(FORM_NAMES.get, forms)) for forms in states["opened"][rows].tolist()],
        "penalties": map(tuple, states["penalties"][rows].tolist()),
        "fined": map(_fined_discards, states["fined"][rows], states["history"][rows], indicators),
    }
    return list(map(Outcome, *columns.values()))


def _fined_discards(fined: Array, history: Array, indicator: int) -> tuple[tuple[int, str], ...]:
    names = kind_names(indicator)
    return tuple([(turn % SEATS, names[history.item(turn) % TAKEN]) for turn in fined_turns(fined)])
