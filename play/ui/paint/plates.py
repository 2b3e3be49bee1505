"""This module paints a player's name plate: wide, narrow, or upright at the side of the board."""

from typing import NamedTuple

from play.assets import theme
from play.assets.wording import signed
from play.table.geometry import Box
from play.table.scene import Plate
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait

_MIN_WIDE_WIDTH = 220
_MIN_UPRIGHT_HEIGHT = 80
_SCORE_WIDTH = 40
_TO_MOVE_COLOURS = ((255, 226, 130), (240, 176, 56))
_PENALTY_RED = (190, 36, 30)


class _Parts(NamedTuple):
    """Where each part of a plate lies, and the sizes of its lettering."""

    face: Box
    name: Box
    detail: Box
    score: Box
    penalty: Box
    name_size: float
    score_size: float


def paint_plate(canvas: Canvas, plate: Plate, box: Box, chair: int, to_move: bool) -> None:
    """Paint a portrait with a name, a line below it and any score. The mover's plate is gold."""
    radius = min(box.h / 2, 23)
    if to_move:
        canvas.halo(box, radius, (*theme.GOLD, 220), 12)
        canvas.slab(box, radius, *_TO_MOVE_COLOURS)
    else:
        canvas.slab(box, radius, theme.DEEP_SHADE)
        canvas.ring(box, radius, theme.RULE, 1)
    has_score = plate.score is not None
    parts = _upright_parts(box) if box.h >= _MIN_UPRIGHT_HEIGHT else _lying_parts(box, has_score)
    paint_portrait(canvas, parts.face, plate.portrait, plate.mood)
    canvas.ring(parts.face.inset(-1), parts.face.w / 2 + 1, theme.CHAIR_COLOURS[chair], 2.5)
    name_ink = theme.DARK if to_move else theme.CREAM
    canvas.text(plate.name, parts.name, parts.name_size, name_ink, "left")
    canvas.text(plate.detail, parts.detail, 14, theme.DARK if to_move else theme.MUTED, "left")
    if plate.score is not None:
        score_ink = theme.DARK if to_move else theme.GOLD
        canvas.text(signed(plate.score), parts.score, parts.score_size, score_ink, "right")
    if plate.penalty:
        canvas.slab(parts.penalty, 9, _PENALTY_RED)
        canvas.text(f"+{plate.penalty}", parts.penalty, 14, theme.WHITE)


def _upright_parts(box: Box) -> _Parts:
    return _Parts(
        face=Box(box.x + 6, box.y + 4, 48, 48),
        name=Box(box.x + 8, box.y + 53, box.w - 12, 21),
        detail=Box(box.x + 8, box.y + 73, box.w - 16, 19),
        score=Box(box.right - 60, box.y + 7, 52, 23),
        penalty=Box(box.right - 56, box.y + 31, 50, 19),
        name_size=16,
        score_size=18,
    )


def _lying_parts(box: Box, has_score: bool) -> _Parts:
    is_wide = box.w >= _MIN_WIDE_WIDTH
    side = 60 if is_wide else 50
    face = Box.around((box.x + box.h / 2, box.centre_y), side, side)
    left = face.right + 6
    full_width = box.right - 10 - left
    beside_score = full_width - _SCORE_WIDTH if has_score else full_width
    detail = Box(left, box.y + 24, beside_score, 19)
    penalty = Box(box.right + 4, box.centre_y - 9.5, 50, 19)
    if is_wide:  # A large score stands beside both lines.
        name = Box(left, box.y + 2, beside_score, 23)
        score = Box(box.right - 50, box.y, 38, box.h)
        return _Parts(face, name, detail, score, penalty, name_size=19, score_size=24)
    name = Box(left, box.y + 2, full_width, 23)
    score = detail._replace(x=detail.right, w=_SCORE_WIDTH + 2)
    return _Parts(face, name, detail, score, penalty, name_size=17, score_size=14)
