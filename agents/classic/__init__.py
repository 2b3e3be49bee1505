"""Classic Okey's bots, expert, beliefs and coach. `parts` gathers them for the shared code."""
