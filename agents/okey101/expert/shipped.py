"""The trained `turn` network that ships as Okey 101's `expert`."""

from functools import cache
from pathlib import Path

from agents.networks.agent import TrainedAgent
from agents.networks.weights_file import parse_weights
from agents.okey101.expert.network import TurnNetwork

WEIGHTS = Path(__file__).parents[1] / "expert.safetensors"


@cache
def shared_expert() -> TrainedAgent:
    """Return the one `expert` of this process, for callers that never change it."""
    return TrainedAgent(TurnNetwork(parse_weights(WEIGHTS.read_bytes(), WEIGHTS)))
