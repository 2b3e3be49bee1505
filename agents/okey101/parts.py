"""Okey 101's agents and coach, as the shared code sees them."""

from agents.common.protocol import GameParts
from agents.okey101 import advice, beliefs, bots, coach, replay, wording
from agents.okey101.expert.network import TurnNetwork
from agents.okey101.expert.shipped import WEIGHTS, shared_expert

OKEY_101 = GameParts(
    bots={"easy": bots.EasyAgent, "normal": bots.NormalAgent, "hard": bots.HardAgent},
    networks={"turn": TurnNetwork},
    expert_weights=WEIGHTS,
    shared_expert=shared_expert,
    beliefs=beliefs,
    coach=coach,
    wording=wording,
    advise=advice.advise,
    table_moves=replay.table_moves,
    luck_rollouts=20,  # More hardly help, since the hidden racks are the noise that is left.
    star_is_okey=True,
)
