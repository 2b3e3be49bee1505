"""Okey 101's side of `core.game_api`."""

from okey_env.core.okey101.actions import ACTIONS
from okey_env.core.okey101.observe import encode
from okey_env.core.okey101.sampling import sample
from okey_env.core.okey101.scores import payoff, shortfall
from okey_env.core.okey101.solver import lookups
from okey_env.core.okey101.state import encode_state
from okey_env.core.okey101.table import TABLE, begin, forfeit, is_legal, is_over, move, write_mask
from okey_env.core.okey101.view import VIEW, look

NAME = "101"

__all__ = [
    "ACTIONS",
    "NAME",
    "TABLE",
    "VIEW",
    "begin",
    "encode",
    "encode_state",
    "forfeit",
    "is_legal",
    "is_over",
    "look",
    "lookups",
    "move",
    "payoff",
    "sample",
    "shortfall",
    "write_mask",
]
