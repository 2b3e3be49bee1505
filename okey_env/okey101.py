"""Okey 101: a hand, many hands, a match, and the solver for the best opening."""

from okey_env.core.okey101.actions import ACTION_ROWS, ACTIONS
from okey_env.core.okey101.board import FEEDING_FINE as FEEDING_FINE
from okey_env.core.okey101.board import PENALTY as PENALTY
from okey_env.core.okey101.observe import ANALYSIS_SLICES as SLICES
from okey_env.core.okey101.observe import HISTORY_SLICES
from okey_env.core.okey101.state import STATE_SLICES
from okey_env.rules.okey101.deal import Deal
from okey_env.rules.okey101.game import Game, Outcome
from okey_env.rules.okey101.match import Match
from okey_env.rules.okey101.melds import Meld, read_meld
from okey_env.rules.okey101.opening import Opening, best_opening
from okey_env.rules.okey101.refusals import RefusedMove
from okey_env.rules.okey101.view import View
from okey_env.runtime import games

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


class Games(games.Games):
    """Many hands of Okey 101 at once."""

    default_game = Game.rules
