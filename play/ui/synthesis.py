"""This module synthesizes the table's quiet sounds, so that the game ships no audio files.

Each sound is a list of notes. A note is a few decaying sine waves and a short burst of noise.
"""

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 44_100
_DECAYS_HEARD = 7  # After this many decay times, a note has a thousandth of its loudness.
_NOISE_DECAY_SECONDS = 0.002
_CONCERT_A_HERTZ = 440


class _Voice(NamedTuple):
    """The timbre of a material."""

    overtones: tuple[tuple[float, float], ...]  # Each is a multiple of the pitch, and its loudness.
    noise: float = 0.0  # The loudness of the scrape at the first contact.


# A tile rings at pitches that are not multiples of each other, and a string at pitches that are.
_TILE = _Voice(((1, 0.5), (1.59, 0.3), (2.76, 0.2)), noise=0.45)
_WOOD = _Voice(((1, 0.7), (2.3, 0.3)), noise=0.2)
_STRING = _Voice(((1, 0.5), (2, 0.25), (3, 0.15), (4, 0.06), (5, 0.04)), noise=0.05)
_GLASS = _Voice(((1, 0.8), (2.32, 0.2)))


class _Note(NamedTuple):
    voice: _Voice
    start: float  # In seconds from the start of the sound.
    pitch: float  # In hertz.
    decay: float  # The seconds in which the loudness falls by a factor of e.
    loudness: float


def _clack(start: float, *, pitch: float, loudness: float) -> list[_Note]:
    """Return the notes of one tile meeting wood."""
    return [
        _Note(_TILE, start, pitch, decay=0.006, loudness=loudness),
        _Note(_WOOD, start, pitch / 5, decay=0.014, loudness=loudness / 2),
    ]


def _clacks(start: float, *, count: int, pause: float, loudness: float) -> list[_Note]:
    """Return the notes of tiles that are put down one after another."""
    notes = []
    for number in range(count):
        pitch = 1500 + (number * 370) % 600  # Neighbouring tiles differ, in no audible pattern.
        notes += _clack(start + number * pause, pitch=pitch, loudness=loudness)
    return notes


def _clatter(start: float, *, seconds: float, tiles: int, loudness: float) -> list[_Note]:
    """Return the notes of many tiles that knock together at random."""
    rng = Random(tiles)
    notes = []
    for _ in range(tiles):
        strength = rng.uniform(0.4, 1)
        delay = rng.uniform(0, seconds)
        pitch = rng.uniform(1400, 3000)
        notes.append(_Note(_TILE, start + delay, pitch, decay=0.005, loudness=loudness * strength))
    return notes


def _tune(start: float, semitones: list[int], *, pause: float = 0, ring: float) -> list[_Note]:
    """Return plucked notes, counted from concert A. The last one has the decay `ring`."""
    notes = []
    for number, semitone in enumerate(semitones):
        pitch = _CONCERT_A_HERTZ * 2 ** (semitone / 12)
        decay = ring if number == len(semitones) - 1 else 0.1
        notes.append(_Note(_STRING, start + number * pause, pitch, decay, loudness=0.11))
    return notes


SOUNDS: dict[str, list[_Note]] = {
    "deal": [
        *_clatter(0, seconds=0.45, tiles=46, loudness=0.08),
        *_clacks(0.5, count=8, pause=0.075, loudness=0.09),
    ],
    "draw": _clack(0, pitch=2100, loudness=0.11),
    "take": [
        *_clack(0, pitch=1700, loudness=0.1),
        *_clack(0.09, pitch=2400, loudness=0.12),
        *_tune(0.09, [7], ring=0.05),
    ],
    "place": _clack(0, pitch=1500, loudness=0.11),
    "discard": [*_clack(0, pitch=1150, loudness=0.17), *_clack(0.04, pitch=2200, loudness=0.04)],
    "lay": _clacks(0, count=4, pause=0.055, loudness=0.13),
    # A spoon taps a tea glass.
    "turn": [_Note(_GLASS, start, pitch=1760, decay=0.06, loudness=0.03) for start in (0.2, 0.31)],
    "refuse": [_Note(_WOOD, start, pitch=180, decay=0.03, loudness=0.11) for start in (0, 0.11)],
    "penalty": _tune(0, [-8, -14], pause=0.14, ring=0.2),
    "finish": [
        *_clack(0, pitch=900, loudness=0.18),
        *_clacks(0.18, count=7, pause=0.035, loudness=0.08),
    ],
    # The okey is slammed down, and every rack on the table rattles.
    "slam": [
        _Note(_WOOD, start=0, pitch=78, decay=0.09, loudness=0.17),
        *_clack(0, pitch=820, loudness=0.13),
        *_clatter(0.05, seconds=0.28, tiles=22, loudness=0.07),
    ],
    "win": _tune(0.1, [0, 4, 7, 12], pause=0.1, ring=0.3),
    "lose": _tune(0.1, [5, 4, 1, 0], pause=0.15, ring=0.25),  # It goes down the Hicaz tetrachord.
    "end": _tune(0, [0, -5], pause=0.16, ring=0.2),
    "match": [
        *_tune(0, [0, 4, 7, 12, 7, 12, 14, 16], pause=0.11, ring=0.45),
        *_tune(0.77, [0], ring=0.45),
        *_clatter(0.8, seconds=0.9, tiles=60, loudness=0.04),
    ],
}


@cache
def synthesize(name: str) -> bytes:
    """Return one of the `SOUNDS` as mono, signed 16-bit samples."""
    notes = SOUNDS[name]
    rng = np.random.default_rng(0)
    seconds = max(note.start + _DECAYS_HEARD * note.decay for note in notes)
    wave = np.zeros(int(SAMPLE_RATE * seconds) + 2)  # The two spare samples allow for rounding.
    for note in notes:
        samples = _note_samples(note, rng)
        first = int(SAMPLE_RATE * note.start)
        wave[first : first + len(samples)] += samples
    return (wave * np.iinfo(np.int16).max).astype(np.int16).tobytes()


def _note_samples(note: _Note, rng: np.random.Generator) -> NDArray[np.float64]:
    length = int(SAMPLE_RATE * _DECAYS_HEARD * note.decay)
    time = np.arange(length, dtype=np.float32) / SAMPLE_RATE
    samples = note.voice.noise * rng.uniform(-1, 1, length) * np.exp(-time / _NOISE_DECAY_SECONDS)
    for multiple, share in note.voice.overtones:
        fading = np.exp(-time * multiple**0.5 / note.decay)  # Higher overtones die away sooner.
        samples += share * np.sin(2 * np.pi * note.pitch * multiple * time) * fading
    return np.asarray(note.loudness * samples)
