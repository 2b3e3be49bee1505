"""Compiling beforehand, on a thread, whatever the event loop will call."""

from okey_env import is_meld
from okey_env.rules.rulesets import ruleset
from play.session import laying
from play.session.bots import STAND_IN, Bots
from play.session.sitting import Sitting
from play.table.arranging import finished_groups


def warm_up(rules: str, bots: Bots) -> None:
    game = ruleset(rules).game(0)
    sitting = Sitting.begin(game, (STAND_IN,) * 3)
    for way in ("pairs", "melds"):
        sitting.sort(way)
        finished_groups(sitting.rack, sitting.view)
    laying.costly(sitting)
    sitting.spread().sprites()
    if rules == "classic":
        is_meld(sitting.hand[:3], indicator=sitting.view.indicator)
    game.play(bots.move(STAND_IN, game))
