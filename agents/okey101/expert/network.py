"""The `turn` network: it scores each option, and an action is worth the best one that it begins."""

import numpy as np

from agents.okey101.expert.features import NARROW_WIDTH, WIDTH
from agents.okey101.expert.options import NARROW, WIDE, Lookahead, Options, list_options
from agents.trained.network import NEVER, Blueprint, Network, Stack
from okey_env import Views
from okey_env.constants import Array
from okey_env.okey101 import ACTIONS, Game
from okey_env.rules.games import BaseGames
from okey_env.rules.rulesets import get_ruleset

POINTS = 50  # The unit of its output: half the usual spread of a hand's result.
_POINTS_A_LOGIT = 2  # About how far it errs between close options.


def lookahead_for(width: int) -> Lookahead:
    return NARROW if width == NARROW_WIDTH else WIDE


class TurnNetwork(Network):
    """Its layers estimate the points that an option brings by the end of the hand."""

    games = (Game.rules,)
    batch_size = 128

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        is_narrow = np.shape(blueprint.tensors.get("layers.0.weight", ()))[1:] == (NARROW_WIDTH,)
        self._width = NARROW_WIDTH if is_narrow else WIDTH
        self._lookahead = lookahead_for(self._width)
        self._layers = Stack(blueprint.tensors, "layers", self._width, 1)

    def inputs(self, views: Views) -> Array:
        return views.packed

    def scores(self, inputs: Array) -> Array:
        scores = np.full(len(inputs) * ACTIONS, NEVER, np.float32)
        options = list_options(inputs, self._lookahead, brief=True)
        places = ACTIONS * options.owners + options.lines[:, 0]
        np.maximum.at(scores, places, self._points(options) / _POINTS_A_LOGIT)
        return scores.reshape(-1, ACTIONS)

    def values(self, views: Views) -> Array:
        """What each mover, who has a choice to make, may expect the hand to pay it in all."""
        ruleset, to_come = get_ruleset(self.game), np.full(len(views), NEVER, np.float32)
        for start in range(0, len(views), self.batch_size):
            options = list_options(views.packed[start : start + self.batch_size], self._lookahead)
            np.maximum.at(to_come, start + options.owners, self._points(options))
        boards = BaseGames.around(ruleset, Game.boards(views.packed))
        so_far = boards.payoffs_so_far("points")[np.arange(len(views)), views.seat]
        values: Array = so_far + to_come / ruleset.points_a_reward
        return values

    def _points(self, options: Options) -> Array:
        return POINTS * self._layers(options.features[:, : self._width])[:, 0]
