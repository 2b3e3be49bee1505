"""`search`: an agent that checks another's moves by rollouts, and leaves them only on evidence."""

from math import log, sqrt
from typing import Any

import numpy as np

from agents.rollouts import Move, Rollouts, roll_out
from agents.trained import TrainedAgent
from okey_env import DRAW, Agent, Games, Views, make_agent
from okey_env.constants import KINDS, Array
from okey_env.errors import checked_integer
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.view import BaseView
from okey_env.runtime.agent import AgentSpec, ask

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

    Those are drawing or taking, the move after that, and the discard. `hard` plays the rollouts.
    """

    def __init__(
        self, game: str = "classic", base: AgentSpec = "expert", rollouts: int = ROLLOUTS
    ) -> None:
        self.game = get_ruleset(game).name
        self.rollouts = checked_integer("rollouts", rollouts, 0, MOST_ROLLOUTS)
        self.base, self._player = make_agent(base, game), make_agent("hard", game)

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self.base, views, rng)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            view = views[row]
            doubts = self._candidates(view, int(actions[row]))
            if len(doubts) > 1:
                lines = {self._line(view, action, rng): doubt for action, doubt in doubts.items()}
                actions[row] = list(doubts)[list(lines).index(self._race(view, lines, rng))]
        return actions

    def _candidates(self, view: BaseView, usual: int) -> dict[int, float]:
        """The base agent's action, then its rivals. With each, the log-odds against it so far."""
        rivals = [action for action in view.legal_actions if action != usual]
        if _has_played_to_table(view):
            rivals = [action for action in rivals if max(action, usual) < KINDS]
        if not rivals or not isinstance(self.base, TrainedAgent):
            return {usual: 0.0} | {action: log(len(rivals)) for action in rivals}
        logits = self.base.logits(Views.of([view]))[0]
        doubts = {action: float(logits[usual] - logits[action]) for action in [usual, *rivals]}
        shortlist = sorted(doubts, key=doubts.__getitem__)[:_SHORTLIST]
        return {action: doubts[action] for action in shortlist if doubts[action] < _HOPELESS}

    def _line(self, view: BaseView, action: int, rng: np.random.Generator) -> Move:
        """An action with the base agent's rest of the turn, which after a draw is not known."""
        game, line = Games.sample(view, 1, rng)[0], [action]
        game.play(action)
        while action != DRAW and game.outcome is None and game.seat == view.seat:
            line.append(self.base.choose(game.view(), rng))
            game.play(line[-1])
        return tuple(line)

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
            more = roll_out(view, lines, worlds, rng, self._player)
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


def _has_played_to_table(view: Any) -> bool:
    """In this turn. An opening enters the history only once it is complete."""
    if view.rules == "classic":
        return False
    return bool(view.laying) or any(event.melds for event in view.history[-1:])
