"""Okey 101's bots, expert, beliefs and coach. `parts` gathers them for the shared code."""
