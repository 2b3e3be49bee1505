"""This module paints the score sheet's paper, and the podium at the end of a match."""

from collections.abc import Sequence
from math import sin
from typing import NamedTuple

from play.assets import theme
from play.assets.theme import Mood
from play.assets.wording import signed
from play.session.scores import SheetLine
from play.table.geometry import Box
from play.table.scene import chairs_by_side
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait

ROWS = 11
_PAPER = Box(80, 120, 720, 636)
_HEAD_HEIGHT = 108
_ROW_HEIGHT = 41
_MARGIN_WIDTH = 44
_LABELS = Box(134, _PAPER.y, 204, _PAPER.h)
_COLUMNS = Box(344, _PAPER.y, 448, _PAPER.h).columns(4, 0)

_PAPER_COLOURS = ((255, 251, 234), (244, 234, 204))
_PEN = (28, 52, 128)
_RED_PEN = (190, 36, 40)
_PENCIL = (112, 100, 80)
_RULING = (90, 130, 190, 80)
_HIGHLIGHTER = (255, 214, 70, 120)
_GOLD_STEP_COLOURS = ((255, 220, 112), (222, 150, 36))

_RISING_SECONDS = 0.7
_HOPPING_SECONDS = 2.4


class Player(NamedTuple):
    name: str
    portrait: str
    total: int
    leads: bool


def row_box(row: int) -> Box:
    return Box(_PAPER.x, _PAPER.y + _HEAD_HEIGHT + _ROW_HEIGHT * row, _PAPER.w, _ROW_HEIGHT)


def paint_paper(
    canvas: Canvas, players: Sequence[Player], heading: str, total_label: str, partners: bool
) -> None:
    """Paint the ruled paper, with the players at its head and a total for each side at its foot."""
    canvas.slab(_PAPER.moved(0, 4), 8, theme.SHADE)
    canvas.slab(_PAPER, 8, *_PAPER_COLOURS)
    for row in range(ROWS + 1):
        if row in (0, ROWS):
            canvas.slab(row_box(row)._replace(h=2.5), 0, _PEN)
        else:
            canvas.slab(row_box(row)._replace(h=1), 0, _RULING)
    canvas.slab(_PAPER._replace(x=_PAPER.x + _MARGIN_WIDTH, w=1.5), 0, (*_RED_PEN, 110))
    canvas.text(heading, _LABELS._replace(h=_HEAD_HEIGHT).inset(0, 8), 18, _PENCIL, "left")
    foot_top = row_box(ROWS).y
    foot = _LABELS._replace(y=foot_top, h=_PAPER.bottom - foot_top).inset(0, 4)
    canvas.text(total_label, foot, 22, _PEN, "left")
    side_size = 2 if partners else 1
    for place, chair in enumerate(chairs_by_side(partners)):
        column = _COLUMNS[place]
        player = players[chair]
        paint_portrait(
            canvas, Box.around((column.centre_x, column.y + 42), 66, 66), player.portrait
        )
        canvas.text(player.name, Box(column.x + 2, column.y + 78, column.w - 4, 26), 15, theme.DARK)
        if place % side_size == 0:  # A side begins with this column.
            canvas.slab(column._replace(w=2 if partners else 1), 0, _PEN if partners else _RULING)
            cell = Box(column.x, foot.y, column.w * side_size, foot.h)
            _paint_total(canvas, cell.inset(6, 8), player)


def _paint_total(canvas: Canvas, cell: Box, player: Player) -> None:
    if player.leads:
        canvas.slab(cell, 14, _HIGHLIGHTER)
        canvas.ring(cell, 14, _RED_PEN, 2.5)
    canvas.text(signed(player.total), cell.inset(4), 28, _PEN)


def paint_line(
    canvas: Canvas, row: int, number: int, line: SheetLine, partners: bool, chosen: bool
) -> None:
    """Paint one hand in a row of the paper."""
    box = row_box(row)
    if chosen:
        canvas.slab(box.inset(0, 3), 0, _HIGHLIGHTER)
    canvas.text(str(number), box._replace(w=_MARGIN_WIDTH), 17, _PENCIL)
    canvas.text(line.ending, box._replace(x=_LABELS.x, w=160), 16, _PEN, "left")
    if line.factor > 1:
        factor_box = box._replace(x=_LABELS.right - 42, w=42)
        canvas.text(f"×{line.factor}", factor_box, 18, _RED_PEN, "right")
    for chair, column in zip(chairs_by_side(partners), _COLUMNS, strict=True):
        change = line.changes[chair]
        has_won = chair == line.winner
        if change is not None:
            no_change = "★" if has_won else "–"
            entry = signed(change) if change else no_change
            canvas.text(
                entry, box._replace(x=column.x, w=column.w), 21, _RED_PEN if has_won else _PEN
            )


def paint_podium(
    canvas: Canvas, box: Box, places: Sequence[tuple[int, Player]], seconds: float
) -> None:
    """Paint each rank, from 1, with its player, from left to right. The steps rise at first."""
    last_rank = max(rank for rank, _ in places)
    risen_share = 1 - (1 - min(1.0, seconds / _RISING_SECONDS)) ** 3
    for column, (rank, player) in zip(box.columns(len(places), 18), places, strict=True):
        height = 84 + 50 * (len(places) - rank) * risen_share
        step = Box(column.x, box.bottom - height, column.w, height)
        if rank == 1:
            _paint_winner(canvas, step, player, seconds)
        else:
            canvas.slab(step, 12, theme.RULE, theme.GLINT)
            _paint_inscription(canvas, step, player, theme.CREAM)
            mood: Mood = "glum" if rank == last_rank else "calm"
            paint_portrait(canvas, _face_above(step, 120), player.portrait, mood)


def _paint_winner(canvas: Canvas, step: Box, player: Player, seconds: float) -> None:
    canvas.slab(step, 12, *_GOLD_STEP_COLOURS)
    _paint_inscription(canvas, step, player, theme.DARK)
    hop = abs(sin(seconds * 6)) * 16 * max(0.0, 1 - seconds / _HOPPING_SECONDS)
    face = _face_above(step, 156).moved(0, -hop)
    canvas.halo(face, face.w / 2, (*theme.GOLD, 220), 20)
    canvas.text("♛", Box(face.x, face.y - 56, face.w, 66), 54, theme.GOLD)
    paint_portrait(canvas, face, player.portrait, "glad")


def _paint_inscription(canvas: Canvas, step: Box, player: Player, ink: theme.Colour) -> None:
    canvas.text(player.name, Box(step.x + 6, step.y + 6, step.w - 12, 30), 21, ink)
    canvas.text(signed(player.total), Box(step.x, step.y + 36, step.w, 44), 34, ink)


def _face_above(step: Box, size: float) -> Box:
    return Box.around((step.centre_x, step.y - 12 - size / 2), size, size)
