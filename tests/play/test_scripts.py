"""The scripts that drive the window keep working as it changes."""

from PIL import Image

from benchmarks import frame
from scripts.make_pictures import take_stills


def test_the_guides_pictures_can_be_made(sit, tmp_path):
    take_stills(7, tmp_path)
    pictures = {Image.open(path).tobytes() for path in tmp_path.glob("*.png")}
    assert len(pictures) == 7


def test_the_frame_benchmark_reaches_every_scene(sit):
    app, screens = sit().app, []
    for _, step in frame.scenes(app):
        step(0)
        screens.append(type(app.screen).__name__)
    pages = ["ResultDialog", "ReviewPage", "SettingsPage", "WatchScreen"]
    assert screens == ["TableScreen", "TableScreen", *pages]
