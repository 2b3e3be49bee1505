"""The data folder: saves, settings and statistics. No pygame."""
