"""Classic Okey's agents and coach, as the shared code sees them."""

from agents.classic import advice, beliefs, bots, coach, wording
from agents.classic.expert.network import TileNetwork
from agents.classic.expert.shipped import WEIGHTS, shared_expert
from agents.common.protocol import GameParts

CLASSIC = GameParts(
    bots={"easy": bots.EasyAgent, "normal": bots.NormalAgent, "hard": bots.HardAgent},
    networks={"tile": TileNetwork},
    expert_weights=WEIGHTS,
    shared_expert=shared_expert,
    beliefs=beliefs,
    coach=coach,
    wording=wording,
    advise=advice.advise,
    table_moves=lambda final: {},
    luck_rollouts=40,
    star_is_okey=False,
)
