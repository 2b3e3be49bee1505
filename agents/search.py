"""`search`: an agent that checks another's moves by rollouts, and leaves them only on evidence."""

from functools import reduce
from math import log, sqrt
from operator import add
from typing import Literal

import numpy as np

from agents.beliefs import sample_worlds
from agents.rollouts import Estimate, Leaf, Move, Rollouts, Sampler, completed, roll_out
from agents.trained import TrainedAgent, expert
from okey_env import Agent, Games, Views, make_agent
from okey_env.constants import KINDS, SEATS, Array
from okey_env.errors import brief, checked_integer
from okey_env.rules.games import SeedLike
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.view import BaseView
from okey_env.runtime.agent import AgentSpec, AgentSpecs, ask, make_agents

ROLLOUTS = 2000
MOST_ROLLOUTS = 10_000_000
_SHORTLIST = 4  # Of a base agent that ranks its moves.
_HOPELESS = 4.0  # Log-odds against a move at which it is not worth its rollouts.
_EVIDENCE = 1.0  # Log-odds by which a move must end up ahead of the base agent's.
_ROUNDS = 4
_SMALLEST_ROUND, _LARGEST_ROUND = 200, 4000  # Rollouts: to be worth a call, and to fit in memory.
_FEWEST_WORLDS = 8  # With fewer, a standard error says little.


class SearchAgent(Agent):
    """Spends at most `rollouts` on a decision, and searches at most three decisions in a turn.

    Those are drawing or taking, the move after that, and the discard.

    Args:
        worlds: `worlds(view, count, rng)` guesses the hidden tiles, as a `Games`.
        players: Who plays the rollouts: one agent, or four by seat.
        leaf: `leaf(views)` values the searcher's next choice, and ends a rollout there. With None
            rollouts go to the end of the hand. "expert" is that agent's value, if it has one.
    """

    def __init__(
        self,
        game: str = "classic",
        base: AgentSpec = "expert",
        rollouts: int = ROLLOUTS,
        worlds: Sampler = sample_worlds,
        players: AgentSpecs = "hard",
        leaf: Leaf | Literal["expert"] | None = "expert",
    ) -> None:
        self.game = get_ruleset(game).name
        self.rollouts = checked_integer("rollouts", rollouts, 0, MOST_ROLLOUTS)
        if not callable(worlds):
            raise ValueError(f"worlds must be a function like sample_worlds, not {brief(worlds)}")
        if not (callable(leaf) or leaf is None or (isinstance(leaf, str) and leaf == "expert")):
            raise ValueError(
                f"leaf must be a function of views, 'expert' or None, not {brief(leaf)}"
            )
        self.base, self.players = make_agent(base, game), make_agents(players, SEATS, game)
        self.worlds, self.leaf = worlds, expert(self.game).values if isinstance(leaf, str) else leaf

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self.base, views, rng)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            view = views[row]
            doubts = self._candidates(view, int(actions[row]))
            if len(doubts) > 1:
                lines = {completed(view, a, self.base, rng): doubt for a, doubt in doubts.items()}
                actions[row] = list(doubts)[list(lines).index(self._race(view, lines, rng))]
        return actions

    def values(self, view: BaseView, rng: SeedLike = None) -> dict[int, Estimate]:
        """The mean payoff of each action that it would weigh, the base agent's first.

        They share the budget evenly, on the same worlds. Each has at least two rollouts.
        """
        rng = np.random.default_rng(rng)
        actions = self._candidates(view, self.base.choose(view, rng))
        lines = [completed(view, action, self.base, rng) for action in actions]
        share, most = max(2, self.rollouts // len(lines)), _LARGEST_ROUND // len(lines) + 1
        counts = (min(most, share - done) for done in range(0, share, most))
        found = reduce(add, (self._roll_out(view, lines, count, rng) for count in counts))
        errors = found.payoffs.std(axis=1, ddof=1) / sqrt(found.worlds)
        return dict(zip(actions, map(Estimate, found.means.tolist(), errors.tolist()), strict=True))

    def _roll_out(
        self, view: BaseView, lines: list[Move], count: int, rng: np.random.Generator
    ) -> Rollouts:
        worlds = self.worlds(view, count, rng)
        if not isinstance(worlds, Games) or len(worlds) != count:
            raise ValueError(f"worlds must return a Games of {count} hands, not {brief(worlds)}")
        return roll_out(view, lines, worlds, rng, self.players, None, self.leaf)

    def _candidates(self, view: BaseView, usual: int) -> dict[int, float]:
        """The base agent's action, then its rivals. With each, the log-odds against it so far."""
        rivals = [action for action in view.legal_actions if action != usual]
        if view.has_played_to_table:
            rivals = [action for action in rivals if max(action, usual) < KINDS]
        if not rivals or not isinstance(self.base, TrainedAgent):
            return {usual: 0.0} | {action: log(len(rivals)) for action in rivals}
        logits = self.base.logits(Views.of([view]))[0]
        doubts = {action: float(logits[usual] - logits[action]) for action in [usual, *rivals]}
        shortlist = sorted(doubts, key=doubts.__getitem__)[:_SHORTLIST]
        return {action: doubts[action] for action in shortlist if doubts[action] < _HOPELESS}

    def _race(self, view: BaseView, doubts: dict[Move, float], rng: np.random.Generator) -> Move:
        """Spend the budget in rounds, each without the lines that have fallen behind."""
        lines, budget = list(doubts), self.rollouts
        usual, found = lines[0], None
        rounds = max(budget // _LARGEST_ROUND + 1, min(_ROUNDS, budget // _SMALLEST_ROUND))
        for rounds_left in range(rounds, 0, -1):
            worlds = budget // rounds_left // len(lines)
            if len(lines) == 1 or worlds < _FEWEST_WORLDS:
                break
            budget -= worlds * len(lines)
            more = self._roll_out(view, lines, worlds, rng)
            found = more if found is None else found.only(lines) + more
            lines = _still_in(found, usual)
        if found is None:
            return usual
        for line in lines[1:]:
            gain = found.gain(line, over=usual)
            # Half the square of a gain, in standard errors, is the log-odds that it supplies.
            if gain.mean > gain.error * sqrt(2 * (doubts[line] + _EVIDENCE)):
                return line
        return usual


def _still_in(found: Rollouts, usual: Move) -> list[Move]:
    """The usual line, and the better half of those within a standard error of it or ahead."""
    gains = {line: found.gain(line, over=usual) for line in found.moves if line != usual}
    hopeful = [line for line, gain in gains.items() if gain.mean + gain.error > 0]
    hopeful.sort(key=lambda line: -gains[line].mean)
    return [usual, *hopeful[: len(gains) // 2 + 1]]
