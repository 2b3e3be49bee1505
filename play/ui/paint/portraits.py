"""This module draws the regulars of the coffeehouse, from curves on a square of 100 by 100."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import cos, radians, sin

import pygame
from pygame.transform import smoothscale

from play.assets.theme import WHITE, Colour, Mood
from play.table.geometry import Box, Point
from play.ui.paint.canvas import Canvas
from play.ui.paint.shapes import gradient, lit, round_off

_INK = (46, 30, 28)
_GOLD = (244, 196, 72)
_FAIR = (248, 208, 178)
_WARM = (234, 182, 142)
_TAN = (206, 148, 106)
_OVERSAMPLING = 4  # pygame's polygons are jagged, so a portrait is drawn large and scaled down.


def paint_portrait(canvas: Canvas, box: Box, who: str, mood: Mood = "calm") -> None:
    rect = canvas.rect(box)
    canvas.surface.blit(portrait(who, rect.width, mood), rect)


@lru_cache(maxsize=48)
def portrait(who: str, pixels: int, mood: Mood) -> pygame.Surface:
    wall, draw = _REGULARS[who]
    side = pixels * _OVERSAMPLING
    pen = _Pen(gradient((side, side), wall, lit(wall, 0.66)), mood)
    draw(pen)
    return round_off(smoothscale(pen.surface, (pixels, pixels)), pixels // 2)


def _points(text: str) -> list[Point]:
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]


def _mirrored(points: Sequence[Point]) -> list[Point]:
    return [(100 - x, y) for x, y in points]


def _rounded(points: Sequence[Point]) -> list[Point]:
    """Return a smooth curve, by Chaikin's corner cutting. A point given twice stays a corner."""
    curve = [pygame.Vector2(point) for point in points]
    for _ in range(3):
        edges = pairwise(curve)
        curve = [curve[0], *(a.lerp(b, t) for a, b in edges for t in (0.25, 0.75)), curve[-1]]
    return [(point.x, point.y) for point in curve]


class _Pen:
    """The pen draws outlines written as "x,y x,y …".

    With `mirror`, and for each of the pairs, a shape is repeated on the face's other side.
    """

    def __init__(self, surface: pygame.Surface, mood: Mood) -> None:
        self.surface = surface
        self.mood = mood
        self._scale = surface.width / 100

    def shape(self, colour: Colour, outline: str, mirror: bool = False) -> None:
        points = _points(outline)
        self._fill(colour, _rounded(points), mirror)

    def symmetric(self, colour: Colour, left_half: str) -> None:
        """Fill a symmetrical shape, given the half that starts and ends on the middle line."""
        points = _points(left_half)
        self._fill(colour, _rounded([*points, *_mirrored(points)[::-1]]), mirror=False)

    def oval(self, colour: Colour, x: float, y: float, w: float, h: float = 0) -> None:
        turns = map(radians, range(0, 360, 8))
        self._fill(colour, [(x + w * cos(a), y + (h or w) * sin(a)) for a in turns], mirror=False)

    def oval_pair(self, colour: Colour, x: float, y: float, w: float, h: float = 0) -> None:
        for side in (x, 100 - x):
            self.oval(colour, side, y, w, h)

    def stroke(self, colour: Colour, path: str, width: float, mirror: bool = False) -> None:
        self._trace(colour, _rounded(_points(path)), width, mirror)

    def hoop_pair(self, colour: Colour, x: float, y: float, reach: float, width: float) -> None:
        turns = map(radians, range(0, 361, 10))
        self._trace(
            colour, [(x + reach * cos(a), y + reach * sin(a)) for a in turns], width, mirror=True
        )

    def _trace(self, colour: Colour, points: list[Point], width: float, mirror: bool) -> None:
        for path in (points, _mirrored(points)) if mirror else (points,):
            pixels = [pygame.Vector2(point) * self._scale for point in path]
            for start, end in pairwise(pixels):
                steps = 1 + int(start.distance_to(end))
                for step in range(steps + 1):
                    spot = start.lerp(end, step / steps)
                    pygame.draw.circle(self.surface, colour, spot, width * self._scale / 2)

    def _fill(self, colour: Colour, points: list[Point], mirror: bool) -> None:
        for outline in (points, _mirrored(points)) if mirror else (points,):
            pixels = [(x * self._scale, y * self._scale) for x, y in outline]
            pygame.draw.polygon(self.surface, colour, pixels)


def _bust(pen: _Pen, skin: Colour, clothes: Colour) -> None:
    pen.symmetric(clothes, "50,80 34,80 14,88 8,104 8,104 50,104")
    pen.symmetric(lit(skin, 0.86), "50,66 41,66 41,66 41,80 39,83 50,93")


def _face(pen: _Pen, skin: Colour, jaw: float = 33) -> None:
    pen.oval_pair(lit(skin, 0.93), 27, 53, 4.2, 6)
    pen.symmetric(skin, f"50,20 34,21 27,36 27,56 {jaw},73 44,79 50,79")
    red, green, blue = skin
    blush = (red, round(green * 0.87), round(blue * 0.87))
    pen.oval_pair(blush, 35.5, 61, 4.6, 3.2)
    pen.stroke(lit(skin, 0.78), "46.5,59 48,61.6 52,61.6 53.5,59", 1.5)


def _eyes(pen: _Pen, brows: Colour, weight: float = 2.0, lashes: bool = False) -> None:
    if pen.mood == "glad":
        pen.stroke(_INK, "36,52.5 38,48.6 42,48.6 44,52.5", 1.8, mirror=True)
    else:
        pen.oval_pair(WHITE, 40, 51, 4.3, 3.7)
        pen.oval_pair(_INK, 40.5, 51.2, 2.7, 2.9)
        for x in (39.6, 58.6):
            pen.oval(WHITE, x, 50, 0.9)
        pen.stroke(_INK, "35.6,50.6 38,47 42,47 44.3,50", 1.5 if lashes else 0.9, mirror=True)
    if lashes:
        pen.stroke(_INK, "36,50.6 33.6,48.8", 1.3, mirror=True)
    arch = "35,45 40,43.4 45,40.8" if pen.mood == "glum" else "35,44 39,41 45,42.8"
    pen.stroke(brows, arch, weight, mirror=True)


def _mouth(pen: _Pen, lips: Colour = (150, 72, 62), y: float = 67) -> None:
    if pen.mood == "glad":
        pen.symmetric((116, 36, 40), f"50,{y - 1} 42,{y - 2} 42,{y - 2} 44,{y + 6} 50,{y + 7}")
        pen.symmetric(
            WHITE, f"50,{y - 1} 43.4,{y - 1.6} 43.4,{y - 1.6} 44.5,{y + 1.6} 50,{y + 1.8}"
        )
    else:
        ends, middle = (y + 3, y - 0.5) if pen.mood == "glum" else (y - 0.5, y + 3.6)
        pen.stroke(lips, f"43.5,{ends} 47,{middle} 53,{middle} 56.5,{ends}", 2)


def _glasses(pen: _Pen, colour: Colour) -> None:
    pen.hoop_pair(colour, 39.6, 51.4, 7.6, 1.5)
    pen.stroke(colour, "47.2,50.5 50,48.8 52.8,50.5", 1.4)
    pen.stroke(colour, "32,50 27.5,48.5", 1.4, mirror=True)


def _moustache(pen: _Pen, colour: Colour) -> None:
    pen.shape(colour, "50,62.5 45,60.5 38,64 33,70 33,70 42,70 48,67.5 50,66", mirror=True)


def _student(pen: _Pen) -> None:
    hair = (62, 40, 30)
    top = (216, 74, 60)
    pen.symmetric(lit(top, 0.78), "50,70 30,70 22,84 36,94 50,96")
    _bust(pen, _WARM, top)
    pen.stroke(lit(top, 0.78), "33,80 39,91 50,95", 5, mirror=True)
    pen.stroke(WHITE, "43,93 42.5,101", 1.4, mirror=True)
    _face(pen, _WARM)
    pen.shape(
        hair,
        "28,51 23,38 25,22 36,15 44,9 44,9 46,13 58,8 58,8 58,13 72,16 78,32 72,51 72,51 69,35 "
        "63,30 63,30 52,36 40,35 40,35 43,31 32,35 28,51",
    )
    _eyes(pen, hair)
    _mouth(pen)


def _uncle(pen: _Pen) -> None:
    cap = (112, 92, 72)
    grey = (92, 86, 84)
    _bust(pen, _TAN, (86, 62, 48))
    pen.symmetric((240, 236, 224), "50,88 40,78 40,78 35,82 35,82 44,104 44,104 50,104")
    _face(pen, _TAN, jaw=29)
    pen.shape((188, 184, 180), "26,36 25,48 29,54 29,54 32,38", mirror=True)
    _eyes(pen, grey, 3.2)
    _mouth(pen, y=69.5)
    _moustache(pen, grey)
    pen.symmetric(cap, "50,11 30,12 17,27 23,37 23,37 50,33")
    for x in (31, 43):
        pen.stroke(lit(cap, 1.2), f"{x - 3},31 {x},19 {x + 4},13.5", 0.9, mirror=True)
    pen.symmetric(lit(cap, 0.68), "50,27 32,29 23,38 23,38 36,37 50,37.5")


def _auntie(pen: _Pen) -> None:
    scarf = (196, 48, 72)
    _bust(pen, _FAIR, (64, 120, 96))
    pen.symmetric(scarf, "50,10 28,12 17,36 18,62 30,82 50,88")
    pen.shape(lit(scarf, 0.82), "50,84 40,88 33,101 33,101 46,97 50,86", mirror=True)
    pen.symmetric(_FAIR, "50,24 36,26 28,42 28,60 36,75 45,80 50,80")
    pen.oval_pair((246, 170, 156), 36, 63, 5, 3.6)
    pen.stroke(lit(_FAIR, 0.78), "46.5,59 48,61.6 52,61.6 53.5,59", 1.5)
    pen.shape((200, 196, 198), "50,24 36,25 28,44 28,44 42,36 50,28", mirror=True)
    for x, y in ((27, 46), (28.5, 38), (32, 31), (38, 26), (46, 23.5), (27, 55), (29, 64)):
        pen.oval_pair((255, 236, 170), x, y, 2)
    for x, y in ((23, 34), (31, 20), (43, 15), (21.5, 52), (25, 69), (35, 79)):
        pen.oval_pair((255, 190, 200), x, y, 1.5)
    pen.oval(lit(scarf, 1.12), 50, 85, 4.5, 3.8)
    _eyes(pen, (140, 124, 120), 1.6)
    _glasses(pen, (150, 104, 44))
    _mouth(pen, (190, 84, 92))


def _singer(pen: _Pen) -> None:
    hair = (54, 32, 40)
    for turn in map(radians, range(-125, 126, 25)):
        pen.oval(hair, 50 + 26 * sin(turn), 48 - 29 * cos(turn), 11.5)
    pen.oval(hair, 50, 52, 30)
    _bust(pen, _TAN, (250, 200, 60))
    _face(pen, _TAN, jaw=35)
    for x, y in ((29, 37), (35, 28), (45, 24), (56, 25), (65, 29), (71, 38)):
        pen.oval(hair, x, y, 8)
    for turn in map(radians, range(0, 360, 72)):
        pen.oval((240, 76, 88), 72 + 4.4 * sin(turn), 25 - 4.4 * cos(turn), 3.6)
    pen.oval(_GOLD, 72, 25, 2.4)
    pen.hoop_pair(_GOLD, 26.5, 65, 5.2, 1.5)
    _eyes(pen, hair, 1.7, lashes=True)
    _mouth(pen, (176, 36, 56))


def _captain(pen: _Pen) -> None:
    navy = (30, 48, 92)
    beard = (240, 238, 232)
    _bust(pen, _WARM, navy)
    pen.stroke(_GOLD, "18,90 28,85", 3, mirror=True)
    _face(pen, _WARM)
    pen.symmetric(beard, "50,63 38,64 31,58 28,46 28,46 24,62 30,80 42,90 50,91")
    _mouth(pen, y=70)
    _moustache(pen, lit(beard, 0.88))
    _eyes(pen, lit(beard, 0.95), 3.2)
    pen.symmetric(WHITE, "50,7 30,9 15,20 27,30 27,30 50,30")
    pen.symmetric(navy, "50,24 27,26 27,26 27,35 27,35 50,34")
    pen.symmetric((20, 22, 30), "50,31 34,31 25,37 25,37 38,39 50,39.5")
    pen.stroke(_GOLD, "28,32 40,30.4 50,30.4", 1.3, mirror=True)
    pen.stroke(_GOLD, "50,12 50,22", 1.6)
    pen.stroke(_GOLD, "45,18 46,22 50,22.6", 1.6, mirror=True)
    pen.stroke(_GOLD, "47.5,14.6 50,14.6", 1.3, mirror=True)


def _teacher(pen: _Pen) -> None:
    hair = (74, 64, 62)
    _bust(pen, _FAIR, (132, 98, 60))
    pen.symmetric(WHITE, "50,86 40,78 40,78 36,82 36,82 45,104 45,104 50,104")
    pen.shape((170, 36, 48), "50,90 40,84 40,84 40,96 40,96 50,90", mirror=True)
    pen.oval_pair(hair, 27, 41, 6, 9)
    _face(pen, _FAIR, jaw=35)
    pen.stroke(lit(_FAIR, 1.07), "38,29 42,25 48,24.5", 2.6)
    pen.stroke(lit(_FAIR, 0.88), "42,35.5 50,34 58,35.5", 0.9)
    pen.symmetric(hair, "50,62 42,62 39,70 43,80 50,84")
    pen.oval(_FAIR, 50, 69.6, 7.4, 4.2)
    _eyes(pen, hair, 2.4)
    _glasses(pen, _INK)
    _mouth(pen, y=67.6)


def _doctor(pen: _Pen) -> None:
    hair = (158, 74, 40)
    pen.oval(lit(hair, 0.85), 50, 14, 12, 10)
    pen.symmetric(hair, "50,15 30,16 20,38 24,64 50,64")
    _bust(pen, _FAIR, (46, 62, 124))
    _face(pen, _FAIR, jaw=35)
    pen.shape(hair, "60,18 34,16 25,34 27,52 27,52 33,39 50,35 60,26 60,26 66,37 73,52 73,52 76,28")
    pen.stroke(lit(hair, 1.25), "31,34 38,25 52,22", 1.2)
    for x, y in ((38.5, 84), (41, 88), (44.4, 91), (48.1, 92.6), (26.6, 60)):
        pen.oval_pair(WHITE, x, y, 1.9)
    _eyes(pen, lit(hair, 0.8), 1.6, lashes=True)
    _mouth(pen, (204, 70, 84))


def _cat(pen: _Pen) -> None:
    fur = (232, 152, 66)
    cream = (255, 240, 216)
    pink = (238, 140, 146)
    stripe = lit(fur, 0.72)
    pen.symmetric(fur, "50,70 30,74 20,104 20,104 50,104")
    pen.oval(cream, 50, 98, 14, 16)
    pen.stroke((190, 40, 52), "32,80 42,86 58,86 68,80", 4)
    for colour, reach in (((24, 70, 190), 5), (WHITE, 3.3), ((110, 196, 250), 2.2), (_INK, 1.1)):
        pen.oval(colour, 50, 90, reach)  # The blue bead against the evil eye.
    pen.shape(fur, "22,46 19,24 22,12 22,12 36,20 46,32", mirror=True)
    pen.shape(pink, "26,38 24,26 25.5,19 25.5,19 33,25 39,33", mirror=True)
    pen.symmetric(fur, "50,26 30,27 19,46 17,64 32,80 50,81")
    for path in ("50,28 50,40", "43,29 44.5,38", "20,54 28,56", "20,62 28,61"):
        pen.stroke(stripe, path, 2.6, mirror=True)
    pen.oval_pair(cream, 44, 68, 9, 7.5)
    if pen.mood == "glad":
        pen.stroke(_INK, "32,53 35,47 41,47 44,53", 2, mirror=True)
    else:
        height = 3.2 if pen.mood == "glum" else 5.6
        pen.oval_pair((176, 220, 96), 38, 51, 6, height)
        pen.oval_pair(_INK, 38.4, 51, 2.1, height * 0.88)
    pen.symmetric(pink, "50,60 45,60 45,61 50,66")
    pen.stroke(_INK, "50,65 50,69 46,72 42,69", 1.2, mirror=True)
    for path in ("37,66 14,63", "37,70 15,73"):
        pen.stroke(WHITE, path, 0.8, mirror=True)


def _robot(pen: _Pen) -> None:
    steel = (196, 206, 218)
    light = (96, 240, 224)
    pen.symmetric(lit(steel, 0.8), "50,82 20,82 16,104 16,104 50,104")
    pen.stroke(lit(steel, 0.55), "50,72 50,80", 14)
    pen.stroke(lit(steel, 0.55), "50,26 50,14", 2)
    pen.oval((240, 84, 72), 50, 13, 4)
    pen.oval_pair(lit(steel, 0.66), 23, 51, 5, 9)
    pen.symmetric(steel, "50,24 34,24 24,24 24,36 24,64 24,76 34,76 50,76")
    pen.symmetric((22, 38, 52), "50,34 38,34 30,34 30,42 30,62 30,70 38,70 50,70")
    if pen.mood == "glad":
        pen.stroke(light, "36,50 38,44 43,44 45,50", 2.4, mirror=True)
    else:
        pen.oval_pair(light, 40.5, 47.5, 4, 2 if pen.mood == "glum" else 5)
    ends, middle = (63, 59) if pen.mood == "glum" else (59, 64)
    pen.stroke(light, f"42,{ends} 46,{middle} 54,{middle} 58,{ends}", 2.2)
    pen.oval(light, 50, 92, 3)


# Each regular has the colour of the wall behind them, and the function that draws them.
_REGULARS: dict[str, tuple[Colour, Callable[[_Pen], None]]] = {
    "student": ((255, 214, 110), _student),
    "uncle": ((255, 164, 136), _uncle),
    "auntie": ((150, 212, 255), _auntie),
    "captain": ((200, 170, 255), _captain),
    "singer": ((110, 222, 204), _singer),
    "teacher": ((176, 222, 130), _teacher),
    "doctor": ((255, 190, 214), _doctor),
    "cat": ((132, 176, 255), _cat),
    "robot": ((255, 186, 96), _robot),
}
