"""The scripts that drive the window keep working as it changes."""

import pytest
from PIL import Image

from benchmarks import frame
from scripts.make_pictures import take_stills


def test_the_guides_pictures_can_be_made(sit, tmp_path):
    take_stills(7, tmp_path)
    pictures = {Image.open(path).tobytes() for path in tmp_path.glob("*.png")}
    assert len(pictures) == 9


@pytest.mark.parametrize("rules", ["classic", "101"])
def test_the_frame_benchmark_reaches_every_scene(sit, rules):
    app, screens = sit().app, []
    for _, step in frame.scenes(app, rules):
        step(0)
        screens.append(type(app.screen).__name__)
    pages = ["ResultDialog", "ReviewPage", "SettingsPage", "WatchScreen"]
    assert screens == ["TableScreen"] * 3 + pages
