"""Quiet sounds, synthesized on first use. Without an audio device there is only silence."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property

import numpy as np
import pygame

_RATE = 44_100
# Each sound is some struck notes: (start in seconds, pitch in Hz, decay in seconds, loudness).
_NOTES: dict[str, list[tuple[float, float, float, float]]] = {
    "draw": [(0, 1500, 0.006, 0.10), (0, 2600, 0.004, 0.06)],
    "place": [(0, 1100, 0.007, 0.11), (0, 2300, 0.004, 0.05)],
    "discard": [(0, 760, 0.012, 0.17), (0, 1900, 0.007, 0.09), (0.035, 2200, 0.004, 0.04)],
    "shuffle": [(i * 0.045, 1200 + i * 370 % 900, 0.006, 0.07) for i in range(9)],
    "turn": [(0.2, 880, 0.07, 0.04)],
    "refuse": [(0, 196, 0.04, 0.10)],
    "win": [(i * 0.11, pitch, 0.16, 0.08) for i, pitch in enumerate((523, 659, 784, 1047))],
    "end": [(0, 440, 0.13, 0.06), (0.16, 349, 0.18, 0.06)],
}


@cache
def synthesize(name: str) -> bytes:
    """Mono, signed 16-bit samples."""
    notes = _NOTES[name]
    time = np.arange(int(_RATE * max(start + 7 * decay for start, _, decay, _ in notes))) / _RATE
    wave = np.zeros_like(time)
    for start, pitch, decay, loudness in notes:
        since = np.maximum(0, time - start)
        wave += loudness * np.sin(2 * np.pi * pitch * since) * np.exp(-since / decay)
    return (wave * 32767).astype(np.int16).tobytes()


class Sounds:
    @cached_property
    def _sounds(self) -> dict[str, "pygame.mixer.Sound"]:
        try:
            with _muted_stderr():
                pygame.mixer.init(_RATE, -16, 1, 1024, allowedchanges=0)
            return {name: pygame.mixer.Sound(buffer=synthesize(name)) for name in _NOTES}
        except (pygame.error, NotImplementedError):
            return {}

    def play(self, name: str) -> None:
        if self._sounds:
            self._sounds[name].play()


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
