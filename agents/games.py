"""Each game's agents and coach, by the game's name. Shared code reaches them only from here."""

from agents.classic.parts import CLASSIC
from agents.common.protocol import GameParts
from agents.okey101.parts import OKEY_101

GAME_PARTS: dict[str, GameParts] = {"classic": CLASSIC, "101": OKEY_101}
