"""The compiled rules of Okey 101 under the names that the engine's `GameApi` asks for."""

from okey_env.okey101.kernels.actions import ACTIONS
from okey_env.okey101.kernels.full_state import encode_state
from okey_env.okey101.kernels.observe import encode
from okey_env.okey101.kernels.rules import (
    STATE,
    begin,
    forfeit,
    is_legal,
    is_over,
    move,
    write_mask,
)
from okey_env.okey101.kernels.sampling import sample
from okey_env.okey101.kernels.scores import payoff, shortfall
from okey_env.okey101.kernels.solver import lookups
from okey_env.okey101.kernels.view import VIEW, make_view

NAME = "101"

__all__ = [
    "ACTIONS",
    "NAME",
    "STATE",
    "VIEW",
    "begin",
    "encode",
    "encode_state",
    "forfeit",
    "is_legal",
    "is_over",
    "lookups",
    "make_view",
    "move",
    "payoff",
    "sample",
    "shortfall",
    "write_mask",
]
