"""The assets are the window's words, colours and font."""
