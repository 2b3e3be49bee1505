"""`Episodes`: the rewards, endings and deals that all the environments share."""

import logging
from collections.abc import Sequence

import numpy as np

from okey_env.deal import MAX_SEED
from okey_env.engine.kernels.episodes import EPISODE, EVERY_SEAT, RESET, RESTART, STEP
from okey_env.engine.kernels.shuffling import NO_SEED
from okey_env.engine.rules.deal import BaseDeal
from okey_env.engine.rules.view import Views, not_an_action
from okey_env.engine.runtime.agent import Agent
from okey_env.engine.runtime.config import Dealer, EnvConfig
from okey_env.engine.runtime.games import make_views
from okey_env.engine.runtime.seating import Seating
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, as_integer, short_repr

logger = logging.getLogger("okey_env")

ONLY_ROW = np.zeros(1, np.int64)  # The rows of a batch of one.


class Episodes(Seating):
    """A batch of running episodes. The learner sits at each game's lead, or else at every seat.

    Between calls, each game waits for a learner or has ended. Call `seed` before anything else.
    Methods that take `observations` and `masks` write into them.
    """

    def __init__(self, size: int, opponents: Sequence[Agent], config: EnvConfig) -> None:
        states = config.ruleset.game_class.blank_states(size, config.variant)
        super().__init__(config.ruleset, states, lead=0)
        self.opponents = opponents
        self.config = config
        self.episodes = np.zeros(size, EPISODE)

    def seed(self, seeds: Sequence[int | None]) -> None:
        """Restart the series of deals of each row that is given a seed.

        The first deal is that of `Game(seed)`, if the seed is a training seed.
        """
        rows = [row for row, seed in enumerate(seeds) if seed is not None]
        streams = [seed & MAX_SEED for seed in seeds if seed is not None]
        if rows:
            self.episodes["stream"][rows] = streams
            self.episodes["dealt"][rows] = 0
            # The opponents get this generator, and a generator remembers its seed. So it is seeded
            # by a drawn number, from which they cannot work out the deal.
            self._rng = np.random.default_rng(np.random.default_rng(streams).integers(2**63))

    def reset(
        self,
        rows: Array,
        deals: Sequence[BaseDeal | None],
        observations: Array,
        masks: Array,
        seats: Array | None = None,
    ) -> None:
        """Start some rows anew, with any deals and seats given for them, and report all rows."""
        self._deal(rows, deals, seats)
        self._report(RESET, observations, masks)

    def restart(self, rows: Array, observations: Array, masks: Array) -> None:
        """Start the next episode at some rows, and report only those."""
        self._deal(rows, None)
        self._report(RESTART, observations, masks)

    def step(self, actions: Array, observations: Array, masks: Array) -> int:
        """Move, or deal again after an ending, and let the opponents answer.

        Returns how many episodes ended.
        """
        loops = self.ruleset.loops
        others_must_move = loops.play_learners(
            loops.lookups(), self.packed, self.episodes, self.leads, self.config.seat, actions
        )
        if self.config.dealer:
            self._replace_deals(np.flatnonzero(self.episodes["fresh"]), None)
        if others_must_move and self.opponents:
            self.play(self.opponents, self._rng)
        return self._report(STEP, observations, masks)

    def _deal(
        self, rows: Array, deals: Sequence[BaseDeal | None] | None, seats: Array | None = None
    ) -> None:
        """Deal at some rows, and let the opponents play until a learner is to move."""
        loops = self.ruleset.loops
        rows_by_seat = {self.config.seat: rows}
        if seats is not None:
            rows_by_seat = {seat: rows[seats[rows] == seat] for seat in set(seats.tolist())}
        for seat, some in rows_by_seat.items():
            loops.deal_next(loops.lookups(), self.packed, self.episodes, self.leads, seat, some)
        if self.config.dealer or (deals and any(deals)):
            self._replace_deals(rows, deals)
        if self.opponents:
            self.play(self.opponents, self._rng)

    def _replace_deals(self, rows: Array, given: Sequence[BaseDeal | None] | None) -> None:
        """Put the given deals, or else the dealer's, in place of the shuffled ones at some rows."""
        loops = self.ruleset.loops
        for row in rows.tolist():
            state = self.packed[row : row + 1]
            deal = given[row] if given else None
            if deal is None and self.config.dealer:
                deal = self._ask_dealer(self.config.dealer, state["seed"].item())
            if deal is not None:
                state["seed"] = NO_SEED
                state["deal"] = deal.kinds()
                loops.deal(loops.lookups(), state)

    def _ask_dealer(self, dealer: Dealer, seed: int) -> BaseDeal:
        # Each episode has its own generator, so that one row's deals do not depend on the others.
        deal = dealer(np.random.default_rng(seed))
        if not isinstance(deal, self.ruleset.deal_class):
            raise ValueError(
                f"deals must return a Deal of {self.ruleset.name} Okey, not {short_repr(deal)}"
            )
        return deal

    def _report(self, occasion: int, observations: Array, masks: Array) -> int:
        """Write the outputs after a STEP, RESTART or RESET, and return how many episodes ended."""
        loops = self.ruleset.loops
        config = self.config
        return loops.report(
            loops.lookups(),
            self.packed,
            self.episodes,
            self.leads,
            config.by_points,
            config.shaping,
            config.max_steps,
            occasion,
            observations,
            masks,
        )

    def one_action(self, action: object) -> Array:
        """Return one action as a batch, or raise `IllegalMoveError` if it is no action at all."""
        number = as_integer(action)
        action_count = self.config.actions
        if number is None or not 0 <= number < action_count:
            raise IllegalMoveError(f"{not_an_action(action, action_count)}. Nothing has moved.")
        batch = np.array([number], np.int64)
        if self.config.strict:
            self.refuse_masked(batch)
        return batch

    def refuse_masked(self, actions: Array, first_env_index: int | None = None) -> None:
        """Raise `IllegalMoveError` at the first masked action. In a batch, the error names it."""
        row = self.ruleset.loops.first_masked(self.packed, self.episodes, actions)
        if row >= 0:
            reason = self.views()[row].why_illegal(actions[row])
            where = "" if first_env_index is None else f"at table {first_env_index + row}, "
            raise IllegalMoveError(f"{where}{reason}. Nothing has moved.")

    def observers(self) -> Array:
        """Return the seat that each row's observation is for."""
        return self.packed["seat"] if self.config.seat == EVERY_SEAT else self.leads

    def views(self) -> Views:
        return make_views(self.ruleset, self.packed, self.observers())

    def states(self) -> Array:
        """Return every tile of each game, encoded for a critic."""
        return self.ruleset.encode_states(self.packed, self.observers())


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
