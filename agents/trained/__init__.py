"""Trained networks as agents. They run in NumPy, with no torch and no pickle."""

from pathlib import Path

import numpy as np

from agents.trained.weights import Weights, read_weights
from okey_env import Agent, Views
from okey_env.files import PathLike
from okey_env.observation import observe
from okey_env.terms import Array

EXPERT_WEIGHTS = Path(__file__).parent.parent / "expert.safetensors"


class TrainedAgent(Agent):
    """Plays the legal move that its network scores highest."""

    def __init__(self, weights: Weights) -> None:
        self._network = weights.build()

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        with np.errstate(all="ignore"):  # Even weights that overflow must give a legal move.
            scores = self._network.scores(observe(views, self._network.observation))
        legal_scores = np.where(views.action_mask, np.fmax(scores, np.float32(-1e38)), -np.inf)
        actions: Array = legal_scores.argmax(1)
        return actions


def load(path: PathLike) -> TrainedAgent:
    return TrainedAgent(read_weights(path))


def expert() -> TrainedAgent:
    return load(EXPERT_WEIGHTS)
