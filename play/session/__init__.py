"""A session is the hand in play, with its bots and the player's moves. Nothing imports pygame."""
