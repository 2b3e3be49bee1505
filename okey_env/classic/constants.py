"""The numbers that define classic Okey."""

from okey_env.engine.tiles import TILES
from okey_env.engine.turns import SEATS, TAKE

HAND_SIZE = 14  # The tiles on a rack between turns, and in a finish.
MAX_RACK_SIZE = HAND_SIZE + 1
MIN_MELD_SIZE = 3
PAIRS_TO_WIN = HAND_SIZE // 2
MAX_DISTANCE = PAIRS_TO_WIN + 1  # No rack is farther from a finish, even after a poor discard.

# A deal lists the indicator, the opener's 15 tiles, three racks of 14, then the stock.
STOCK_START = 1 + MAX_RACK_SIZE + (SEATS - 1) * HAND_SIZE
STOCK_SIZE = TILES - STOCK_START
# The hand is drawn at this discard, since players who only ever take would never end it. The number
# also sizes the `history` observation, so a change to it needs a new version of the environment.
MAX_DISCARDS = 200

DECLARE = TAKE + 1
ACTIONS = DECLARE + 1

ORDINARY_POINTS = 2  # Seven pairs double the points, and so does an okey finish.
MAX_POINTS = ORDINARY_POINTS * 2 * 2
