"""Classic Okey's implementation of `GameApi`. The engine's loops take this module as an object."""

from okey_env.classic.constants import ACTIONS
from okey_env.classic.kernels.full_state import encode_state
from okey_env.classic.kernels.observe import encode
from okey_env.classic.kernels.rules import (
    STATE,
    begin,
    forfeit,
    is_legal,
    is_over,
    move,
    payoff,
    shortfall,
    write_mask,
)
from okey_env.classic.kernels.sampling import sample
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.view import VIEW, make_view

NAME = "classic"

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
