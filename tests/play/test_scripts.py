"""The scripts that drive the window keep working as it changes."""

import pygame
import pytest

from benchmarks import frame
from scripts.make_pictures import stills

pytestmark = pytest.mark.usefixtures("short_reviews")


def test_the_guides_pictures_can_be_made(sit):
    pictures = {picture.tobytes() for _, picture in stills(7)}
    assert len(pictures) == 10


@pytest.mark.parametrize("game_name", ["classic", "101"])
def test_the_frame_benchmark_paints_a_different_picture_for_every_scene(sit, game_name):
    player, pictures = sit(), []
    for _, step in frame.scenes(player.app, game_name):
        step(10)
        player.wait(2)
        pictures.append(pygame.image.tobytes(player.picture(), "RGB"))
    assert len(set(pictures)) == len(pictures) == 8
