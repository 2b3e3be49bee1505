"""The player's data folder holds saves, settings and results. Nothing here imports pygame."""
