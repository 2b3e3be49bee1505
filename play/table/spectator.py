"""This module makes the scene of an environment's picture, for someone who is not playing."""

from typing import Any

from play.assets.wording import Words
from play.table.layout import CHAIRS
from play.table.narration import last_move_line
from play.table.presenter import Presenter
from play.table.scene import Plate, Scene, compass_names, seat_at
from play.table.tableau import Tableau
from play.table.views import SeatView


def still_scene(presenter: Presenter, view: SeatView, words: Words, outcome: Any = None) -> Scene:
    """Return one seat's view with its rack sorted. Given the outcome, the scene says who won."""
    names = compass_names(words)
    rack = presenter.sorted_rack(view)
    plates = [Plate(names[chair], words("seat", seat=seat_at(chair, view))) for chair in CHAIRS]
    if outcome is None:
        status = last_move_line(view, names, words, own=False)
    else:
        status = " · ".join(presenter.ending(outcome, view, names, words, own=False))
    return Scene(
        view,
        presenter.layout,
        presenter.plates(plates, view, words),
        [sprite for sprite in Tableau(presenter, view, rack).sprites() if not sprite.covered],
        area_notes=presenter.area_notes(view, names, words, own=False),
        status=status,
        urgent=outcome is not None,
        playing=False,
        marks=presenter.marks(rack, view),
        may_take=view.offered is not None,
    )
