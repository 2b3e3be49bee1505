"""Classic Okey's bots, expert, beliefs and coach. `agents.games` finds them by name."""
