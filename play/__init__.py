"""The window: `python -m play`. Only `play.render.Renderer` and the command line are public."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
