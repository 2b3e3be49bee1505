"""Episodes at a batch of tables: the rewards, endings and deals that all environments share."""

import logging
from collections.abc import Sequence

import numpy as np

from okey_env.core.episodes import EPISODE, EVERY_SEAT, RESET, RESTART, STEP
from okey_env.core.jit import Array
from okey_env.core.shuffling import NO_SEED
from okey_env.errors import IllegalMoveError, as_integer, brief
from okey_env.rules.deal import HIGHEST_SEED, BaseDeal
from okey_env.rules.games import BaseGames, look
from okey_env.rules.view import Views, not_an_action
from okey_env.runtime.agent import Agent
from okey_env.runtime.config import EnvConfig
from okey_env.runtime.seating import Seating

logger = logging.getLogger("okey_env")

ONLY_TABLE = np.zeros(1, np.int64)  # The rows of a batch of one.


class Episodes(Seating):
    """Each table's lead is a learner, or with no opponents every seat is.

    Between calls, a table waits for a learner or has ended. Call `seed` before anything else.
    """

    def __init__(self, size: int, opponents: Sequence[Agent], config: EnvConfig) -> None:
        tables = config.ruleset.game_class.blank_tables(size, config.variant)
        super().__init__(BaseGames.around(config.ruleset, tables), lead=0)
        self.opponents, self.config = opponents, config
        self.episodes = np.zeros(size, EPISODE)

    def seed(self, seeds: Sequence[int | None]) -> None:
        """Restart each table's run of deals. The first is `Game(seed)`'s, if a training seed."""
        rows = [row for row, seed in enumerate(seeds) if seed is not None]
        streams = [seed & HIGHEST_SEED for seed in seeds if seed is not None]
        if rows:
            self.episodes["stream"][rows], self.episodes["dealt"][rows] = streams, 0
            # Seeded by a drawn number, since a generator remembers its seed and so the deal.
            self._rng = np.random.default_rng(np.random.default_rng(streams).integers(2**63))

    def reset(
        self,
        rows: Array,
        deals: Sequence[BaseDeal | None],
        observations: Array,
        masks: Array,
        seats: Array | None = None,
    ) -> None:
        """Start some tables with the deals and seats given for them, or else with their next."""
        self._deal(rows, deals, seats)
        self._report(RESET, observations, masks)

    def restart(self, rows: Array, observations: Array, masks: Array) -> None:
        self._deal(rows, None)
        self._report(RESTART, observations, masks)

    def step(self, actions: Array, observations: Array, masks: Array) -> int:
        """Move, or deal again after an ending, and let the opponents answer. Counts the endings."""
        loops, config = self.ruleset.loops, self.config
        waiting = loops.play_learners(
            loops.lookups(), self.tables, self.episodes, self.leads, config.seat, actions
        )
        if config.dealer:
            self._replace_deals(np.flatnonzero(self.episodes["fresh"]), None)
        if waiting and self.opponents:
            self.play(self.opponents, self._rng)
        return self._report(STEP, observations, masks)

    def _deal(
        self, rows: Array, deals: Sequence[BaseDeal | None] | None, seats: Array | None = None
    ) -> None:
        loops, by_seat = self.ruleset.loops, {self.config.seat: rows}
        if seats is not None:
            by_seat = {seat: rows[seats[rows] == seat] for seat in set(seats.tolist())}
        for seat, some in by_seat.items():
            loops.deal_next(loops.lookups(), self.tables, self.episodes, self.leads, seat, some)
        if self.config.dealer or (deals and any(deals)):
            self._replace_deals(rows, deals)
        if self.opponents:
            self.play(self.opponents, self._rng)

    def _replace_deals(self, rows: Array, given: Sequence[BaseDeal | None] | None) -> None:
        loops, dealer = self.ruleset.loops, self.config.dealer
        for row in rows.tolist():
            table, deal = self.tables[row : row + 1], given[row] if given else None
            if deal is None and dealer:
                # A generator for each episode, so that a table's deals do not depend on the rest.
                deal = dealer(np.random.default_rng(table["seed"].item()))
                if not isinstance(deal, self.ruleset.deal_class):
                    raise ValueError(
                        f"deals must return a Deal of {self.ruleset.name} Okey, not {brief(deal)}"
                    )
            if deal is not None:
                table["seed"], table["deal"] = NO_SEED, deal.kinds()
                loops.deal(loops.lookups(), table)

    def _report(self, after: int, observations: Array, masks: Array) -> int:
        loops, config = self.ruleset.loops, self.config
        return loops.report(
            loops.lookups(),
            self.tables,
            self.episodes,
            self.leads,
            config.by_points,
            config.shaping,
            config.most_steps,
            after,
            observations,
            masks,
        )

    def one_action(self, action: object) -> Array:
        """One action as a batch. A masked action loses, but what is no action at all is a bug."""
        number, actions = as_integer(action), self.config.actions
        if number is None or not 0 <= number < actions:
            raise IllegalMoveError(f"{not_an_action(action, actions)}. Nothing has moved.")
        batch = np.array([number], np.int64)
        if self.config.strict:
            self.refuse_masked(batch)
        return batch

    def refuse_masked(self, actions: Array, first_table: int | None = None) -> None:
        row = self.ruleset.loops.first_masked(self.tables, self.episodes, actions)
        if row >= 0:
            reason = self.views()[row].why_illegal(actions[row])
            where = "" if first_table is None else f"at table {first_table + row}, "
            raise IllegalMoveError(f"{where}{reason}. Nothing has moved.")

    def observers(self) -> Array:
        """The seat that each table's observation is for."""
        return self.tables["seat"] if self.config.seat == EVERY_SEAT else self.leads

    def views(self) -> Views:
        return look(self.ruleset, self.tables, self.observers())

    def states(self) -> Array:
        return self.ruleset.states(self.tables, self.observers())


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
