"""The trained `tile` networks that ship as classic Okey's `expert`."""

from functools import cache
from pathlib import Path

from agents.classic.expert.network import Forecaster, TileNetwork
from agents.networks.agent import TrainedAgent
from agents.networks.paired import build_network
from agents.networks.weights_file import parse_weights

WEIGHTS = Path(__file__).parents[1] / "expert.safetensors"


@cache
def shared_expert() -> TrainedAgent:
    """Return the one `expert` of this process, for callers that never change it."""
    return TrainedAgent(build_network(parse_weights(WEIGHTS.read_bytes(), WEIGHTS), TileNetwork))


@cache
def shared_forecaster() -> Forecaster:
    """Return the forecaster by which `expert` reads the piles."""
    return Forecaster(parse_weights(WEIGHTS.read_bytes(), WEIGHTS).tensors)
