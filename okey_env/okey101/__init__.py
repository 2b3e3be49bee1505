"""Okey 101: a hand, many hands, a match, and the solver for the best opening."""

from types import MappingProxyType

from okey_env.engine.runtime.games import BaseGames
from okey_env.okey101.deal import Deal
from okey_env.okey101.game import Game
from okey_env.okey101.kernels.actions import ACTION_ROWS, ACTIONS
from okey_env.okey101.kernels.board import FEEDING_FINE as FEEDING_FINE
from okey_env.okey101.kernels.board import PENALTY as PENALTY
from okey_env.okey101.kernels.full_state import STATE_SLICES
from okey_env.okey101.kernels.observe import ANALYSIS_SLICES as SLICES
from okey_env.okey101.kernels.observe import HISTORY_SLICES
from okey_env.okey101.match import Match
from okey_env.okey101.melds import Meld, read_meld
from okey_env.okey101.opening import Opening, best_opening
from okey_env.okey101.outcome import Outcome
from okey_env.okey101.refusals import RefusedMove
from okey_env.okey101.ruleset import OKEY_101
from okey_env.okey101.view import View

__all__ = [
    "ACTIONS",
    "ACTION_ROWS",
    "HISTORY_SLICES",
    "SLICES",
    "STATE_SLICES",
    "Deal",
    "Game",
    "Games",
    "Match",
    "Meld",
    "Opening",
    "Outcome",
    "RefusedMove",
    "View",
    "best_opening",
    "read_meld",
]


class Games(BaseGames):
    """Many hands of Okey 101 at once."""

    rulesets = MappingProxyType({OKEY_101.name: OKEY_101})
