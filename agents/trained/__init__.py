"""Trained networks as agents. They run with no torch and no pickle."""

from pathlib import Path

import numpy as np

from agents.trained.network import Stored
from agents.trained.weights import read_weights
from okey_env import Agent, Views
from okey_env.files import FormatError, PathLike
from okey_env.terms import Array

EXPERT_WEIGHTS = Path(__file__).parent.parent / "expert.safetensors"
_LOWEST_SCORE = np.float32(-1e38)


class TrainedAgent(Agent):
    """Plays the legal move that its network scores highest."""

    def __init__(self, stored: Stored) -> None:
        self._network = stored.build()
        self.game = self._network.game

    def logits(self, views: Views) -> Array:
        """(batch, actions): the network's score for each legal action, and -inf for the others."""
        with np.errstate(all="ignore"):  # Even weights that overflow must give a legal move.
            scores = self._network.scores(self._network.inputs(views))
        return np.where(views.action_mask, np.fmax(scores, _LOWEST_SCORE), -np.inf)

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions: Array = self.logits(views).argmax(1)
        return actions


def load(path: PathLike, game: str = "classic") -> TrainedAgent:
    agent = TrainedAgent(read_weights(path))
    if agent.game != game:
        raise FormatError(f"{path} was trained for the game {agent.game!r}, not {game!r}")
    return agent


def expert_path(game: str = "classic") -> Path:
    return EXPERT_WEIGHTS if game == "classic" else EXPERT_WEIGHTS.with_stem(f"expert{game}")


def expert(game: str = "classic") -> TrainedAgent:
    return load(expert_path(game), game)
