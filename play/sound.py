"""Quiet sounds, synthesized on first use. Without an audio device there is only silence."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
import pygame

_RATE = 44_100
_DECAYS_HEARD = 7  # By then a note has a thousandth of its loudness.


class _Voice(NamedTuple):
    overtones: tuple[tuple[float, float], ...]  # Each a multiple of the pitch, and its loudness.
    noise: float = 0.0  # The scrape of the first contact.


# A tile rings at pitches that are no multiples of each other, and a string at those that are.
_TILE = _Voice(((1, 0.5), (1.59, 0.3), (2.76, 0.2)), noise=0.45)
_WOOD = _Voice(((1, 0.7), (2.3, 0.3)), noise=0.2)
_STRING = _Voice(((1, 0.5), (2, 0.25), (3, 0.15), (4, 0.06), (5, 0.04)), noise=0.05)
_GLASS = _Voice(((1, 0.8), (2.32, 0.2)))


class _Note(NamedTuple):
    voice: _Voice
    start: float  # Seconds.
    pitch: float  # Hertz.
    decay: float  # Seconds.
    loudness: float


def _clack(start: float, pitch: float, loudness: float) -> list[_Note]:
    """A tile meeting wood."""
    knock = _Note(_WOOD, start, pitch / 5, 0.014, loudness / 2)
    return [_Note(_TILE, start, pitch, 0.006, loudness), knock]


def _clatter(start: float, seconds: float, tiles: int, loudness: float) -> list[_Note]:
    between = Random(tiles).uniform
    return [
        _Note(_TILE, start + between(0, seconds), between(1400, 3000), 0.005, loudness * weight)
        for weight in (between(0.4, 1) for _ in range(tiles))
    ]


def _clacks(start: float, count: int, pause: float, loudness: float) -> list[_Note]:
    strikes = (_clack(start + i * pause, 1500 + i * 370 % 600, loudness) for i in range(count))
    return [note for strike in strikes for note in strike]


def _tune(start: float, pause: float, semitones: tuple[int, ...], ring: float) -> list[_Note]:
    """Plucked notes, counted from the A of 440 Hz. The last rings on."""
    last = len(semitones) - 1
    return [
        _Note(_STRING, start + i * pause, 440 * 2 ** (step / 12), ring if i == last else 0.1, 0.11)
        for i, step in enumerate(semitones)
    ]


SOUNDS: dict[str, list[_Note]] = {
    "deal": [*_clatter(0, 0.45, 46, 0.08), *_clacks(0.5, 8, 0.075, 0.09)],
    "draw": _clack(0, 2100, 0.11),
    "take": [*_clack(0, 1700, 0.1), *_clack(0.09, 2400, 0.12), *_tune(0.09, 0, (7,), 0.05)],
    "place": _clack(0, 1500, 0.11),
    "discard": [*_clack(0, 1150, 0.17), *_clack(0.04, 2200, 0.04)],
    "lay": _clacks(0, 4, 0.055, 0.13),
    "turn": [_Note(_GLASS, start, 1760, 0.06, 0.03) for start in (0.2, 0.31)],  # A tea spoon.
    "refuse": [_Note(_WOOD, start, 180, 0.03, 0.11) for start in (0, 0.11)],
    "penalty": _tune(0, 0.14, (-8, -14), 0.2),
    "finish": [*_clack(0, 900, 0.18), *_clacks(0.18, 7, 0.035, 0.08)],
    "slam": [
        _Note(_WOOD, 0, 78, 0.09, 0.17),
        *_clack(0, 820, 0.13),
        *_clatter(0.05, 0.28, 22, 0.07),  # Every rack on the table rattles.
    ],
    "win": _tune(0.1, 0.1, (0, 4, 7, 12), 0.3),
    "lose": _tune(0.1, 0.15, (5, 4, 1, 0), 0.25),  # Down the Hicaz tetrachord.
    "end": _tune(0, 0.16, (0, -5), 0.2),
    "match": [
        *_tune(0, 0.11, (0, 4, 7, 12, 7, 12, 14, 16), 0.45),
        *_tune(0.77, 0, (0,), 0.45),
        *_clatter(0.8, 0.9, 60, 0.04),
    ],
}


def synthesize(name: str) -> bytes:
    """Mono, signed 16-bit samples."""
    notes, chance = SOUNDS[name], np.random.default_rng(0)
    wave = np.zeros(2 + int(_RATE * max(n.start + _DECAYS_HEARD * n.decay for n in notes)))
    for voice, start, pitch, decay, loudness in notes:
        time = np.arange(int(_RATE * _DECAYS_HEARD * decay), dtype=np.float32) / _RATE
        sound = voice.noise * chance.uniform(-1, 1, len(time)) * np.exp(-time / 0.002)
        for multiple, share in voice.overtones:  # The higher ones die away sooner.
            fading = np.exp(-time * multiple**0.5 / decay)
            sound += share * np.sin(2 * np.pi * pitch * multiple * time) * fading
        first = int(_RATE * start)
        wave[first : first + len(time)] += loudness * sound
    return (wave * 32767).astype(np.int16).tobytes()


class Sounds:
    def __init__(self) -> None:
        self._made: dict[str, pygame.mixer.Sound] = {}

    @cached_property
    def _audible(self) -> bool:
        try:
            with _muted_stderr():
                pygame.mixer.init(_RATE, -16, 1, 1024, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return False
        return True

    def play(self, name: str) -> None:
        if self._audible:
            if name not in self._made:
                self._made[name] = pygame.mixer.Sound(buffer=synthesize(name))
            self._made[name].play()


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """ALSA writes its complaints straight to the descriptor."""
    try:
        saved = os.dup(2)
    except OSError:  # Started with no console.
        yield
        return
    sink = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(sink, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(sink)
