"""This is the one place where a tile is painted: once and large, and then scaled to any size."""

from functools import cache, lru_cache
from math import pi
from typing import NamedTuple

import pygame
from pygame import Surface
from pygame.transform import smoothscale

from play.assets.theme import INKS, STAR_INK, Colour
from play.table.layout import TILE_ASPECT
from play.table.motion import BACK, BLANK, WILD
from play.ui.paint.shapes import blank, halo, load_font, ring, slab, star

# These measures are in the pixels of the large picture.
_WIDTH = 200
_HEIGHT = round(_WIDTH * TILE_ASPECT)
_MARGIN = 20  # This leaves room for the shadow.
_LIP = 18  # The tile's thickness shows below its face.
_RADIUS = 24
_MIDDLE_X = _MARGIN + _WIDTH // 2
_DIMPLE_Y = _MARGIN + 202
_NUMERAL_SIZE = 158
_MAX_NUMERAL_WIDTH = 152
_WILD_INK = (190, 60, 220)


class _Material(NamedTuple):
    top: Colour
    bottom: Colour
    lip: Colour


_IVORY = _Material((255, 251, 236), (242, 230, 198), (190, 170, 126))
_DARK_IVORY = _Material((238, 224, 188), (220, 202, 160), (186, 164, 120))
_WHITE = _Material((255, 255, 255), (250, 251, 253), (190, 195, 204))


class _Shape(NamedTuple):
    """A regular polygon that stands for a colour, for colour-blind players."""

    corners: int
    reach: int
    turn: float = 0.0
    drop: int = 0  # A triangle looks centred only if it sits a little lower.


_SHAPES = {
    "R": _Shape(corners=4, reach=39),
    "Y": _Shape(corners=3, reach=40, drop=8),
    "B": _Shape(corners=4, reach=37, turn=pi / 4),
    "K": _Shape(corners=40, reach=29),
}


@lru_cache(maxsize=320)
def tile_image(face: str, width: int, shapes: bool) -> Surface:
    """Return a sprite's face as a picture, with the tile in the middle and its shadow around it."""
    large = _large_image(face, shapes)
    return smoothscale(large, [max(1, round(side * width / _WIDTH)) for side in large.size])


@lru_cache(maxsize=32)  # About this many tiles are ever in the air at once.
def _large_image(face: str, shapes: bool) -> Surface:
    if face == BLANK:
        return _body(_WHITE)
    if face == BACK:
        return _back()
    if face.startswith(WILD):
        return _okey_showing(face.removeprefix(WILD))
    return _false_joker() if face == "J" else _numbered_tile(face, shapes)


@cache
def _body(material: _Material) -> Surface:
    """Return a tile with nothing on it. The picture is shared, so copy it before drawing on it."""
    image = blank((_WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN))
    image.blit(halo((_WIDTH, _HEIGHT), _RADIUS, (0, 0, 0, 150), 14), (_MARGIN - 13, _MARGIN - 8))
    image.blit(slab((_WIDTH, _HEIGHT), _RADIUS, material.lip), (_MARGIN, _MARGIN))
    front_size = (_WIDTH - 4, _HEIGHT - _LIP)
    front_corner = (_MARGIN + 2, _MARGIN + 1)
    image.blit(slab(front_size, _RADIUS - 2, material.top, material.bottom), front_corner)
    image.blit(ring(front_size, _RADIUS - 2, (255, 255, 255, 150), 4), front_corner)
    return image


def _numbered_tile(face: str, shapes: bool) -> Surface:
    image = _body(_IVORY).copy()
    colour = face[0]
    _draw_numeral(image, face)
    if shapes:
        shape = _SHAPES[colour]
        reaches = [shape.reach] * shape.corners
        _draw_star(image, INKS[colour], _DIMPLE_Y + shape.drop, reaches, shape.turn)
    else:
        _draw_dimple(image, INKS[colour])
    return image


def _false_joker() -> Surface:
    image = _body(_IVORY).copy()
    _draw_star(image, STAR_INK, _MARGIN + 98, [76, 31] * 5)
    _draw_dimple(image, STAR_INK)
    return image


def _okey_showing(face: str) -> Surface:
    image = _body(_WHITE).copy()
    _draw_numeral(image, face)
    image.blit(ring((_WIDTH, _HEIGHT), _RADIUS, _WILD_INK, 16), (_MARGIN, _MARGIN))
    _draw_star(image, _WILD_INK, _DIMPLE_Y + 2, [46, 17] * 4)
    return image


def _back() -> Surface:
    image = _body(_DARK_IVORY).copy()
    frame = ring((_WIDTH - 48, _HEIGHT - _LIP - 46), 12, (150, 120, 66, 90), 5)
    image.blit(frame, (_MARGIN + 24, _MARGIN + 24))
    for turn in (0, pi / 4):  # Two squares make an eight-pointed star.
        _draw_star(image, (196, 172, 122), _MARGIN + 131, [44] * 4, turn)
    return image


def _draw_numeral(image: Surface, face: str) -> None:
    colour = face[0]
    number = face[1:]
    glyphs = load_font(_NUMERAL_SIZE).render(number, True, INKS[colour])
    glyphs = glyphs.subsurface(glyphs.get_bounding_rect())
    glyphs = smoothscale(glyphs, (min(glyphs.width, _MAX_NUMERAL_WIDTH), glyphs.height))
    image.blit(glyphs, glyphs.get_rect(center=(_MIDDLE_X, _MARGIN + 92)))


def _draw_dimple(image: Surface, ink: Colour) -> None:
    dimple = slab((62, 62), 31, (212, 196, 158), (255, 252, 240))
    dimple.blit(slab((30, 30), 15, ink), (16, 16))
    image.blit(dimple, dimple.get_rect(center=(_MIDDLE_X, _DIMPLE_Y)))


def _draw_star(image: Surface, ink: Colour, y: int, reaches: list[int], turn: float = 0) -> None:
    corners = star((_MIDDLE_X, y), reaches, turn)
    pygame.draw.polygon(image, ink, corners)
    pygame.draw.aalines(image, ink, True, corners)
