"""The one place where a tile is painted. It is painted large once, and scaled down to any size."""

from functools import cache, lru_cache
from math import pi

import pygame
from pygame import Surface
from pygame.transform import smoothscale

from play.paint.shapes import blank, halo, load_font, ring, slab, star
from play.paint.theme import INKS, STAR_INK, Colour
from play.table.layout import TILE_ASPECT
from play.table.motion import BACK, BLANK, WILD

_WIDTH = 200
_HEIGHT = round(_WIDTH * TILE_ASPECT)
_MARGIN = 20  # Room for the shadow.
_WILD_INK = (190, 60, 220)
_LIP = 18
_RADIUS = 24
_MIDDLE = _MARGIN + _WIDTH // 2
_DIMPLE = (_MIDDLE, _MARGIN + 202)
# Corners, the turn of the first one, and reach: a shape for each colour, for colour-blind players.
_SHAPES = {"R": (4, 0.0, 39), "Y": (3, 0.0, 40), "B": (4, pi / 4, 37), "K": (40, 0.0, 29)}


@lru_cache(maxsize=320)
def tile_image(face: str, width: int, shapes: bool) -> Surface:
    """`face` is as a sprite's. The tile is centred in the image, its shadow around it."""
    master = _master(face, shapes)
    return smoothscale(master, [max(1, round(side * width / _WIDTH)) for side in master.size])


@cache
def _body(top: Colour, bottom: Colour, lip: Colour) -> Surface:
    image = blank((_WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN))
    image.blit(halo((_WIDTH, _HEIGHT), _RADIUS, (0, 0, 0, 150), 14), (_MARGIN - 13, _MARGIN - 8))
    image.blit(slab((_WIDTH, _HEIGHT), _RADIUS, lip), (_MARGIN, _MARGIN))
    front = (_WIDTH - 4, _HEIGHT - _LIP)
    image.blit(slab(front, _RADIUS - 2, top, bottom), (_MARGIN + 2, _MARGIN + 1))
    image.blit(ring(front, _RADIUS - 2, (255, 255, 255, 150), 4), (_MARGIN + 2, _MARGIN + 1))
    return image


@lru_cache(maxsize=32)  # About as many as are ever in the air at once.
def _master(face: str, shapes: bool) -> Surface:
    if face == BLANK:
        return _body((255, 255, 255), (250, 251, 253), (190, 195, 204))
    if face.startswith(WILD):
        image = _master(BLANK, shapes).copy()
        _numeral(image, face[2:], INKS[face[1]])
        image.blit(ring((_WIDTH, _HEIGHT), _RADIUS, _WILD_INK, 16), (_MARGIN, _MARGIN))
        _polygon(image, _WILD_INK, (_DIMPLE[0], _DIMPLE[1] + 2), [46, 17] * 4, 0)
        return image
    if face == BACK:
        image = _body((238, 224, 188), (220, 202, 160), (186, 164, 120)).copy()
        frame = ring((_WIDTH - 48, _HEIGHT - _LIP - 46), 12, (150, 120, 66, 90), 5)
        image.blit(frame, (_MARGIN + 24, _MARGIN + 24))
        for turn in (0, pi / 4):
            _polygon(image, (196, 172, 122), (_MIDDLE, _MARGIN + 131), [44] * 4, turn)
        return image
    image = _body((255, 251, 236), (242, 230, 198), (190, 170, 126)).copy()
    if face == "J":
        _polygon(image, STAR_INK, (_MIDDLE, _MARGIN + 98), [76, 31] * 5, 0)
    else:
        _numeral(image, face[1:], INKS[face[0]])
    if shapes and face != "J":
        corners, turn, reach = _SHAPES[face[0]]
        centre = (_DIMPLE[0], _DIMPLE[1] + (8 if corners == 3 else 0))
        _polygon(image, INKS[face[0]], centre, [reach] * corners, turn)
    else:
        dimple = slab((62, 62), 31, (212, 196, 158), (255, 252, 240))
        dimple.blit(slab((30, 30), 15, INKS.get(face[0], STAR_INK)), (16, 16))
        image.blit(dimple, dimple.get_rect(center=_DIMPLE))
    return image


def _numeral(image: Surface, number: str, ink: Colour) -> None:
    glyphs = load_font(158).render(number, True, ink)
    glyphs = glyphs.subsurface(glyphs.get_bounding_rect())
    glyphs = smoothscale(glyphs, (min(glyphs.width, 152), glyphs.height))
    image.blit(glyphs, glyphs.get_rect(center=(_MIDDLE, _MARGIN + 92)))


def _polygon(
    image: Surface, ink: Colour, centre: tuple[int, int], reaches: list[int], turn: float
) -> None:
    corners = star(centre, reaches, turn)
    pygame.draw.polygon(image, ink, corners)
    pygame.draw.aalines(image, ink, True, corners)
