"""Ending a turn: a discard, the question that may come before it, and classic Okey's Bitti."""

from okey_env import DECLARE, View
from play.session.sitting import RefusedError, Sitting
from play.table.arranging import analysed, is_complete
from play.table.rack import Piece


def may_declare(sitting: Sitting) -> bool:
    view = sitting.view
    return isinstance(view, View) and sitting.mover == 0 and DECLARE in view.legal_actions


def finishes_with(sitting: Sitting, piece: Piece) -> bool:
    """Whether throwing this tile to the centre would finish the hand."""
    if isinstance(view := sitting.view, View):
        return may_declare(sitting) and is_complete(view, piece.tile)
    return sitting.may_discard and len(sitting.hand) == 1


def doubt(sitting: Sitting, piece: Piece) -> str | None:
    """Why the player may regret this discard, as a key of the wording."""
    _require_discard(sitting)
    view = sitting.view
    if isinstance(view, View):
        if may_declare(sitting):
            return "throws_win"
        return "throws_okey" if piece.tile == view.okey else None
    if piece.tile not in view.costly:
        return None
    return "costs_okey" if piece.tile == view.okey else "costs_fitting"


def discard(sitting: Sitting, piece: Piece) -> None:
    _require_discard(sitting)
    sitting.play(piece.tile, [piece], ends_turn=True)


def finish(sitting: Sitting, spare: Piece | None = None) -> None:
    """Bitti, or a tile thrown to the centre."""
    sitting.require_turn(to_draw=False)
    view = sitting.view
    if not isinstance(view, View):
        if spare is None or len(sitting.hand) > 1:
            raise RefusedError("lay_all_first")
        discard(sitting, spare)
    elif not may_declare(sitting):
        raise RefusedError("not_finished", distance=analysed(view).distance)
    elif spare and not is_complete(view, spare.tile):
        raise RefusedError("not_spare")
    else:
        sitting.play("declare", ends_turn=True)
        sitting.spare = spare


def _require_discard(sitting: Sitting) -> None:
    sitting.require_turn(to_draw=False)
    if sitting.may_put_back and not isinstance(sitting.view, View):
        raise RefusedError("use_or_put_back")
