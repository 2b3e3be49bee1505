"""The hand in play: whose turn it is, the bots, and what the player may do. No pygame."""
