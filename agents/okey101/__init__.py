"""Okey 101's bots, expert, beliefs and coach. `agents.games` finds them by name."""
