"""Classic Okey's side of `core.game_api`."""

from okey_env.core.classic.observe import encode
from okey_env.core.classic.sampling import sample
from okey_env.core.classic.solver.lookup import lookups
from okey_env.core.classic.state import encode_state
from okey_env.core.classic.table import (
    ACTIONS,
    TABLE,
    begin,
    forfeit,
    is_legal,
    is_over,
    move,
    payoff,
    shortfall,
    write_mask,
)
from okey_env.core.classic.view import VIEW, look

NAME = "classic"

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
