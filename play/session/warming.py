"""Compiling beforehand, on a thread, whatever the event loop will call."""

from okey_env import View, is_meld
from okey_env.rules.rulesets import ruleset
from play.session.bots import STAND_IN, Bots
from play.session.sitting import Sitting
from play.table.arranging import finished_groups


def warm_up(rules: str, bots: Bots) -> None:
    game = ruleset(rules).game(0)
    sitting = Sitting.begin(game, (STAND_IN,) * 3)
    for way in ("pairs", "melds"):
        sitting.sort(way)
        finished_groups(sitting.rack, sitting.view)
    sitting.spread().sprites()
    while game.outcome is None:  # Each kind of move, and the scoring, is compiled on first use.
        game.play(bots.move(STAND_IN, game))
    view = game.view(0)
    if isinstance(view, View):
        is_meld(view.hand[:3], indicator=view.indicator)
    else:
        _ = view.fits(view.okey), view.costly, view.minimum
