"""`search`: an agent that checks another's moves by rollouts, and leaves them only on evidence."""

from typing import Any

import numpy as np

from agents.rollouts import Move, Rollouts, roll_out
from agents.trained import TrainedAgent
from agents.trained.network import NEVER
from okey_env import DRAW, Agent, Games, Views, make_agent
from okey_env.errors import checked_integer
from okey_env.rules.rulesets import ruleset
from okey_env.rules.view import BaseView
from okey_env.running.agent import AgentSpec, ask
from okey_env.terms import KINDS, Array

ROLLOUTS = 2000
MOST_ROLLOUTS = 10_000_000
_SHORTLIST = 4  # Of a base agent that ranks its moves.
_ROUNDS = 4
_FEWEST_WORLDS = 8  # With fewer, a standard error says little.
_MOST_WORLDS = 2048  # In memory at a time.
_EVIDENCE = 1.5  # Standard errors by which a move must beat the base agent's.


class SearchAgent(Agent):
    """Spends at most `rollouts` on a decision, and searches at most three decisions in a turn.

    Those are drawing or taking, the move after that, and the discard. `hard` plays the rollouts.
    """

    def __init__(
        self, game: str = "classic", base: AgentSpec = "expert", rollouts: int = ROLLOUTS
    ) -> None:
        self.game = ruleset(game).name
        self.rollouts = checked_integer("rollouts", rollouts, 0, MOST_ROLLOUTS)
        self.base, self._player = make_agent(base, game), make_agent("hard", game)

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions = ask(self.base, views, rng)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            view = views[row]
            if len(candidates := self._candidates(view, int(actions[row]))) > 1:
                lines = [self._line(view, action, rng) for action in candidates]
                actions[row] = candidates[lines.index(self._race(view, lines, rng))]
        return actions

    def _candidates(self, view: BaseView, usual: int) -> list[int]:
        """The base agent's action first, then those that might beat it."""
        others = [action for action in view.legal_actions if action != usual]
        if _has_played_to_table(view):
            others = [action for action in others if max(action, usual) < KINDS]
        if isinstance(self.base, TrainedAgent) and others:
            logits = self.base.logits(Views.of([view]))[0]
            ranked = sorted(others, key=lambda action: -logits[action])
            others = [action for action in ranked[: _SHORTLIST - 1] if logits[action] > NEVER]
        return [usual, *others]

    def _line(self, view: BaseView, action: int, rng: np.random.Generator) -> Move:
        """An action with the base agent's rest of the turn, which after a draw is not known."""
        game, line = Games.sample(view, 1, rng)[0], [action]
        game.play(action)
        while action != DRAW and game.outcome is None and game.seat == view.seat:
            line.append(self.base.choose(game.view(), rng))
            game.play(line[-1])
        return tuple(line)

    def _race(self, view: BaseView, lines: list[Move], rng: np.random.Generator) -> Move:
        """Spend the budget in rounds, each without the lines that have fallen behind."""
        usual, budget = lines[0], self.rollouts
        found: Rollouts | None = None
        rounds = max(_ROUNDS, -(-budget // (2 * _MOST_WORLDS)))
        for rounds_left in range(rounds, 0, -1):
            worlds = min(max(_FEWEST_WORLDS, budget // rounds_left // len(lines)), _MOST_WORLDS)
            if len(lines) == 1 or worlds * len(lines) > budget:
                break
            budget -= worlds * len(lines)
            more = roll_out(view, lines, worlds, rng, self._player)
            found = more if found is None else found.only(lines) + more
            lines = _still_in(found, usual)
        if found is None:
            return usual
        gain = found.gain(found.best, over=usual)
        return found.best if gain.mean > _EVIDENCE * gain.error else usual


def _still_in(found: Rollouts, usual: Move) -> list[Move]:
    """The usual line, and the better half of those within a standard error of it or ahead."""
    gains = {line: found.gain(line, over=usual) for line in found.moves if line != usual}
    hopeful = [line for line, gain in gains.items() if gain.mean + gain.error > 0]
    hopeful.sort(key=lambda line: -gains[line].mean)
    return [usual, *hopeful[: len(gains) // 2 + 1]]


def _has_played_to_table(view: Any) -> bool:
    return any(event.kind not in ("draw", "take", "discard") for event in view.history[-1:])
