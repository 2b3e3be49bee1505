"""The table as someone sees it who is not playing: in a replay, or in an environment's picture."""

from collections.abc import Sequence

from okey_env import View
from play.table.arranging import arranged, finished_groups
from play.table.layout import CHAIRS
from play.table.narration import last_move_line, opening_line
from play.table.scene import Plate, Scene, chair_names
from play.table.spread import Spread
from play.table.views import SeatView
from play.wording import Words


def in_play(plates: Sequence[Plate], view: SeatView, words: Words) -> list[Plate]:
    """The plates, with the openings and penalties of 101."""
    if isinstance(view, View):
        return list(plates)
    return [
        plate._replace(
            detail=opening_line(view, chair, words) or plate.detail,
            penalty=view.penalties[(view.seat + chair) % 4],
        )
        for chair, plate in enumerate(plates)
    ]


def still_scene(view: SeatView, words: Words) -> Scene:
    """One seat's view, with its rack sorted."""
    names, rack = chair_names(words, playing=False), arranged(view)
    plates = [Plate(names[c], words("seat", seat=(view.seat + c) % 4)) for c in CHAIRS]
    return Scene(
        view,
        in_play(plates, view, words),
        [sprite for sprite in Spread(view, rack).sprites() if not sprite.covered],
        status=last_move_line(view, names, words, own=False),
        playing=False,
        marks=finished_groups(rack, view),
        may_take=view.offered is not None,
    )
