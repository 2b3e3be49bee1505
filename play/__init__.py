"""This package is the window. Only its command line and `play.render.Renderer` are public."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
