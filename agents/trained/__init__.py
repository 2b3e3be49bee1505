"""Trained networks as agents. They run with no torch and no pickle."""

import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from agents.games import part_of
from agents.trained.network import Stored
from agents.trained.onnx_file import OnnxFile, is_onnx
from agents.trained.weights import loading, weights_in
from okey_env import Agent, Views
from okey_env.constants import Array
from okey_env.core.jit import kernel
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import checked_player

_LOWEST_SCORE, _ILLEGAL = np.float32(-1e38), np.float32(-np.inf)


@kernel
def _mask(scores: Array, masks: Array) -> bool:
    """In place, so that every legal action beats the others. Returns whether any score was NaN."""
    nans = 0
    for row in range(len(scores)):
        for action in range(scores.shape[1]):
            score = scores[row, action]
            nans += score != score
            score = score if score > _LOWEST_SCORE else _LOWEST_SCORE
            scores[row, action] = score if masks[row, action] else _ILLEGAL
    return nans > 0


class TrainedAgent(Agent):
    """Plays the legal move that its network scores highest."""

    def __init__(self, stored: Stored) -> None:
        self._network = stored.build()
        self.game = self._network.game

    def logits(self, views: Views) -> Array:
        """(batch, actions): the network's score for each legal action, and -inf for the others."""
        if not isinstance(views, Views):
            raise TypeError(f"expected a batch, as Views.of([view]) makes, not {brief(views)}")
        checked_player(self, views.rules)
        network, size = self._network, self._network.batch_size
        masks, has_nan = views.action_mask, False
        logits = np.empty(masks.shape, np.float32)
        for rows in (slice(start, start + size) for start in range(0, len(views), size)):
            with np.errstate(all="ignore"):  # Even weights that overflow must give a legal move.
                scores = network.scores(network.inputs(Views(views.packed[rows], views.view_class)))
                logits[rows] = scores
            has_nan |= _mask(logits[rows], masks[rows])
        if has_nan:
            message = f"agent {self.name} gives NaN scores, so it plays blind: did it diverge?"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return logits

    @property
    def values(self) -> Callable[[Views], Array] | None:
        """If the network can tell: what the hand will pay movers who have a choice to make."""
        return getattr(self._network, "values", None)

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions: Array = self.logits(views).argmax(1)
        return actions


def load(path: PathLike, game: str = "classic") -> TrainedAgent:
    """The agent in a weights file or an .onnx file. Raises `FormatError` with the cause."""
    with loading(path) as content:
        return from_bytes(content, game, path)


def from_bytes(content: bytes, game: str = "classic", path: PathLike = "") -> TrainedAgent:
    """The content says which kind of file it is. The path only helps to word a refusal."""
    game = get_ruleset(game).name
    if is_onnx(content) or (Path(path).suffix.lower() == ".onnx" and content[8:9] != b"{"):
        return TrainedAgent(OnnxFile(content, game))
    agent = TrainedAgent(weights_in(content, path))
    if agent.game != game:
        raise FormatError(f"it was trained for --game {agent.game}, not {game}")
    return agent


def expert_path(game: str = "classic") -> Path:
    return Path(part_of(get_ruleset(game).name, "expert").WEIGHTS)


def expert(game: str = "classic") -> TrainedAgent:
    return load(expert_path(game), game)


@cache
def shared_expert(game_name: str) -> TrainedAgent:
    """One for the whole process, for callers that never change it."""
    return expert(game_name)


EXPERT_WEIGHTS = expert_path()
