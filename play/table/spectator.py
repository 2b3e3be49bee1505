"""The table as someone sees it who is not playing, in an environment's picture."""

from play.table.layout import CHAIRS
from play.table.narration import last_move_line
from play.table.scene import Plate, Scene, chair_names
from play.table.table_rules import TableRules
from play.table.tableau import Tableau
from play.table.views import SeatView
from play.wording import Words


def still_scene(table: TableRules, view: SeatView, words: Words) -> Scene:
    """One seat's view, with its rack sorted."""
    names, rack = chair_names(words, playing=False), table.arranged(view)
    plates = [Plate(names[c], words("seat", seat=(view.seat + c) % 4)) for c in CHAIRS]
    return Scene(
        view,
        table.layout,
        table.plates(plates, view, words),
        [sprite for sprite in Tableau(table, view, rack).sprites() if not sprite.covered],
        area_notes=table.area_notes(view, names, words, own=False),
        status=last_move_line(view, names, words, own=False),
        playing=False,
        marks=table.marks(rack, view),
        may_take=view.offered is not None,
    )
