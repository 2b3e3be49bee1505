"""Compiled loops that serve both games. Nothing here checks its input, so callers must."""
