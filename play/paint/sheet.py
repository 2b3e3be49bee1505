"""Painting the score sheet's paper, and the podium at the end of a match."""

from collections.abc import Sequence
from math import sin
from typing import NamedTuple

from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import paint_portrait
from play.session.scores import Line
from play.wording import signed

PAPER = Box(80, 120, 720, 636)
ROWS = 11
_HEAD, _ROW = 108, 41
_COLUMNS = Box(PAPER.x + 264, PAPER.y, PAPER.w - 272, PAPER.h).columns(4, 0)
_PEN, _RED_PEN, _PENCIL = (28, 52, 128), (190, 36, 40), (112, 100, 80)
_RULING, _HIGHLIGHTER = (90, 130, 190, 80), (255, 214, 70, 120)


class Player(NamedTuple):
    name: str
    portrait: str
    total: int
    leads: bool


def row_box(row: int) -> Box:
    return Box(PAPER.x, PAPER.y + _HEAD + _ROW * row, PAPER.w, _ROW)


def paint_paper(canvas: Canvas, players: Sequence[Player], heading: str, total: str) -> None:
    canvas.slab(PAPER.moved(0, 4), 8, theme.SHADE)
    canvas.slab(PAPER, 8, (255, 251, 234), (244, 234, 204))
    for row in range(ROWS + 1):
        edge = row in (0, ROWS)
        canvas.slab(row_box(row)._replace(h=2.5 if edge else 1), 0, _PEN if edge else _RULING)
    canvas.slab(Box(PAPER.x + 44, PAPER.y, 1.5, PAPER.h), 0, (*_RED_PEN, 110))
    canvas.text(heading, Box(PAPER.x + 54, PAPER.y + 8, 204, _HEAD - 16), 18, _PENCIL, "left")
    foot = Box(PAPER.x + 54, row_box(ROWS).y + 4, 204, PAPER.bottom - row_box(ROWS).y - 8)
    canvas.text(total, foot, 22, _PEN, "left")
    for column, player in zip(_COLUMNS, players, strict=True):
        canvas.slab(column._replace(w=1), 0, _RULING)
        paint_portrait(
            canvas, Box.around((column.centre[0], PAPER.y + 42), 66, 66), player.portrait
        )
        canvas.text(player.name, Box(column.x + 2, PAPER.y + 78, column.w - 4, 26), 15, theme.DARK)
        cell = Box(column.x + 6, foot.y + 8, column.w - 12, foot.h - 16)
        if player.leads:
            canvas.slab(cell, 14, _HIGHLIGHTER)
            canvas.ring(cell, 14, _RED_PEN, 2.5)
        canvas.text(signed(player.total), cell.inset(4), 28, _PEN)


def paint_line(canvas: Canvas, row: int, number: int, line: Line, chosen: bool) -> None:
    box = row_box(row)
    if chosen:
        canvas.slab(box.inset(0, 3), 0, _HIGHLIGHTER)
    canvas.text(str(number), box._replace(w=44), 17, _PENCIL)
    canvas.text(line.ending, box._replace(x=box.x + 54, w=160), 16, _PEN, "left")
    if line.factor > 1:
        canvas.text(f"×{line.factor}", box._replace(x=box.x + 216, w=42), 18, _RED_PEN, "right")
    for chair, change in enumerate(line.changes):
        cell, won = box._replace(x=_COLUMNS[chair].x, w=_COLUMNS[chair].w), chair == line.winner
        if change is not None:
            mark = signed(change) if change else "★" if won else "–"
            canvas.text(mark, cell, 21, _RED_PEN if won else _PEN)


def paint_podium(
    canvas: Canvas, box: Box, places: Sequence[tuple[int, Player]], age: float
) -> None:
    """`places` are each a rank from 1 and its player, from left to right. `age` is in seconds."""
    for column, (rank, player) in zip(box.columns(len(places), 18), places, strict=True):
        risen = 1 - (1 - min(1.0, age / 0.7)) ** 3
        height = 84 + 50 * (4 - rank) * risen
        step = Box(column.x, box.bottom - height, column.w, height)
        top, bottom = ((255, 220, 112), (222, 150, 36)) if rank == 1 else (theme.RULE, theme.GLINT)
        canvas.slab(step, 12, top, bottom)
        ink = theme.DARK if rank == 1 else theme.CREAM
        canvas.text(player.name, Box(step.x + 6, step.y + 6, step.w - 12, 30), 21, ink)
        canvas.text(signed(player.total), Box(step.x, step.y + 36, step.w, 44), 34, ink)
        size = 156 if rank == 1 else 120
        hop = abs(sin(age * 6)) * 16 * max(0.0, 1 - age / 2.4) if rank == 1 else 0
        face = Box.around((column.centre[0], step.y - 12 - size / 2 - hop), size, size)
        if rank == 1:
            canvas.halo(face, size / 2, (*theme.GOLD, 220), 20)
            canvas.text("♛", Box(face.x, face.y - 56, size, 66), 54, theme.GOLD)
        last = rank == max(other for other, _ in places)
        paint_portrait(
            canvas, face, player.portrait, "glad" if rank == 1 else "glum" if last else "calm"
        )
