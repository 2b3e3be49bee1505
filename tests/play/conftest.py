from itertools import islice
from random import Random

import pygame
import pytest
from window_driver import Driver

from agents.review import reviewing


@pytest.fixture
def sit(monkeypatch):
    """Opens windows on SDL's invisible driver, and closes them after the test."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("secrets.randbelow", Random(0).randrange)  # New deals repeat too.
    pygame.display.init()
    drivers = []

    def open_one(*arguments, **options):
        drivers.append(Driver(*arguments, **options))
        return drivers[-1]

    yield open_one
    for driver in drivers:
        driver.close()
    pygame.display.quit()


@pytest.fixture
def short_reviews(monkeypatch):
    """Reviews stop after their first verdict: these tests open many, and read none."""
    monkeypatch.setattr(
        "play.session.reviewer.reviewing",
        lambda *hand, players: islice(reviewing(*hand, players=players), 2),
    )
