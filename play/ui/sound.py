"""`Sounds` plays the table's sounds on whichever audio device there is, or stays silent."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

import pygame

from play.ui.synthesis import SAMPLE_RATE, synthesize

_SIGNED_16_BIT = -16
_BUFFER_SAMPLES = 1024
_IDLE_SECONDS = 60  # The device is closed after so long a silence.
_RETRY_SECONDS = 10  # Looking for a device takes a moment, so a failure is not repeated sooner.
_STDERR = 2


class Sounds:
    """The audio device is open only while sounds are being played.

    An open device can keep a computer from sleeping. Opening it anew also finds the speakers or
    headphones that are there by then, whatever has been plugged in or pulled out.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._close_at = inf
        self._retry_at = -inf

    def play(self, name: str) -> None:
        if self._open_device():
            pygame.mixer.Sound(buffer=synthesize(name)).play()
            self._close_at = self._clock() + _IDLE_SECONDS

    def close_if_idle(self) -> None:
        if self._clock() >= self._close_at:
            self.close()

    def close(self) -> None:
        """Close the device. The next sound opens the system's default device again."""
        if self._close_at != inf:
            pygame.mixer.quit()
        self._close_at = inf

    def _open_device(self) -> bool:
        """Open the default device unless it is open, and return whether there is one."""
        if self._clock() < self._retry_at:
            return False
        try:
            if not pygame.mixer.get_init():
                with _muted_stderr():
                    pygame.mixer.init(
                        SAMPLE_RATE,
                        _SIGNED_16_BIT,
                        channels=1,
                        buffer=_BUFFER_SAMPLES,
                        allowedchanges=0,
                    )
        except (pygame.error, NotImplementedError):  # pygame may be built without its mixer.
            self._retry_at = self._clock() + _RETRY_SECONDS
            return False
        return True


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """Discard what is written to the error descriptor, where ALSA prints its complaints."""
    try:
        saved = os.dup(_STDERR)
    except OSError:  # The program was started with no console.
        yield
        return
    sink = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(sink, _STDERR)
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)
        os.close(sink)
