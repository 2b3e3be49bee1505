"""Episodes at a room of tables: the part that all the environments share."""

import logging
from collections.abc import Sequence

import numpy as np

from okey_env.core.classic.view import blank_sights
from okey_env.core.episode import (
    deal_ended,
    first_masked,
    look_from_chairs,
    play_learners,
    report,
    standing_at,
)
from okey_env.core.jit import Array
from okey_env.core.solver.lookup import lookups
from okey_env.deal import HIGHEST_SEED, Deal, dealt_table
from okey_env.errors import IllegalMoveError
from okey_env.rules.classic.view import View, why_illegal
from okey_env.running.agent import Agent
from okey_env.running.options import Options
from okey_env.running.seating import Room

logger = logging.getLogger("okey_env")


class Episodes(Room):
    """Each chair holds a learner. Between calls, every table waits for it or has ended."""

    def __init__(self, size: int, opponents: Sequence[Agent], options: Options) -> None:
        super().__init__(size)
        self.opponents, self.options = opponents, options
        self.seed(np.random.default_rng().integers(HIGHEST_SEED, size=size).tolist())

    def seed(self, seeds: Sequence[int | None]) -> None:
        """Restart each table's run of deals. The first is `Game(seed)`'s, if a training seed."""
        rows = [row for row, seed in enumerate(seeds) if seed is not None]
        streams = [seed & HIGHEST_SEED for seed in seeds if seed is not None]
        if rows:
            self.chairs["stream"][rows], self.chairs["episodes"][rows] = streams, 0
            # Seeded by a drawn number, since a generator remembers its seed and so the deal.
            self._rng = np.random.default_rng(np.random.default_rng(streams).integers(2**63))

    def deal(self, deals: Sequence[Deal | None]) -> None:
        """Start every table on the deal given for it, or else on its next one."""
        self.chairs["terminated"] = 1
        deal_ended(lookups(), self.tables, self.chairs, self.options.seat)
        for row, deal in enumerate(deals):
            if deal is not None:
                self.tables[row], self.chairs["seed"][row] = dealt_table(deal)[0], -1

    def move(self, actions: Array) -> bool:
        """Play int64 actions, or deal again after an ending. Says if an opponent is to move."""
        return play_learners(lookups(), self.tables, self.chairs, actions, self.options.seat)

    def reset(self, deals: Sequence[Deal | None], observations: Array, masks: Array) -> None:
        self.deal(deals)
        self.play(self.opponents, self._rng)
        self._report(True, observations, masks)

    def step(self, actions: Array, observations: Array, masks: Array) -> int:
        """Move, and let the opponents answer. Returns how many episodes end."""
        if self.move(actions):
            self.play(self.opponents, self._rng)
        return self._report(False, observations, masks)

    def restart_ended(self, observations: Array, masks: Array) -> None:
        deal_ended(lookups(), self.tables, self.chairs, self.options.seat)
        self.play(self.opponents, self._rng)
        self._report(True, observations, masks)

    def _report(self, only_fresh: bool, observations: Array, masks: Array) -> int:
        by_points, shaping = self.options.by_points, self.options.shaping
        return report(
            lookups(), self.tables, self.chairs, by_points, shaping, only_fresh, observations, masks
        )

    def refuse_masked(self, actions: Array, first_table: int | None = None) -> None:
        row = first_masked(self.tables, self.chairs, actions)
        if row >= 0:
            reason = why_illegal(self.view(row), actions[row])
            where = "" if first_table is None else f"at table {first_table + row}, "
            raise IllegalMoveError(f"{where}{reason}. Nothing has moved.")

    def sights(self) -> Array:
        sights = blank_sights(len(self.tables))
        look_from_chairs(self.tables, self.chairs, sights)
        return sights

    def view(self, row: int) -> View:
        return self.game(row).view(int(self.chairs["seat"][row]))

    def standing(self, seat: int) -> float:
        """Any seat's payoff or potential at the first table."""
        by_points, shaping = self.options.by_points, self.options.shaping
        return standing_at(lookups(), self.tables, self.chairs, seat, by_points, shaping)

    def won(self) -> Array:
        won: Array = self.tables["winner"] == self.chairs["seat"]
        return won


class MaskAdvice:
    """Explains masking the first time that an environment is given a masked action."""

    def __init__(self) -> None:
        self._given = False

    def give(self) -> None:
        if not self._given:
            self._given = True
            logger.warning(
                "A masked action ended the episode as a loss. Choose among the actions marked 1 in "
                "info['action_mask'], or pass strict=True to get an error."
            )
