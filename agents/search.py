"""`search`: tests another agent's moves by rollouts, and overrules them only on evidence."""

from functools import partial, reduce
from math import log, sqrt
from operator import add
from typing import Literal

import numpy as np

from agents.beliefs import sample_worlds
from agents.networks.agent import TrainedAgent
from agents.rollouts import Estimate, Leaf, Move, Rollouts, Sampler, complete_turn, roll_out
from agents.trained import expert
from okey_env import Agent, Views, make_agent
from okey_env.engine.rules.view import BaseView
from okey_env.engine.runtime.agent import AgentSpec, AgentSpecs, ask, make_agents
from okey_env.engine.runtime.games import BaseGames, SeedLike
from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.util.errors import checked_integer, short_repr

DEFAULT_ROLLOUTS = 2000
MAX_ROLLOUTS = 10_000_000

# Each rival of the base agent's move has a *prior*: the log-odds against its being better.
_MAX_CANDIDATES = 4  # From a base agent that ranks its moves, its own move included.
_MAX_PRIOR = 4.0  # A rival with a higher prior is not worth its rollouts.
_EVIDENCE_NEEDED = 1.0  # The log-odds by which a rival must end up ahead, to be played.

_USUAL_ROUNDS = 4
_MIN_ROUND_ROLLOUTS = 200  # Fewer are not worth the overhead of a call.
_MAX_ROUND_ROLLOUTS = 4000  # This bounds the memory.
_MIN_WORLDS = 8  # With fewer, a standard error says little.


class SearchAgent(Agent):
    """Spends at most `rollouts` on a decision, and searches at most three decisions in a turn.

    Those are drawing or taking, the move after that, and the discard.

    Args:
        worlds: `worlds(view, count, rng)` guesses the hidden tiles, as a `Games`.
        players: Who sits at the table, for the sampler and the rollouts: one, or four by seat.
        leaf: `leaf(views)` values the searcher's next choice, and ends a rollout there. With None
            rollouts go to the end of the hand. "expert" is that agent's value, if it has one.
    """

    def __init__(
        self,
        game: str = "classic",
        base: AgentSpec = "expert",
        rollouts: int = DEFAULT_ROLLOUTS,
        worlds: Sampler = sample_worlds,
        players: AgentSpecs = "hard",
        leaf: Leaf | Literal["expert"] | None = "expert",
    ) -> None:
        self.game = get_ruleset(game).name
        self.rollouts = checked_integer("rollouts", rollouts, 0, MAX_ROLLOUTS)
        if not callable(worlds):
            raise ValueError(
                f"worlds must be a function like sample_worlds, not {short_repr(worlds)}"
            )
        if not (callable(leaf) or leaf is None or (isinstance(leaf, str) and leaf == "expert")):
            raise ValueError(
                f"leaf must be a function of views, 'expert' or None, not {short_repr(leaf)}"
            )
        self.base = make_agent(base, game)
        self.players = make_agents(players, SEATS, game)
        is_ours = worlds is sample_worlds  # A sampler of the user's own takes no players.
        self.worlds = partial(sample_worlds, players=self.players) if is_ours else worlds
        self.leaf = expert(self.game).values if isinstance(leaf, str) else leaf

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self.base, views, rng)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            actions[row] = self._search(views[row], int(actions[row]), rng)
        return actions

    def values(self, view: BaseView, rng: SeedLike = None) -> dict[int, Estimate]:
        """Return the mean payoff of each action that the search weighs, the base agent's first.

        The actions share the budget evenly, on the same worlds. Each has at least two rollouts.
        """
        rng = np.random.default_rng(rng)
        actions = self._priors(view, self.base.choose(view, rng))
        turns: list[Move] = [complete_turn(view, action, self.base, rng) for action in actions]
        worlds = max(2, self.rollouts // len(turns))
        batch_size = _MAX_ROUND_ROLLOUTS // len(turns) + 1
        batches = (
            self._roll_out(view, turns, min(batch_size, worlds - done), rng)
            for done in range(0, worlds, batch_size)
        )
        found = reduce(add, batches)
        errors = found.payoffs.std(axis=1, ddof=1) / sqrt(found.worlds)
        return dict(zip(actions, map(Estimate, found.means.tolist(), errors.tolist()), strict=True))

    def _search(self, view: BaseView, base_action: int, rng: np.random.Generator) -> int:
        """Return the base agent's action, unless a rival proves better."""
        priors = self._priors(view, base_action)
        if len(priors) == 1:
            return base_action
        first_actions: dict[Move, int] = {
            complete_turn(view, action, self.base, rng): action for action in priors
        }
        turn_priors = {turn: priors[action] for turn, action in first_actions.items()}
        return first_actions[self._successive_halving(view, turn_priors, rng)]

    def _priors(self, view: BaseView, base_action: int) -> dict[int, float]:
        """Return the prior of each action that is worth weighing, the base agent's first."""
        rivals = [action for action in view.legal_actions if action != base_action]
        if view.has_played_to_table:  # Of the rest of such a turn, only the discard is searched.
            is_discarding = base_action < KINDS
            rivals = [action for action in rivals if is_discarding and action < KINDS]
        if not rivals or not isinstance(self.base, TrainedAgent):
            return {base_action: 0.0} | {action: log(len(rivals)) for action in rivals}
        logits = self.base.logits(Views.of([view]))[0]
        priors = {
            action: float(logits[base_action] - logits[action]) for action in [base_action, *rivals]
        }
        shortlist = sorted(priors, key=lambda action: priors[action])[:_MAX_CANDIDATES]
        return {action: priors[action] for action in shortlist if priors[action] < _MAX_PRIOR}

    def _successive_halving(
        self, view: BaseView, priors: dict[Move, float], rng: np.random.Generator
    ) -> Move:
        """Spend the budget in rounds, dropping the rivals that fall behind, and pick a turn."""
        turns = list(priors)
        base_turn = turns[0]
        budget = self.rollouts
        found: Rollouts | None = None
        for rounds_left in range(_round_count(budget), 0, -1):
            worlds = budget // rounds_left // len(turns)
            if len(turns) == 1 or worlds < _MIN_WORLDS:
                break
            budget -= worlds * len(turns)
            more = self._roll_out(view, turns, worlds, rng)
            found = more if found is None else found.only(turns) + more
            turns = [base_turn, *_surviving_rivals(found, base_turn)]
        if found is None:
            return base_turn
        for rival in turns[1:]:
            gain = found.gain(rival, over=base_turn)
            # A gain of z standard errors supplies log-odds of z² / 2.
            if gain.mean > gain.error * sqrt(2 * (priors[rival] + _EVIDENCE_NEEDED)):
                return rival
        return base_turn

    def _roll_out(
        self, view: BaseView, turns: list[Move], count: int, rng: np.random.Generator
    ) -> Rollouts:
        worlds = self.worlds(view, count, rng)
        if not isinstance(worlds, BaseGames) or len(worlds) != count:
            raise ValueError(
                f"worlds must return a Games of {count} hands, not {short_repr(worlds)}"
            )
        return roll_out(view, turns, worlds, rng, self.players, leaf=self.leaf)


def _round_count(budget: int) -> int:
    """Return the usual number of rounds, unless that would make each too small or too large."""
    rounds = min(_USUAL_ROUNDS, budget // _MIN_ROUND_ROLLOUTS)
    return max(rounds, budget // _MAX_ROUND_ROLLOUTS + 1)


def _surviving_rivals(found: Rollouts, base_turn: Move) -> list[Move]:
    """Return the better half of the rivals, best first, less any a standard error behind."""
    gains = {turn: found.gain(turn, over=base_turn) for turn in found.moves if turn != base_turn}
    hopeful = [turn for turn, gain in gains.items() if gain.mean + gain.error > 0]
    hopeful.sort(key=lambda turn: -gains[turn].mean)
    return hopeful[: len(gains) // 2 + 1]
