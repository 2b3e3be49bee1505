"""This module makes smooth shapes and textures as surfaces, in pixels. None needs a display."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from io import BytesIO
from math import cos, pi, sin

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface
from pygame.transform import smoothscale

from play.assets.theme import Colour, Look
from play.table.geometry import Point

Size = tuple[int, int]
_CLEAR_WHITE = (255, 255, 255, 0)


@lru_cache(maxsize=1)
def _font_file() -> bytes:
    return (files("play") / "assets" / "DejaVuSans-Bold.ttf").read_bytes()


def load_font(pixels: int) -> pygame.Font:
    """Return the font, from memory, since SDL cannot open every path that Python can."""
    pygame.font.init()
    return pygame.Font(BytesIO(_font_file()), pixels)


def blank(size: Size, colour: Colour = (0, 0, 0, 0)) -> Surface:
    surface = Surface(size, pygame.SRCALPHA)
    surface.fill(colour)
    return surface


def lit(colour: Colour, light: float) -> Colour:
    """Return a colour made darker by a factor below 1, or brighter by one above."""
    return tuple(min(255, round(channel * light)) for channel in colour)


def gradient(size: Size, top: Colour, bottom: Colour) -> Surface:
    if top == bottom:
        return blank(size, top)
    _, height = size
    strip = blank((1, height))
    for y in range(height):
        strip.set_at((0, y), pygame.Color(top).lerp(bottom, y / height))
    return pygame.transform.scale(strip, size)


def round_off(surface: Surface, radius: int) -> Surface:
    """Cut the corners away, in place. pygame's own rounded rectangles are jagged."""
    w, h = surface.get_size()
    radius = min(radius, w // 2, h // 2)
    if radius > 0:
        # A disc is drawn four times too large and scaled down, and each quarter masks a corner.
        disc = blank((8 * radius, 8 * radius), _CLEAR_WHITE)
        pygame.draw.circle(disc, "white", (4 * radius, 4 * radius), 4 * radius)
        disc = smoothscale(disc, (2 * radius, 2 * radius))
        for x, y in ((0, 0), (0, 1), (1, 0), (1, 1)):
            corner = (x * radius, y * radius, radius, radius)
            surface.blit(disc, (x * (w - radius), y * (h - radius)), corner, pygame.BLEND_RGBA_MULT)
    return surface


def slab(size: Size, radius: int, top: Colour, bottom: Colour | None = None) -> Surface:
    return round_off(gradient(size, top, bottom or top), radius)


def ring(size: Size, radius: int, colour: Colour, width: int) -> Surface:
    surface = slab(size, radius, colour)
    outer_width, outer_height = size
    inner = (max(1, outer_width - 2 * width), max(1, outer_height - 2 * width))
    hole = slab(inner, radius - width, (0, 0, 0, 255))
    surface.blit(hole, (width, width), special_flags=pygame.BLEND_RGBA_SUB)
    return surface


def halo(size: Size, radius: int, colour: Colour, reach: int) -> Surface:
    """Return a slab whose edge fades out over `reach` on either side, so it is that much larger.

    A pixel's opacity is a smoothstep of its signed distance from the slab's edge.
    """

    def offsets_along(side: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Return the distinct distances past the corners' centres, and each pixel's index in them.

        All of the flat middle shares one distance, so it is worked out only once.
        """
        from_middle = np.abs(np.arange(side + 2 * reach) + 0.5 - side / 2 - reach)
        past_corner = from_middle - (side / 2 - radius)
        return np.unique(past_corner.clip(min=-reach), return_inverse=True)

    width, height = size
    x_offsets, columns = offsets_along(width)
    y_offsets, rows = offsets_along(height)
    x, y = np.meshgrid(x_offsets, y_offsets, indexing="ij")
    signed_distance = np.hypot(x.clip(0), y.clip(0)) + np.maximum(x, y).clip(max=0) - radius
    share = (0.5 - signed_distance / (2 * reach)).clip(0, 1)
    *_, opacity = colour
    alpha = (opacity * share * share * (3 - 2 * share)).astype(np.uint8)
    surface = blank((len(columns), len(rows)), colour)
    pygame.surfarray.pixels_alpha(surface)[:] = alpha[columns][:, rows]
    return surface


def star(centre: Point, reaches: Sequence[float], turn: float = 0.0) -> list[Point]:
    """Return the corners of a star, clockwise from the top, given each one's distance."""
    x, y = centre
    step = 2 * pi / len(reaches)
    return [
        (x + reach * sin(turn + i * step), y - reach * cos(turn + i * step))
        for i, reach in enumerate(reaches)
    ]


def _noise(size: Size, darkest: int, seed: int) -> Surface:
    grey = np.random.default_rng(seed).integers(darkest, 256, (*size, 1), dtype=np.uint8)
    surface = blank(size, (0, 0, 0, 255))
    pygame.surfarray.blit_array(surface, grey.repeat(3, axis=2))
    return surface


def lay_felt(cloth: Surface, look: Look) -> None:
    """Fill a surface with cloth under a lamp: bright in the middle, dark in the corners."""
    x, y = np.meshgrid(np.linspace(-1, 1, 96), np.linspace(-0.85, 1.15, 64), indexing="ij")
    light = 0.42 + 0.7 * np.exp(-0.8 * (x * x + y * y))
    lamp = Surface((96, 64), depth=32)
    pygame.surfarray.blit_array(lamp, (light[..., None] * look.felt).astype(np.uint8))
    cloth.blit(smoothscale(lamp, cloth.size), (0, 0))
    _weave_in(cloth, _noise((192, 192), 238, seed=1))
    _weave_in(cloth, _lattice(max(24, min(cloth.size) // 9), look.motif.points, look.motif.waist))


def _weave_in(cloth: Surface, pattern: Surface) -> None:
    """Darken the cloth with a square pattern, repeated outward from its middle line."""
    side = pattern.width
    for left in range(cloth.width // 2 % side - side, cloth.width, side):
        for top in range(0, cloth.height, side):
            cloth.blit(pattern, (left, top), special_flags=pygame.BLEND_RGB_MULT)


def _lattice(side: int, points: int, waist: float) -> Surface:
    """Return one cell of a faint pattern: a grey star with a smaller white star inside it."""
    cell = blank((400, 400), (255, 255, 255, 255))
    for reach, shade in ((206, 236), (192, 255)):
        pygame.draw.polygon(cell, (shade,) * 3, star((200, 200), [reach, reach * waist] * points))
    return smoothscale(cell, (side, side))


def wood(size: Size, colour: Colour, top: float, bottom: float, seed: int) -> Surface:
    """Return a plank whose brightness runs from `top` to `bottom`."""
    _, height = size
    plank = gradient(size, lit(colour, top), lit(colour, bottom))
    # Noise that is stretched sideways makes the grain: first broad streaks, and then fine ones.
    for streaks, darkest in (((7, height // 6 + 2), 216), ((24, height // 2 + 2), 228)):
        grain = smoothscale(_noise(streaks, darkest, seed), size)
        plank.blit(grain, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    return plank
